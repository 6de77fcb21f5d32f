- name: bare-pods-and-eviction
  steps:
    - &budget
      request: POST /apis/policy/v1/namespaces/$ns/poddisruptionbudgets
      body: {metadata: {name: guard}, spec: {minAvailable: 1, selector: &selector {matchLabels: {app: web}}}}
      only: []
    - &status
      request: GET /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/guard
      until: {body.status.observedGeneration: 1}
      only: [status]
    - &event
      request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: reason=NoPods}
      until: {'body.items[0].involvedObject.name': guard}
      only: ['items[0].type', 'items[0].message', 'items[0].source']
    - &pod
      request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: a, labels: {app: web}}
        spec: &runs
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: main, image: nginx}]
      only: []
    - {<<: *pod, body: {metadata: {name: b, labels: {app: web}}, spec: *runs}}
    - &ready
      request: PATCH /api/v1/namespaces/$ns/pods/a/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
      only: []
    - {<<: *ready, request: PATCH /api/v1/namespaces/$ns/pods/b/status}
    - {<<: *status, until: {body.status.currentHealthy: 2}}
    - request: POST /api/v1/namespaces/$ns/pods/a/eviction
      body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: a}}
    - {<<: *status, until: {body.status.expectedPods: 1, body.status.disruptedPods: null}}
    - request: POST /api/v1/namespaces/$ns/pods/b/eviction
      body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: b}}

- name: scale-of-a-deployment
  steps:
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        metadata: {name: web}
        spec: {replicas: 3, selector: *selector, template: {metadata: {labels: {app: web}}, spec: *runs}}
      only: []
    - {<<: *budget, body: {metadata: {name: guard}, spec: {minAvailable: 50%, selector: *selector}}}
    - {<<: *status, until: {body.status.expectedPods: 3}}
    - &change
      request: PATCH /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/guard
      headers: *merge
      body: {spec: {minAvailable: null, maxUnavailable: 34%}}
      only: []
    - {<<: *status, until: {body.status.observedGeneration: 2}}
    - {<<: *change, body: {spec: {maxUnavailable: 7}}}
    - {<<: *status, until: {body.status.observedGeneration: 3}}
    - {<<: *change, body: {spec: {maxUnavailable: null}}}
    - {<<: *status, until: {body.status.observedGeneration: 4}}

- name: unmanaged-pods
  steps:
    - *pod
    - *ready
    - {<<: *budget, body: {metadata: {name: guard}, spec: {maxUnavailable: 1, selector: {}}}}
    - {<<: *status, until: {body.status.currentHealthy: 1}}
    - {<<: *event, query: {fieldSelector: reason=UnmanagedPods}}

- name: an-owner-without-a-scale
  steps:
    - {request: POST /api/v1/namespaces/$ns/configmaps, body: {metadata: {name: owner}}, capture: {uid: metadata.uid}, only: []}
    - <<: *pod
      body:
        metadata:
          name: a
          labels: {app: web}
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: $uid, controller: true}]
        spec: *runs
    - {<<: *budget, body: {metadata: {name: guard}, spec: {maxUnavailable: 1, selector: *selector}}}
    - <<: *status
      until: {'body.status.conditions[0].reason': SyncFailed}
      only: [status.disruptionsAllowed, status.expectedPods, 'status.conditions[0].status', 'status.conditions[0].message']
    - {<<: *event, query: {fieldSelector: reason=CalculateExpectedPodCountFailed}}

- name: an-eviction-that-never-happened
  steps:
    - *pod
    - *ready
    - {<<: *budget, body: {metadata: {name: guard}, spec: {minAvailable: 0, selector: *selector}}}
    - {<<: *status, until: {body.status.currentHealthy: 1}}
    - <<: *change
      request: PATCH /apis/policy/v1/namespaces/$ns/poddisruptionbudgets/guard/status
      body: {status: {disruptedPods: {a: '2019-01-01T00:00:00Z', gone: '2019-01-01T00:00:00Z'}}}
    - {<<: *status, until: {body.status.disruptedPods: null}}
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: reason=NotDeleted}
      until: {'body.items[0].involvedObject.name': a}
      only: ['items[0].type', 'items[0].involvedObject.kind']
