- name: a-list-that-is-never-omitted-is-owned-when-empty
  steps:
    - request: POST /apis/storage.k8s.io/v1/csinodes
      body: {metadata: {name: $id}, spec: {drivers: []}}
    - request: POST /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/roles
      body: {metadata: {name: a}, rules: []}
    - request: POST /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices
      body: {metadata: {name: a}, addressType: IPv4, endpoints: [], ports: []}
    - request: POST /api/v1/namespaces/$ns/limitranges
      body: {metadata: {name: a}, spec: {limits: []}}
    - request: PATCH /api/v1/namespaces/$ns/limitranges/a
      query: {fieldManager: second}
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {limits: []}}

- name: an-empty-list-changes-an-atomic-list-but-not-an-atomic-map
  steps:
    - request: POST /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies
      body: {metadata: {name: a}, spec: {podSelector: {matchLabels: {a: b}}, ingress: [{}]}}
    - request: PATCH /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies/a
      query: {fieldManager: second}
      headers: *merge
      body: {spec: {podSelector: {matchExpressions: []}, ingress: [{from: []}]}}

- name: a-struct-with-only-an-empty-keyed-list-is-not-owned
  steps:
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}
      only: [kind]
    - request: PATCH /api/v1/namespaces/$ns/pods/a
      query: {fieldManager: one}
      headers: &apply {Content-Type: application/apply-patch+yaml}
      body: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {a: b}}, spec: {containers: []}}
      only: [metadata]

- name: managers-of-another-group-are-forgotten
  steps:
    - request: POST /api/v1/namespaces/$ns/events
      body: {metadata: {name: a, labels: {a: b}}, involvedObject: {namespace: $ns}}
    - request: PATCH /apis/events.k8s.io/v1/namespaces/$ns/events/a
      headers: *merge
      body: {metadata: {labels: {c: d}}}
    - request: PATCH /api/v1/namespaces/$ns/events/a
      headers: *merge
      body: {metadata: {labels: {e: f}}}

- name: the-entry-that-scaling-doubles-goes-at-the-next-write
  steps:
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        metadata: {name: a}
        spec:
          selector: {matchLabels: {a: b}}
          template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}
      only: [metadata]
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/a/scale
      headers: *merge
      body: {}
      only: [metadata]
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/a
      headers: *merge
      body: {}
      only: [metadata]

- name: a-claims-status-owns-the-metadata-that-it-cannot-change
  steps:
    - request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims
      body: {metadata: {name: a}}
    - request: PATCH /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims/a/status
      headers: *merge
      body: {metadata: {labels: {a: b}}}

- name: an-untracked-object-with-an-unkeyed-item-cannot-be-applied
  steps:
    - request: POST /api/v1/namespaces/$ns/serviceaccounts
      body: {metadata: {name: a}, secrets: [{}]}
    - request: PATCH /api/v1/namespaces/$ns/serviceaccounts/a
      query: {fieldManager: one}
      headers: *apply
      body: {apiVersion: v1, kind: ServiceAccount, metadata: {name: a, managedFields: []}}

- name: true-is-not-one
  steps:
    - request: PATCH /apis/apps/v1/namespaces/$ns/controllerrevisions/a
      query: {fieldManager: one}
      headers: *apply
      body: &revision {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, data: {a: {b: true}}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/controllerrevisions/a
      query: {fieldManager: two}
      headers: *apply
      body: {<<: *revision, data: {a: {b: 1}}}

- name: an-apply-passes-over-entries-that-it-cannot-read
  steps:
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: one}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, managedFields: [null]}, data: {a: b}}

- name: a-list-that-passes-for-a-time-is-not-tracked
  steps:
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        metadata: {name: things.$group}
        spec:
          group: $group
          scope: Namespaced
          names: {kind: Thing, plural: things}
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, properties: {at: {type: string, format: date-time}}}}
      only: [kind]
    - request: GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/things.$group
      until: {'body.status.conditions[type=Established].status': 'True'}
      only: [kind]
    - request: POST /apis/$group/v1/namespaces/$ns/things
      body: {apiVersion: $group/v1, kind: Thing, metadata: {name: a}, at: []}

- name: an-apply-of-what-is-reset-gives-its-entry-no-time
  steps:
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: a, labels: {a: b}}}
    - &join
      request: PATCH /api/v1/namespaces/$ns/resourcequotas/a
      query: {fieldManager: one}
      headers: *apply
      body: &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: a, labels: {a: b}}}
    - {<<: *join, body: {<<: *quota, status: {used: {pods: '1'}}}}
