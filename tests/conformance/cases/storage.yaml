- name: storage-classes
  mask: &ages [^\d+s$]
  steps:
    - request: POST /apis/storage.k8s.io/v1/storageclasses
      body:
        metadata: {name: A}
        provisioner: A/b/c
        parameters: {"": a}
        reclaimPolicy: Recycle
        volumeBindingMode: ""
        allowedTopologies:
          - matchLabelExpressions: [{key: "-"}, {key: a, values: [b, b]}, {key: a, values: [c]}]
          - matchLabelExpressions: [{key: a, values: [b, c]}]
          - matchLabelExpressions: [{key: a, values: [c, b]}]
          - {}
    - request: POST /apis/storage.k8s.io/v1/storageclasses
      body:
        metadata: {name: $id}
        provisioner: Example.com/disk
        allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a]}]}]
    - request: PATCH /apis/storage.k8s.io/v1/storageclasses/$id
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {provisioner: b, parameters: {a: b}, reclaimPolicy: Retain, volumeBindingMode: WaitForFirstConsumer}
    - &table
      request: GET /apis/storage.k8s.io/v1/storageclasses/$id
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
    - request: DELETE /apis/storage.k8s.io/v1/storageclasses/$id

- name: volume-attributes-classes
  mask: *ages
  steps:
    - request: POST /apis/storage.k8s.io/v1/volumeattributesclasses
      body: {metadata: {name: $id}}
    - request: POST /apis/storage.k8s.io/v1/volumeattributesclasses
      body: {metadata: {name: $id}, driverName: a, parameters: {a: b}}
    - request: PATCH /apis/storage.k8s.io/v1/volumeattributesclasses/$id
      headers: *merge
      body: {driverName: "-", parameters: {a: ""}}
    - {<<: *table, request: GET /apis/storage.k8s.io/v1/volumeattributesclasses/$id}
    - request: PATCH /apis/storage.k8s.io/v1/volumeattributesclasses/$id
      headers: *merge
      body: {metadata: {finalizers: null}}

- name: drivers
  mask: *ages
  steps:
    - request: POST /apis/storage.k8s.io/v1/csidrivers
      body:
        metadata: {name: A_b}
        spec:
          fsGroupPolicy: Always
          volumeLifecycleModes: [Brief]
          tokenRequests: [{audience: a, expirationSeconds: 599}, {audience: a}, {expirationSeconds: 4294967297}]
    - request: POST /apis/storage.k8s.io/v1/csidrivers
      body: {metadata: {name: $id}, spec: {nodeAllocatableUpdatePeriodSeconds: 1}}
    - request: PATCH /apis/storage.k8s.io/v1/csidrivers/$id
      headers: *merge
      body: {spec: {attachRequired: false, volumeLifecycleModes: [Ephemeral]}}
    - request: PATCH /apis/storage.k8s.io/v1/csidrivers/$id
      headers: *merge
      body: {spec: {podInfoOnMount: true, tokenRequests: [{audience: a}, {audience: b}]}}
    - {<<: *table, request: GET /apis/storage.k8s.io/v1/csidrivers/$id}

- name: nodes
  mask: *ages
  steps:
    - request: POST /apis/storage.k8s.io/v1/csinodes
      body:
        metadata: {name: $id}
        spec: {drivers: [{}, {name: a, nodeID: a, topologyKeys: ["", a, a, "-"], allocatable: {count: -1}}, {name: a, nodeID: a}]}
    - request: POST /apis/storage.k8s.io/v1/csinodes
      body: {metadata: {name: $id}, spec: {drivers: [{name: a, nodeID: a}]}}
    - request: PATCH /apis/storage.k8s.io/v1/csinodes/$id
      headers: *merge
      body: {spec: {drivers: [{name: a, nodeID: b}, {name: b, nodeID: b}]}}
    - {<<: *table, request: GET /apis/storage.k8s.io/v1/csinodes/$id}

- name: capacities
  steps:
    - request: POST /apis/storage.k8s.io/v1/namespaces/$ns/csistoragecapacities
      body: {metadata: {name: a}, capacity: "-1", maximumVolumeSize: "-1", nodeTopology: {matchLabels: {"-": a}}}
    - request: POST /apis/storage.k8s.io/v1/namespaces/$ns/csistoragecapacities
      body: {metadata: {name: a}, storageClassName: a, capacity: 1024Mi, nodeTopology: {matchLabels: {beta.kubernetes.io/os: a}}}
    - request: PATCH /apis/storage.k8s.io/v1/namespaces/$ns/csistoragecapacities/a
      headers: *merge
      body: {storageClassName: b, nodeTopology: {matchLabels: {a: b}}}
    - {<<: *table, request: GET /apis/storage.k8s.io/v1/namespaces/$ns/csistoragecapacities/a}

- name: attachments
  mask: *ages
  steps:
    - &attach
      request: POST /apis/storage.k8s.io/v1/volumeattachments
      body: {metadata: {name: $id}, spec: {}}
    - {<<: *attach, body: {metadata: {name: $id}, spec: {attacher: a_b, nodeName: a, source: {persistentVolumeName: A, inlineVolumeSpec: {}}}}}
    - <<: *attach
      body:
        metadata: {name: $id}
        spec:
          attacher: a
          nodeName: a
          source:
            inlineVolumeSpec:
              claimRef: {}
              capacity: {storage: 1Gi}
              nodeAffinity: {}
              storageClassName: a
              volumeMode: Block
              persistentVolumeReclaimPolicy: Delete
              local: {path: /a}
    - {<<: *attach, body: {metadata: {name: $id}, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}}
    - request: PATCH /apis/storage.k8s.io/v1/volumeattachments/$id
      headers: *merge
      body: {spec: {nodeName: b}}
    - request: PATCH /apis/storage.k8s.io/v1/volumeattachments/$id/status
      headers: *merge
      body: {metadata: {labels: {a: b}}, status: {attached: true, detachError: {message: a, errorCode: 1}}}
    - {<<: *table, request: GET /apis/storage.k8s.io/v1/volumeattachments/$id}
