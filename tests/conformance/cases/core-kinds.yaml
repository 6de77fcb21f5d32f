- name: namespace
  steps:
    - &namespace
      request: POST /api/v1/namespaces
      query: {dryRun: All}
      body: {metadata: {name: a.b}, spec: {finalizers: [mine, 'a b/c', orphan]}}
    - <<: *namespace
      body:
        metadata: {name: a$id, labels: {kubernetes.io/metadata.name: b}}
        spec: {finalizers: [a.example/b]}
        status: {phase: Terminating}
    - &patch
      request: PATCH /api/v1/namespaces/$ns
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: null}, spec: {finalizers: null}}
    - {<<: *patch, request: PATCH /api/v1/namespaces/$ns/status, body: {status: {phase: Terminating}}}
    - request: PUT /api/v1/namespaces/$ns/finalize
      body: {metadata: {name: $ns}, spec: {finalizers: [kubernetes, mine, 'a b']}}
    - {request: GET /api/v1/namespaces, query: {fieldSelector: metadata.namespace=}}
    - {request: DELETE /api/v1/namespaces/$ns, body: {preconditions: {uid: another}}}
    - {request: DELETE /api/v1/namespaces/$ns, body: {orphanDependents: false}}

- name: config-map
  mask: [^\d+s$]
  steps:
    - &config-map
      request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}, data: {., .., ..a, 'a b', c}, binaryData: {c: '', '': ''}}
    - {<<: *config-map, body: {metadata: {name: a}, immutable: true, data: {a: b}, binaryData: {c: AA==, d: null}}}
    - {<<: *patch, request: PATCH /api/v1/namespaces/$ns/configmaps/a, body: {immutable: false, data: null, binaryData: {c: ''}}}
    - &table
      request: GET /api/v1/namespaces/$ns/configmaps
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}

- name: secret-types
  steps:
    - &secret
      request: POST /api/v1/namespaces/$ns/secrets
      query: {dryRun: All}
      body: {metadata: {name: a}, type: kubernetes.io/service-account-token, stringData: {'a b': c}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/basic-auth}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/basic-auth, stringData: {password: ''}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: ''}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/tls}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockerconfigjson}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: ''}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: '[]'}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: 'null'}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: not json}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: <login>}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: "{'a': 1}"}}}
    - {<<: *secret, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: '{} x'}}}
    - {<<: *secret, body: {metadata: {name: a}, data: {a: AA==, b: AA==, c: ''}, stringData: {a: é}}}

- name: secret-key-pairs
  steps:
    - {<<: *secret, only: [type], body: {metadata: {name: a}, type: kubernetes.io/tls, stringData: {tls.crt: '', tls.key: ''}}}
    - <<: *secret
      only: [type]
      body:
        metadata: {name: a}
        type: kubernetes.io/tls
        stringData:
          tls.crt: &certificate "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
          tls.key: &key "-----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY-----\n"
    - {<<: *secret, only: [type], body: {metadata: {name: a}, type: kubernetes.io/tls, stringData: {tls.crt: *key, tls.key: *certificate}}}
    - {<<: *secret, only: [type], body: {metadata: {name: a}, type: kubernetes.io/tls, stringData: {tls.crt: *certificate, tls.key: *certificate}}}
    - {<<: *secret, only: [type], body: {metadata: {name: a}, type: kubernetes.io/tls, stringData: {tls.crt: *certificate, tls.key: x}}}

- name: service-account
  mask: [^\d+s$]
  steps:
    - request: POST /api/v1/namespaces/$ns/serviceaccounts
      body:
        metadata: {name: a, annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}
        secrets: [{name: a, namespace: b, kind: Secret}]
    - {<<: *patch, request: PATCH /api/v1/namespaces/$ns/serviceaccounts/a, body: {secrets: [{name: b, uid: c}]}}
    - {<<: *table, request: GET /api/v1/namespaces/$ns/serviceaccounts/a}
    - request: DELETE /api/v1/namespaces/$ns/serviceaccounts/a

- name: core-event
  mask: ['^\d+[smhdy](\d+[smhd])?$']
  steps:
    - &event
      request: POST /api/v1/namespaces/$ns/events
      body: {metadata: {name: a/b}}
    - {<<: *event, body: {metadata: {name: a/b}, involvedObject: {namespace: $ns}}}
    - {<<: *event, body: {metadata: {name: a}, eventTime: '2001-01-01T00:00:00.000001Z'}}
    - <<: *event
      body:
        metadata: {name: 'A:b', finalizers: [mine]}
        involvedObject: {kind: Pod, namespace: $ns, name: a, fieldPath: spec}
        source: {component: kubelet, host: a}
        message: " text\n"
        type: Other
        series: {}
    - {<<: *patch, request: 'PATCH /api/v1/namespaces/$ns/events/A:b', body: {metadata: {finalizers: null}, reason: Other}}
    - request: GET /apis/events.k8s.io/v1/namespaces/$ns/events/A:b
    - {<<: *patch, request: 'PATCH /apis/events.k8s.io/v1/namespaces/$ns/events/A:b', body: {metadata: {labels: {a: b}}}}
    - {<<: *table, request: GET /api/v1/namespaces/$ns/events}
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'source=kubelet,involvedObject.fieldPath=spec,reportingComponent='}
      only: ['items[*].metadata.name']

- name: new-event
  mask: ['^\d+[smhdy](\d+[smhd])?$']
  steps:
    - &new-event
      request: POST /apis/events.k8s.io/v1/namespaces/$ns/events
      body:
        metadata: {name: A, finalizers: [mine]}
        series: {}
        deprecatedCount: 1
        deprecatedSource: {host: a}
        deprecatedFirstTimestamp: '2001-01-01T00:00:00Z'
        deprecatedLastTimestamp: '2001-01-01T00:00:00Z'
    - {<<: *new-event, body: {metadata: {name: a}, eventTime: '2001-01-01T00:00:00.000001Z', type: Other}}
    - <<: *new-event
      body:
        metadata: {name: a}
        eventTime: '2001-01-01T00:00:00.000001Z'
        regarding: {kind: Node, namespace: other}
        reportingController: a.example/b
        reportingInstance: c
        action: Did
        reason: Because
        note: text
        type: Normal
    - request: GET /api/v1/namespaces/$ns/events/a
    - &change-event
      <<: *patch
      request: PATCH /apis/events.k8s.io/v1/namespaces/$ns/events/a
      body:
        eventTime: '2001-01-01T00:00:00.000002Z'
        regarding: {name: a}
        related: {uid: a}
        reportingController: a.example/c
        reportingInstance: d
        action: Other
        reason: Other
        note: null
        type: Warning
        series: {count: 1}
        deprecatedCount: 1
        deprecatedSource: {host: a}
        deprecatedFirstTimestamp: '2001-01-01T00:00:00Z'
        deprecatedLastTimestamp: '2001-01-01T00:00:00Z'
    - {<<: *change-event, body: {series: {count: 2, lastObservedTime: '2002-01-01T00:00:00.000000Z'}}}
    - {<<: *table, request: GET /apis/events.k8s.io/v1/namespaces/$ns/events}
    - request: GET /apis/events.k8s.io/v1/namespaces/$ns/events
      query: {fieldSelector: 'regarding.kind=Node,reportingController=a.example/b'}
      only: ['items[*].metadata.name']
    - {request: GET /apis/events.k8s.io/v1/namespaces/$ns/events, query: {fieldSelector: involvedObject.kind=Node}}
    - {request: DELETE /apis/events.k8s.io/v1/namespaces/$ns/events/a, body: {propagationPolicy: Foreground}}

- name: node
  mask: [^\d+s$]
  steps:
    - &node
      request: POST /api/v1/nodes
      body:
        metadata:
          name: a$id
          annotations:
            scheduler.alpha.kubernetes.io/taints: '[{"key": "a"}]'
            scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": [{}, {"podSignature": {"podController": {"controller": false}}}]}'
        spec:
          podCIDRs: [192.0.2.0/24, 198.51.100.0/24]
          taints: [{key: 'a b', value: 'c d', effect: Other}, {key: a, effect: NoExecute}, {key: a, value: b, effect: NoExecute}]
        status: {capacity: {cpu: '-1', pods: '1.5'}, nodeInfo: {swap: {capacity: 0}}}
    - <<: *node
      message: not compared
      body:
        metadata:
          name: a$id
          annotations: {scheduler.alpha.kubernetes.io/taints: x, scheduler.alpha.kubernetes.io/preferAvoidPods: '[]'}
    - {<<: *node, body: {metadata: {name: a$id}, spec: {podCIDRs: [x, 192.0.2.0/24]}}}
    - <<: *node
      body:
        metadata: {name: a$id, labels: {node-role.kubernetes.io/b: '', kubernetes.io/role: a}}
        spec:
          podCIDR: 192.0.2.1/24
          podCIDRs: [198.51.100.0/24]
          providerID: a
          externalID: a
          unschedulable: true
          configSource: {}
        status:
          capacity: {cpu: '0.0001'}
          config: {error: a}
          conditions: [{type: Ready, status: Unknown}]
          addresses: [{type: ExternalIP, address: 192.0.2.1}]
    - &change-node
      <<: *patch
      request: PATCH /api/v1/nodes/a$id
      body: {spec: {podCIDR: 198.51.100.0/24, providerID: null, externalID: b, taints: [{key: a}]}}
    - <<: *change-node
      request: PATCH /api/v1/nodes/a$id/status
      body: {status: {addresses: [{type: a, address: b}, {type: a, address: b}], allocatable: {cpu: '-1'}, nodeInfo: {swap: {capacity: 0}}}}
    - {<<: *table, request: GET /api/v1/nodes/a$id}
    - request: GET /api/v1/nodes
      query: {fieldSelector: 'spec.unschedulable=true,metadata.name=a$id'}
      only: ['items[*].metadata.name']
