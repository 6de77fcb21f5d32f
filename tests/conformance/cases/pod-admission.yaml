- name: priority
  steps:
    - request: POST /apis/scheduling.k8s.io/v1/priorityclasses
      only: [kind]
      body: {metadata: {name: $id}, value: 7, preemptionPolicy: Never}
    - &try
      request: POST /api/v1/namespaces/$ns/pods
      query: {dryRun: All}
      only: [message, spec.priority, spec.priorityClassName, spec.preemptionPolicy]
      until: {code: 201}
      body: {metadata: &a {name: a}, spec: {containers: &app [{name: app, image: 'app:1'}], priorityClassName: $id}}
    - &refused
      request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: *a, spec: {containers: *app, priorityClassName: $id, priority: 8}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, priorityClassName: $id, preemptionPolicy: PreemptLowerPriority}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, priorityClassName: absent}}}
    - {<<: *refused, body: {metadata: {generateName: a-}, spec: {containers: *app, priority: 1}}}
    - {<<: *refused, body: {spec: {containers: *app, preemptionPolicy: Never}}}
    - {<<: *refused, only: [spec.priority], body: {metadata: *a, spec: {containers: *app, priorityClassName: system-node-critical}}}
    - request: PUT /api/v1/namespaces/$ns/pods/a
      body: {metadata: *a, spec: {containers: *app, priorityClassName: system-node-critical}}

- name: default-tolerations
  steps:
    - &tolerant
      request: POST /api/v1/namespaces/$ns/pods
      query: {dryRun: All}
      only: [spec.tolerations]
      body: {metadata: *a, spec: {containers: *app, tolerations: [{operator: Exists}]}}
    - {<<: *tolerant, body: {metadata: *a, spec: {containers: *app, tolerations: [{operator: Exists, effect: NoSchedule}]}}}
    - {<<: *tolerant, body: {metadata: *a, spec: {containers: *app, tolerations: [{key: node.kubernetes.io/not-ready, value: x}]}}}

- name: runtime-class
  steps:
    - request: POST /apis/node.k8s.io/v1/runtimeclasses
      only: [kind]
      body:
        metadata: {name: $id}
        handler: h
        overhead: {podFixed: {memory: 1Mi}}
        scheduling: {nodeSelector: {a: b}, tolerations: [{key: k, operator: Exists}]}
    - request: POST /apis/node.k8s.io/v1/runtimeclasses
      only: [kind]
      body: {metadata: {name: plain-$id}, handler: h}
    - &sandboxed
      <<: *tolerant
      only: [spec.overhead, spec.nodeSelector, spec.tolerations]
      body:
        metadata: *a
        spec: {containers: *app, runtimeClassName: $id, nodeSelector: {c: d}, tolerations: [{key: k, value: v, operator: Equal}, {key: j}, {key: j}]}
    - {<<: *sandboxed, body: {metadata: *a, spec: {containers: *app, runtimeClassName: $id, overhead: {memory: '1048576'}}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, runtimeClassName: $id, overhead: {memory: 2Mi}}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, runtimeClassName: $id, nodeSelector: {a: c}}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, runtimeClassName: plain-$id, overhead: {cpu: 1}}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, runtimeClassName: absent}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, runtimeClassName: ''}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, runtimeClassName: a/b}}}
    - {<<: *refused, body: {metadata: *a, spec: {containers: *app, overhead: {cpu: 1}}}}
