- name: dropping-the-last-field-of-a-struct
  steps:
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      query: &one {fieldManager: one}
      headers: &apply {Content-Type: application/apply-patch+yaml}
      body: &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a, annotations: {}, labels: null, creationTimestamp: null}
        spec:
          selector: {matchLabels: {app: web}}
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2}}
          template:
            metadata: {labels: {app: web}, creationTimestamp: null}
            spec:
              securityContext: {runAsUser: 1}
              containers: [{name: app, image: 'app:1', resources: {limits: {cpu: 0.5}}, env: []}]
        status: {}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      query: *one
      headers: *apply
      body: *web
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      query: *one
      headers: *apply
      body: &plain
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec:
          selector: {matchLabels: {app: web}}
          strategy: {type: Recreate}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {}}]}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      query: {fieldManager: two}
      headers: *apply
      body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: null, template: {spec: {containers: null}}}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      query: *one
      headers: *apply
      body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}

- name: an-object-with-no-owners
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}, data: {k: v}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {metadata: {managedFields: [{}]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *merge
      body: {data: {j: w}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: x}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap}

- name: a-configuration-with-no-name-or-an-old-uid
  steps:
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, resourceVersion: '5'}, data: {k: v}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, uid: other}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: one, force: 'false'}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: other}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: null, j: ''}}

- name: repeated-keys-from-an-update
  steps:
    - request: POST /api/v1/namespaces/$ns/podtemplates
      body:
        metadata: {name: a}
        template: {spec: {containers: [{name: c, image: i, env: [{name: A, value: '1'}, {name: B}, {name: A, value: '2'}]}]}}
    - request: PATCH /api/v1/namespaces/$ns/podtemplates/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: {containers: [{name: c, env: [{name: C}]}]}}}
    - request: PATCH /api/v1/namespaces/$ns/podtemplates/a
      query: *one
      headers: *apply
      body: &single {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: {containers: [{name: c, env: [{name: A, value: '3'}]}]}}}
    - request: PATCH /api/v1/namespaces/$ns/podtemplates/a
      query: {fieldManager: one, force: 'true'}
      headers: *apply
      body: *single

- name: list-order-between-managers
  steps:
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [x/a, x/b, x/c, x/d]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: two}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [x/e, x/c, x/f, x/a, x/g]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [x/d, x/h, x/b]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: two}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: ['x/g', x/b]}}

- name: owner-references-are-atomic-items
  steps:
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: *one
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: K, name: o, uid: '<1&'}]}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: two}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: K, name: p, uid: '<1&'}]}}

- name: kubectl-keeps-its-annotation-current
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      query: {fieldManager: kubectl-client-side-apply}
      body:
        metadata:
          name: a
          annotations:
            kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"k":"v","j":"old"}}'
        data: {k: v, j: edited}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: kubectl}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: w, j: new}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: kubectl}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {n: '<é>'}}, data: {k: w}}

- name: many-updaters-are-folded
  steps:
    - {request: POST /api/v1/namespaces/$ns/configmaps, query: {fieldManager: a}, body: {metadata: {name: a}, data: {a: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: b}, body: {data: {b: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: c}, body: {data: {c: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: d}, body: {data: {d: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: e}, body: {data: {e: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: f}, body: {data: {f: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: g}, body: {data: {g: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: h}, body: {data: {h: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: i}, body: {data: {i: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: j}, body: {data: {j: x}}, only: []}
    - {request: PATCH /api/v1/namespaces/$ns/configmaps/a, headers: *merge, query: {fieldManager: k}, body: {data: {k: x}}}

- name: scale-between-appliers
  steps:
    - {request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a, query: *one, headers: *apply, body: *plain, only: []}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/scale
      query: {fieldManager: two}
      headers: *apply
      body: &scale {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 3}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/scale
      query: {fieldManager: two, force: 'true'}
      headers: *apply
      body: *scale
    - {request: GET /apis/apps/v1/namespaces/$ns/deployments/a, only: [metadata]}
    - {request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/scale, headers: *merge, body: {spec: {replicas: 0}}}
    - {request: GET /apis/apps/v1/namespaces/$ns/deployments/a, only: [metadata]}
