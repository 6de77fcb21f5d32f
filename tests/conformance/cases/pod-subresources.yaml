- name: binding
  mask: ['(?<=ResourceVersion in object meta: )\d+']
  steps:
    - &create
      request: POST /api/v1/namespaces/$ns/pods
      only: [kind]
      body: {metadata: {name: a, annotations: {kept: x}}, spec: &spec {containers: &app [{name: app, image: 'app:1'}]}}
    - &bind
      request: POST /api/v1/namespaces/$ns/pods/a/binding
      body: {metadata: &a {name: a}, target: {kind: Service}}
    - {<<: *bind, body: {metadata: {name: b}, target: &n1 {name: n1}}}
    - {<<: *bind, body: {target: *n1}}
    - {<<: *bind, body: {metadata: {name: a, namespace: other}, target: *n1}}
    - {<<: *bind, body: {metadata: {name: a, uid: other}, target: *n1}}
    - {<<: *bind, body: {metadata: {name: a, resourceVersion: '1'}, target: *n1}}
    - {<<: *bind, request: POST /api/v1/namespaces/$ns/pods/b/binding, body: {metadata: {name: b}, target: *n1}}
    - {<<: *bind, query: {dryRun: All}, body: {metadata: *a, target: *n1}}
    - request: PATCH /api/v1/namespaces/$ns/pods/a/status
      headers: &merge {Content-Type: application/merge-patch+json}
      only: [spec.nodeName]
      body: {status: {nominatedNodeName: n2, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}, {type: Ready, status: 'False'}]}}
    - request: POST /api/v1/namespaces/$ns/bindings
      body: {metadata: {name: a, labels: {l: v}, annotations: {added: 'y'}}, target: {name: Not A Name}}
    - request: GET /api/v1/namespaces/$ns/pods/a
      only: [metadata, spec.nodeName, status]
    - {request: POST /api/v1/namespaces/$ns/bindings, body: {target: *n1}}
    - {request: POST /api/v1/namespaces/$ns/bindings, body: {}}
    - {request: POST /api/v1/namespaces/$ns/bindings, body: {metadata: {name: a/b}, target: *n1}}
    - request: GET /api/v1/namespaces/$ns/bindings
    - request: GET /api/v1/namespaces/$ns/pods/a/binding
    - {<<: *create, body: {metadata: {name: gated}, spec: {containers: *app, schedulingGates: [{name: g}]}}}
    - {request: POST /api/v1/namespaces/$ns/bindings, body: {metadata: {name: gated}, target: *n1}}
    - {<<: *create, body: {metadata: {name: going, finalizers: [example.com/f]}, spec: *spec}}
    - {request: DELETE /api/v1/namespaces/$ns/pods/going, only: [kind]}
    - {request: POST /api/v1/namespaces/$ns/bindings, body: {metadata: {name: going}, target: *n1}}
    - {request: PATCH /api/v1/namespaces/$ns/pods/going, headers: *merge, body: {metadata: {finalizers: null}}, only: [kind]}

- name: eviction
  steps:
    - &scheduled {<<: *create, body: {metadata: {name: a, labels: {app: web}}, spec: {containers: *app, nodeName: n1}}}
    - &evict
      request: POST /api/v1/namespaces/$ns/pods/a/eviction
      body: {apiVersion: policy/v1, kind: Eviction, metadata: *a}
    - &look {request: GET /api/v1/namespaces/$ns/pods/a, only: [metadata, status]}
    - {<<: *evict, body: {metadata: {name: b}}}
    - {<<: *evict, body: {}}
    - {<<: *evict, body: {apiVersion: v1, kind: Pod, metadata: *a}, message: not compared}
    - {<<: *evict, body: {metadata: *a, deleteOptions: {ignoreStoreReadErrorWithClusterBreakingPotential: true}}}
    - {<<: *evict, body: {metadata: *a, deleteOptions: {propagationPolicy: Sideways}}}
    - {<<: *evict, body: {metadata: *a, deleteOptions: {gracePeriodSeconds: 0, dryRun: [All]}}}
    - {<<: *evict, query: {dryRun: All}, body: {metadata: *a, deleteOptions: {gracePeriodSeconds: 0}}}
    - {<<: *evict, query: {dryRun: All}, body: {metadata: *a, deleteOptions: {dryRun: [All, All]}}}
    - {<<: *evict, body: {apiVersion: policy/v1beta1, kind: Eviction, metadata: *a, deleteOptions: {gracePeriodSeconds: 25}}}
    - {<<: *look, only: [metadata.deletionGracePeriodSeconds, status]}
    - {<<: *evict, body: {metadata: *a, deleteOptions: {gracePeriodSeconds: 0}}}
    - request: GET /api/v1/namespaces/$ns/pods/a

- name: eviction-within-budget
  steps:
    - *scheduled
    - &running
      request: PATCH /api/v1/namespaces/$ns/pods/a/status
      headers: *merge
      only: [kind]
      body: {status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
    - &budget
      request: POST /apis/policy/v1/namespaces/$ns/poddisruptionbudgets
      only: [kind]
      body: {metadata: {name: b}, spec: {minAvailable: 1, selector: {}}}
    - *evict
    - &observe
      request: PATCH /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/b/status
      headers: *merge
      only: [kind]
      body: {status: {observedGeneration: 1, currentHealthy: 2, desiredHealthy: 1, expectedPods: 2}}
    - *evict
    - <<: *observe
      body: {status: {conditions: [{type: DisruptionAllowed, status: 'False', reason: SyncFailed, message: no scale, lastTransitionTime: '2001-02-03T04:05:06Z'}]}}
    - *evict
    - {<<: *observe, body: {status: {disruptionsAllowed: 1}}}
    - {<<: *budget, body: {metadata: {name: c}, spec: {selector: {matchLabels: {app: web}}}}}
    - *evict
    - request: DELETE /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/c
    - {<<: *budget, body: {metadata: {name: selects-nothing}, spec: {}}}
    - {<<: *evict, query: {dryRun: All}}
    - &spent {request: GET /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/b, only: [status]}
    - *look
    - *evict
    - *spent
    - *look
    - *evict

- name: eviction-of-unready-pods
  steps:
    - *scheduled
    - {<<: *running, body: {status: {phase: Running}}}
    - *budget
    - {<<: *observe, body: {status: {observedGeneration: 1, currentHealthy: 0, desiredHealthy: 1}}}
    - &try {<<: *evict, query: {dryRun: All}}
    - {<<: *observe, body: {status: {currentHealthy: 1}}}
    - *try
    - {<<: *observe, body: {status: {currentHealthy: 0, desiredHealthy: 0}}}
    - *try
    - {<<: *observe, request: PATCH /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/b, body: {spec: {unhealthyPodEvictionPolicy: AlwaysAllow}}}
    - *evict
    - *spent

- name: without-a-node
  steps:
    - request: GET /api/v1/namespaces/$ns/pods/a/log
    - request: POST /api/v1/namespaces/$ns/pods/a/exec
    - request: GET /api/v1/namespaces/$ns/pods/a/proxy/x
    - request: GET /api/v1/namespaces/$ns/services/a/proxy/x
    - request: GET /api/v1/nodes/$id/proxy/x
    - {<<: *create, body: {metadata: *a, spec: *spec}}
    - request: GET /api/v1/namespaces/$ns/pods/a/log
    - {request: GET /api/v1/namespaces/$ns/pods/a/log, query: {container: other}}
    - {request: GET /api/v1/namespaces/$ns/pods/a/log, query: {tailLines: -1, limitBytes: 0, sinceSeconds: 0}}
    - {request: GET /api/v1/namespaces/$ns/pods/a/log, query: {sinceSeconds: 1, sinceTime: '2001-02-03T04:05:06Z'}}
    - request: POST /api/v1/namespaces/$ns/pods/a/log
    - request: POST /api/v1/namespaces/$ns/pods/a/exec
    - {request: GET /api/v1/namespaces/$ns/pods/a/attach, query: {container: other}}
    - request: POST /api/v1/namespaces/$ns/pods/a/portforward
    - request: PUT /api/v1/namespaces/$ns/pods/a/exec
    - request: GET /api/v1/namespaces/$ns/pods/a/proxy/x
    - request: GET /api/v1/namespaces/$ns/pods/https:a:80/proxy/
    - request: GET /api/v1/namespaces/$ns/pods/ftp:a:80/proxy/
    - <<: *create
      body: {metadata: {name: b}, spec: {initContainers: [{name: i, image: x}], containers: [{name: a, image: x}, {name: b, image: x}]}}
    - request: GET /api/v1/namespaces/$ns/pods/b/log
    - request: POST /api/v1/namespaces/$ns/pods/b/exec
    - {request: GET /api/v1/namespaces/$ns/pods/b/log, query: {container: i}}
    - {request: POST /api/v1/namespaces/$ns/services, only: [kind], body: {metadata: *a, spec: {ports: [{port: 80}]}}}
    - request: GET /api/v1/namespaces/$ns/services/a/proxy/x
    - request: GET /api/v1/namespaces/$ns/services/a:81/proxy/x
    - request: GET /api/v1/namespaces/$ns/services/ftp:a:80/proxy/x
    - {request: POST /api/v1/namespaces/$ns/endpoints, only: [kind], body: {metadata: *a}}
    - request: GET /api/v1/namespaces/$ns/services/a:80/proxy/x
