- name: disruption-budget
  mask: &ages [^\d+s$]
  steps:
    - request: &budgets POST /apis/policy/v1/namespaces/$ns/poddisruptionbudgets
      body: {metadata: {name: A_b, finalizers: [x]}, spec: {minAvailable: 0, selector: {}}}
    - request: *budgets
      body:
        metadata: &x {name: x}
        spec: {minAvailable: -1, maxUnavailable: 101%, unhealthyPodEvictionPolicy: x, selector: {matchLabels: {a a: b}}}
    - {request: *budgets, body: {spec: {minAvailable: x}}}
    - request: PATCH /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/A_b/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {disruptionsAllowed: -1, currentHealthy: -1, desiredHealthy: -1, expectedPods: -1, conditions: [{type: a}]}}
    - &reselect
      request: PATCH /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/A_b
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {selector: {matchLabels: {a: b}}}}
      only: [spec, metadata.generation]
    - {<<: *reselect, body: {spec: {selector: {matchLabels: {c: d}}}}}
    - {request: PUT /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/A_b, body: {metadata: {name: A_b}}}
    - request: GET /apis/policy/v1/namespaces/$ns/poddisruptionbudgets
      <<: &table
        headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
        only: ['columnDefinitions[*].name', 'columnDefinitions[*].type', 'rows[*].cells']

- name: priority-class
  mask: *ages
  steps:
    - {request: &priorities POST /apis/scheduling.k8s.io/v1/priorityclasses, body: {metadata: {name: $id}, value: 1}}
    - {request: *priorities, body: {metadata: *x, value: 1000000001, preemptionPolicy: x}}
    - {request: *priorities, body: {metadata: {name: system-x}, preemptionPolicy: ''}}
    - {request: *priorities, body: {metadata: {name: system-node-critical}, value: 1}}
    - request: &priority PATCH /apis/scheduling.k8s.io/v1/priorityclasses/$id
      headers: *merge
      body: {value: 2, preemptionPolicy: Never}
    - {request: *priority, headers: *merge, body: {description: d}}
    - {request: GET /apis/scheduling.k8s.io/v1/priorityclasses/$id, <<: *table}
    - {request: DELETE /apis/scheduling.k8s.io/v1/priorityclasses/system-node-critical, query: {dryRun: All}}

- name: runtime-class
  mask: *ages
  steps:
    - request: &runtimes POST /apis/node.k8s.io/v1/runtimeclasses
      body:
        metadata: {name: $id}
        handler: a
        overhead: {podFixed: {cpu: 100u}}
        scheduling: {nodeSelector: {beta.kubernetes.io/os: linux}}
    - request: *runtimes
      body:
        metadata: {name: x, finalizers: [x]}
        overhead: {podFixed: {cpu: -1, x: 1}}
        scheduling: {nodeSelector: {a a: x}, tolerations: [{key: a, tolerationSeconds: 1}, {key: a}]}
    - {request: &runtime PATCH /apis/node.k8s.io/v1/runtimeclasses/$id, headers: *merge, body: {handler: B}}
    - {request: *runtime, headers: *merge, body: {overhead: {podFixed: {cpu: -1}}}}
    - {request: GET /apis/node.k8s.io/v1/runtimeclasses/$id, <<: *table}

- name: resource-quota
  mask: *ages
  steps:
    - request: &quotas POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: a}, spec: {hard: {cpu: 1, count/jobs.batch: 2}}}
    - request: *quotas
      body:
        metadata: *x
        spec:
          hard: {x: 1, storage: 1, pods: 500m, cpu: -1, count/a: 500m}
          scopes: [x, BestEffort, NotBestEffort]
          scopeSelector:
            matchExpressions:
              - {}
              - {scopeName: Terminating, operator: In}
              - {scopeName: NotTerminating, operator: Exists, values: [a]}
              - {scopeName: VolumeAttributesClass, operator: Exists}
    - {request: PATCH /api/v1/namespaces/$ns/resourcequotas/a, headers: *merge, body: {spec: {scopes: [Terminating]}}}
    - request: &quota-status PATCH /api/v1/namespaces/$ns/resourcequotas/a/status
      headers: *merge
      body: {status: {hard: {x: -1}, used: {pods: 500m}}}
    - {request: *quota-status, headers: *merge, body: {status: {hard: {cpu: 1, pods: 3, limits.cpu: 2}, used: {pods: 1}}}}
    - {request: GET /api/v1/namespaces/$ns/resourcequotas, <<: *table}
    - {request: DELETE /api/v1/namespaces/$ns/resourcequotas/a, only: [kind]}

- name: limit-range
  steps:
    - request: PUT /api/v1/namespaces/$ns/limitranges/a
      body: {metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1, cpu: 100u}}]}}
    - request: &ranges POST /api/v1/namespaces/$ns/limitranges
      body:
        metadata: *x
        spec:
          limits:
            - {type: x}
            - {type: a/b, max: {x: 1}}
            - {type: Pod, default: {cpu: 1}, defaultRequest: {cpu: 1}, max: {storage: 1}}
            - {type: Pod}
            - {type: PersistentVolumeClaim}
            - type: Container
              min: {cpu: 5}
              max: {cpu: 1}
              default: {cpu: 2, a.b/c: 2}
              defaultRequest: {cpu: 3, a.b/c: 1}
              maxLimitRequestRatio: {cpu: 500m}

- name: nameless-limit-range
  steps:
    - {request: *ranges, body: {}}

- name: limit-ranger-defaults
  steps:
    - request: *ranges
      body:
        metadata: *x
        spec: {limits: [{type: Container, default: {cpu: 1, memory: 1Gi}, defaultRequest: {cpu: 100m}}]}
      only: [kind]
    - request: &pods POST /api/v1/namespaces/$ns/pods
      query: {dryRun: All}
      body:
        metadata: *x
        spec:
          containers: [{name: a, image: i}, {name: b, image: i, resources: {limits: {cpu: 2}}}]
          initContainers: [{name: c, image: i, resources: {requests: {memory: 1Mi}}}]
      only: [metadata.annotations, 'spec.containers[*].resources', 'spec.initContainers[*].resources', status.qosClass]
      until: {body.status.qosClass: Burstable, 'body.spec.containers[0].resources.limits.cpu': '1'}
    - request: *pods
      body: {metadata: *x, spec: {containers: [{name: a, image: i, resources: {requests: {cpu: 2}}}]}}
    - request: *pods
      body: {metadata: *x, spec: {resources: {limits: {memory: 2Gi}}, containers: [{name: a, image: i}]}}
      only: [spec.resources, message]

- name: limit-ranger-bounds
  steps:
    - request: *ranges
      body:
        metadata: *x
        spec:
          limits:
            - {type: Pod, min: {memory: 1Mi}, max: {memory: 1Gi}, maxLimitRequestRatio: {memory: 2}}
            - {type: Container, min: {cpu: 100m}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 3}}
            - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 2Gi}}
      only: [kind]
    - request: *pods
      query: {dryRun: All}
      body: {metadata: *x, spec: {containers: [{name: a, image: i}]}}
      until: {code: 403}
    - request: *pods
      body:
        metadata: *x
        spec:
          containers:
            - {name: a, image: i, resources: {requests: {cpu: 30m, memory: 1Ki}, limits: {cpu: 4, memory: 600Mi}}}
            - {name: b, image: i, resources: {requests: {memory: 1Ki}, limits: {memory: 600Mi}}}
          initContainers: [{name: c, image: i, resources: {requests: {cpu: 0}}}]
    - request: *pods
      body: {metadata: *x, spec: {containers: [{name: a, image: i, resources: {limits: {cpu: 1, memory: 2Mi}}}]}}
      only: [metadata.annotations]
    - request: PATCH /api/v1/namespaces/$ns/pods/x/resize
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {containers: [{name: a, resources: {limits: {cpu: 3}, requests: {cpu: 3}}}]}}
    - request: &claims POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body: {metadata: *x, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}
    - request: *claims
      body: {metadata: *x, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}
    - request: *claims
      body: {metadata: *x, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      only: [kind]
    - request: PATCH /api/v1/namespaces/$ns/limitranges/x
      headers: *merge
      body: {spec: {limits: [{type: Pod, max: {cpu: 1m}}, {type: PersistentVolumeClaim, max: {storage: 1Gi}}]}}
      only: [kind]
    - request: PATCH /api/v1/namespaces/$ns/persistentvolumeclaims/x
      query: {dryRun: All}
      headers: *merge
      body: &relabelled {metadata: {labels: {a: b}}}
      until: {code: 403}
    - {request: PATCH /api/v1/namespaces/$ns/pods/x, headers: *merge, body: *relabelled, only: [kind]}
