- name: what-remains-is-named
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a, finalizers: [example.com/hold]}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: b, finalizers: [example.com/hold, a.example.com/other]}}
      only: [message]
      capture: {b: metadata.uid}
    - request: POST /apis/coordination.k8s.io/v1/namespaces/$ns/leases
      body: {metadata: {name: l, finalizers: [example.com/hold]}}
      only: [message]
      capture: {l: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: plain}}
      only: [message]
      capture: {plain: metadata.uid}
    - request: DELETE /api/v1/namespaces/$ns
      only: []
    - request: GET /api/v1/namespaces/$ns
      until: {'body.status.conditions[type=NamespaceContentRemaining].status': 'True'}
      only: [spec, status]
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/plain
      until: {code: 404}
      patience: 60
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: late}}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/b
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: PATCH /apis/coordination.k8s.io/v1/namespaces/$ns/leases/l
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns
      until: {code: 404}
      patience: 60

- name: pods-go-first
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: p, finalizers: [example.com/hold]}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: DELETE /api/v1/namespaces/$ns
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/p
      until: {body.metadata.deletionGracePeriodSeconds: 0}
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: GET /api/v1/namespaces/$ns
      until: {'body.status.conditions[type=NamespaceContentRemaining].status': 'False'}
      only: [spec, status]
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: PATCH /api/v1/namespaces/$ns/pods/p
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns
      until: {code: 404}
      patience: 60

- name: other-finalizers-stay
  steps:
    - request: POST /api/v1/namespaces
      body: {metadata: {name: held-$id}, spec: {finalizers: [example.com/hold]}}
      only: [spec]
    - request: DELETE /api/v1/namespaces/held-$id
      only: []
    - request: GET /api/v1/namespaces/held-$id
      until: {body.spec.finalizers: [example.com/hold]}
      only: [spec, status]
      patience: 60
    - request: PUT /api/v1/namespaces/held-$id/finalize
      body: {metadata: {name: held-$id}, spec: {}}
      only: []
    - request: GET /api/v1/namespaces/held-$id
      until: {code: 404}
      patience: 60
