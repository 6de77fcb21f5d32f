- name: foreground-waits-for-grandchildren
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a, blockOwnerDeletion: true}]}
      only: [message]
      capture: {b: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: c, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: b, uid: $b, blockOwnerDeletion: true}], finalizers: [example.com/hold]}
      only: [message]
      capture: {c: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {propagationPolicy: Foreground}
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/c
      until: {body.metadata.deletionGracePeriodSeconds: 0}
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/c
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {code: 404}
      patience: 60

- name: only-blocking-dependents-hold-the-owner
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a}], finalizers: [example.com/hold]}
      only: [message]
      capture: {b: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {propagationPolicy: Foreground}
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {body.metadata.deletionGracePeriodSeconds: 0}
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/b
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]

- name: unblocking-frees-the-owner
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a, blockOwnerDeletion: true}], finalizers: [example.com/hold]}
      only: [message]
      capture: {b: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {propagationPolicy: Foreground}
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {body.metadata.deletionGracePeriodSeconds: 0}
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/b
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      until: {code: 404}
      patience: 60
    - request: PATCH /api/v1/namespaces/$ns/configmaps/b
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]

- name: foreground-spares-what-another-owns
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: z}}
      only: [message]
      capture: {z: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a, blockOwnerDeletion: true}, {apiVersion: v1, kind: ConfigMap, name: z, uid: $z}]}
      only: [message]
      capture: {b: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {propagationPolicy: Foreground}
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]

- name: a-cycle
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a, blockOwnerDeletion: true}]}
      only: [message]
      capture: {b: metadata.uid}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: b, uid: $b, blockOwnerDeletion: true}]}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      query: {propagationPolicy: Foreground}
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {code: 404}
      patience: 60

- name: a-held-owner-keeps-its-dependents
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a, finalizers: [example.com/hold]}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a}]}}
      only: [message]
      capture: {b: metadata.uid}
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      only: []
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {code: 404}
      patience: 60

- name: a-dependent-with-the-orphan-finalizer
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a}], finalizers: [orphan]}
      only: [message]
      capture: {b: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: c, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: b, uid: $b}]}}
      only: [message]
      capture: {c: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/c
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]

- name: an-owner-of-an-unknown-kind
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a, ownerReferences: [{apiVersion: $group/v1, kind: Nothing, name: x, uid: '1'}]}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]

- name: an-owner-in-another-namespace
  steps:
    - request: POST /api/v1/namespaces
      body: {metadata: {name: other-$id}}
      only: [message]
    - request: POST /api/v1/namespaces/other-$id/configmaps
      body: {metadata: {name: a}}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a}]}}
      only: [message]
      capture: {b: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/b
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/events
      until: {'body.items[0].reason': OwnerRefInvalidNamespace}
      only: ['items[0].type', 'items[0].message', 'items[0].source', 'items[0].involvedObject']
    - request: GET /api/v1/namespaces/other-$id/configmaps/a
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]

- name: cluster-scoped-owners-and-dependents
  steps:
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterroles
      body: {metadata: {name: owner-$id}}
      only: [message]
      capture: {role: metadata.uid}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body:
        metadata: {name: a, ownerReferences: [{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: owner-$id, uid: $role}]}
      only: [message]
      capture: {a: metadata.uid}
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterroles
      body: {metadata: {name: dependent-$id, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: $a}]}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: marker, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {marker: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/marker
      until: {code: 404}
      patience: 60
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
    - request: DELETE /apis/rbac.authorization.k8s.io/v1/clusterroles/owner-$id
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/a
      until: {code: 404}
      patience: 60
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: again, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: never, uid: '0'}]}}
      only: [message]
      capture: {again: metadata.uid}
    - request: GET /api/v1/namespaces/$ns/configmaps/again
      until: {code: 404}
      patience: 60
    - request: GET /apis/rbac.authorization.k8s.io/v1/clusterroles/dependent-$id
      only: [metadata.name, metadata.finalizers, metadata.ownerReferences, metadata.deletionTimestamp]
