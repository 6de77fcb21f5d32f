- name: requests
  steps:
    - &ask
      request: POST /apis/certificates.k8s.io/v1/certificatesigningrequests
      query: {dryRun: All}
      body: {metadata: {name: $id}, spec: {expirationSeconds: 599}}
    - <<: *ask
      body:
        metadata: {name: $id}
        spec:
          request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQ2d3RFpHVjJNQ293QlFZREsyVndBeUVBZnE1RjR3UmtxNmxmc3pvZUFCa0NFc2RSeTlIVEhtS2xVbEdZYndsamJ4dWdBREFGQmdNclpYQURRUUNaKzArM2tKNFNKbjhJQ3VkQjRzMUs5SHR4ZlllaUpEdjVQdFBFYnBBM2ZGMnFTTHd6eHZ6TzZBNGdJZ0drUXFldk0zbjZRSTlkZ0NYN1UyV1pFYVVQCi0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
          signerName: kubernetes.io/legacy-unknown
          usages: [any, any, none]
    - <<: *ask
      body:
        metadata: {name: $id}
        spec: &spec
          request: &request LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQ2d3RFpHVjJNQ293QlFZREsyVndBeUVBZnE1RjR3UmtxNmxmc3pvZUFCa0NFc2RSeTlIVEhtS2xVbEdZYndsamJ4dWdBREFGQmdNclpYQURRUUNaKzArM2tKNFNKbjhJQ3VkQjRzMUs5SHR4ZlllaUpEdjVQdFBFYnBBM2ZGMnFTTHd6eHZ6TzZBNGdJZ0drUXFldk0zbjZRSTlkZ0NYN1UyU1pFYVVQCi0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
          usages: [client auth]
          signerName: A/B.c
    - {<<: *ask, body: {metadata: {name: $id}, spec: {<<: *spec, signerName: a}}}
    - {<<: *ask, body: {metadata: {name: $id}, spec: {<<: *spec, request: YWJj, signerName: a.b/c}}}
    - <<: *ask
      body: {metadata: {name: $id}, spec: {<<: *spec, signerName: a.b/c}}
      only: [metadata.managedFields, spec.signerName]
    - <<: *ask
      message: not compared
      body: {metadata: {name: $id}, spec: {<<: *spec, signerName: a.b/c, request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KWVdKagotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K}}
    - <<: *ask
      body:
        metadata: {name: $id}
        spec:
          <<: *spec
          request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHWU1Fd0NBUUF3R1RFWE1CVUdBMVVFQ2d3T2MzbHpkR1Z0T20xaGMzUmxjbk13S2pBRkJnTXJaWEFESVFCKwpya1hqQkdTcnFWK3pPaDRBR1FJU3gxSEwwZE1lWXFWU1VaaHZDV052RzZBQU1BVUdBeXRsY0FOQkFHQ0ZhYVFaCjhYTUNUSjhiekxWbU9rY2hmV1BnNk0zNFJ2Y253aWZpQXVmS3RGRFR4cHBKaHAwTjJGaXQyOE9LRGc3azBYUWEKRkhXbHNTcEhHckM1VmdBPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
          signerName: kubernetes.io/kube-apiserver-client

- name: approval-and-signing
  mask: [^\d+s$]
  steps:
    - request: POST /apis/certificates.k8s.io/v1/certificatesigningrequests
      headers: {Impersonate-User: alice, Impersonate-Group: "system:masters"}
      body: {metadata: {name: $id}, spec: {<<: *spec, signerName: $group/a, username: bob, extra: {a: [b]}, expirationSeconds: 7200}}
    - request: PATCH /apis/certificates.k8s.io/v1/certificatesigningrequests/$id
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {usages: [any]}}
    - &sign
      request: PATCH /apis/certificates.k8s.io/v1/certificatesigningrequests/$id/status
      headers: *merge
      body: {status: {conditions: [&approved {type: Approved, status: "True"}], certificate: YWJj}}
    - &approve
      <<: *sign
      request: PATCH /apis/certificates.k8s.io/v1/certificatesigningrequests/$id/approval
      body: {status: {conditions: [{}, *approved, {type: Denied, status: "False"}, *approved, {type: Other, status: Maybe}]}}
    - {<<: *approve, body: {status: {conditions: [*approved], certificate: YWJj}}}
    - {<<: *approve, body: {status: {conditions: null}}}
    - {<<: *sign, body: {status: {certificate: *request}}}
    - {<<: *sign, body: {status: {certificate: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCllXSmoKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}}}
    - {<<: *sign, body: {status: {certificate: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}}}
    - <<: *sign
      body:
        status:
          conditions: [{<<: *approved, reason: Edited}, {type: Failed, status: "True"}]
          certificate: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSERNSGVnQXdJQkFnSUJBVEFGQmdNclpYQXdEREVLTUFnR0ExVUVDZ3dCWVRBZUZ3MHhNREF4TURFd01EQXcKTURCYUZ3MHhNVEF4TURFd01EQXdNREJhTUF3eENqQUlCZ05WQkFvTUFXRXdLakFGQmdNclpYQURJUUIrcmtYagpCR1NycVYrek9oNEFHUUlTeDFITDBkTWVZcVZTVVpodkNXTnZHekFGQmdNclpYQURRUUFkOGJZNFlXb2JVYllhCk1OcHdZMUhYU1MwRXM3eXlnQ0ZrNlNPNDJHMm82NEp0V1JiVm9Ja0xGaGdoUFVjQjMzNWhHaVJXcUQwem1SOE8KZW92c0h1c0gKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    - {<<: *sign, body: {status: {certificate: null}}}
    - request: GET /apis/certificates.k8s.io/v1/certificatesigningrequests
      query: {includeObject: None, fieldSelector: spec.signerName=$group/a}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}

- name: who-may-approve-and-sign
  steps:
    - request: POST /apis/certificates.k8s.io/v1/certificatesigningrequests
      body: {metadata: {name: $id}, spec: {<<: *spec, signerName: $group/a}}
      only: [kind]
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterroles
      body:
        metadata: {name: $id}
        rules:
          - &update {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/approval, certificatesigningrequests/status], verbs: [patch]}
          - {apiGroups: [certificates.k8s.io], resources: [signers], resourceNames: [$group/*], verbs: [approve]}
      only: [kind]
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
      body:
        metadata: {name: $id}
        roleRef: {kind: ClusterRole, name: $id}
        subjects: [{kind: User, name: $id}]
      only: [kind]
    - <<: *approve
      headers: &limited {<<: *merge, Impersonate-User: $id}
      body: {status: {conditions: [*approved]}}
      until: {code: 200}
    - {<<: *sign, headers: *limited, body: {status: {conditions: [*approved, {type: Failed, status: "True"}]}}}
    - request: PATCH /apis/rbac.authorization.k8s.io/v1/clusterroles/$id
      headers: *merge
      body: {rules: [*update, {apiGroups: [certificates.k8s.io], resources: [signers], resourceNames: [$group/a], verbs: [sign]}]}
      only: [kind]
    - {<<: *sign, headers: *limited, until: {code: 200}, body: {status: {conditions: [*approved, {type: Failed, status: "True"}]}}}
    - {<<: *approve, headers: *limited, body: {metadata: {labels: {a: b}}}}
