- name: refusals
  steps:
    - {request: &v2 POST /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers, body: {metadata: &a {name: a}}}
    - request: *v2
      body:
        metadata: *a
        spec:
          scaleTargetRef: {kind: a/b, name: .., apiVersion: a/b/c}
          minReplicas: 0
          maxReplicas: -1
          behavior:
            scaleUp: {tolerance: -1, stabilizationWindowSeconds: -1, selectPolicy: x}
            scaleDown: {stabilizationWindowSeconds: 3601, policies: [{}, {type: Pods, value: 1, periodSeconds: 1801}]}
          metrics:
            - {}
            - {type: Pods, object: {}, resource: {}}
            - {type: Pods, pods: {metric: {name: a/b}, target: {type: x, value: 0, averageUtilization: 0}}}
            - {type: External, external: {}}
            - {type: External, external: {target: {value: 1, averageValue: 1}}}
            - {type: Resource, resource: {}}
            - {type: ContainerResource, containerResource: {}}
            - {type: ContainerResource, containerResource: {name: x, container: A, target: {averageValue: 1, averageUtilization: 1}}}
    - request: *v2
      body:
        metadata: *a
        spec:
          <<: &valid {scaleTargetRef: {kind: ReplicationController, name: r}, maxReplicas: 3}
          behavior: {scaleUp: {policies: []}}
    - {request: *v2, body: {metadata: *a, spec: {<<: *valid, minReplicas: 0}}}
    - request: &v1 POST /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers
      body: {metadata: *a, spec: {<<: *valid, targetCPUUtilizationPercentage: 0}}

- name: written-as-v2
  mask: &ages [^\d+s$]
  steps:
    - request: *v2
      body:
        metadata: {name: a, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[]'}}
        spec:
          <<: *valid
          behavior: {scaleUp: {selectPolicy: Min, tolerance: 1}}
          metrics:
            - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 5}}}
            - {type: Resource, resource: {name: memory, target: &target {type: AverageValue, averageValue: 5}}}
            - {type: Pods, pods: {metric: &metric {name: m, selector: {matchLabels: {c: d, a: b}}}, target: *target}}
            - {type: Object, object: {describedObject: &object {kind: a, name: b}, metric: *metric, target: *target}}
            - {type: External, external: {metric: *metric, target: *target}}
            - {type: ContainerResource, containerResource: {name: cpu, container: c, target: *target}}
    - request: &status PATCH /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers/a/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {currentReplicas: -1, desiredReplicas: -1}}
    - request: *status
      headers: *merge
      body:
        status:
          conditions: [{type: a, status: b, message: <}]
          currentMetrics:
            - {type: Resource, resource: {name: cpu, current: {averageUtilization: 5}}}
            - {type: Pods, pods: {metric: *metric, current: &current {averageValue: 5}}}
            - {type: Object, object: {describedObject: *object, metric: *metric, current: *current}}
            - {type: External, external: {metric: *metric, current: *current}}
            - {type: ContainerResource, containerResource: {name: cpu, container: c, current: *current}}
      only: [status]
    - request: GET /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers/a
    - request: *v2
      body:
        metadata: {name: b}
        spec:
          <<: *valid
          metrics:
            - {type: External, external: {metric: *metric, target: *target}}
            - {type: Object, object: {describedObject: *object, metric: *metric, target: {type: Value, value: 1k}}}
      only: [kind]
    - request: PATCH /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers/b/status
      headers: *merge
      body: {status: {currentMetrics: [{type: External, external: {current: {value: 1}}}, {type: Object, object: {current: *current}}]}}
      only: [kind]
    - request: GET /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
      only: ['columnDefinitions[*].name', 'columnDefinitions[*].type', 'rows[*].cells']
    - request: PATCH /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers/b
      headers: *merge
      body: {spec: {targetCPUUtilizationPercentage: 9}}
    - request: GET /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers/b

- name: written-as-v1
  mask: *ages
  steps:
    - request: *v1
      body:
        metadata:
          name: a
          annotations:
            autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods", "pods": {"metricName": "m", "targetAverageValue": 1000}}]'
            autoscaling.alpha.kubernetes.io/behavior: '{"scaleDown": {"SelectPolicy": "Min", "policies": [{"type": "Pods", "value": 1, "periodSeconds": 1}]}}'
        spec: {<<: *valid, targetCPUUtilizationPercentage: 50}
    - request: PATCH /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers/a/status
      headers: *merge
      body: {status: {currentReplicas: 2, currentCPUUtilizationPercentage: 7}}
    - request: GET /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers/a
    - request: GET /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
      only: ['rows[*].cells']
    - request: *v1
      body:
        metadata:
          name: b
          annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type": 1}]', autoscaling.alpha.kubernetes.io/behavior: '{'}
        spec: *valid
    - request: *v1
      body:
        metadata: {name: c, annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp": {"SelectPolicy": "Min"}}'}}
        spec: *valid
