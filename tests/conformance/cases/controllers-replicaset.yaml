- name: makes-and-replaces-pods
  mask: ['(?<=web-)[a-z0-9]{5}$']
  steps:
    - &account
      request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}, annotations: {note: kept}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 2
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.replicas: 2}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods
      capture: {a: 'items[0].metadata.name', b: 'items[1].metadata.name'}
      only:
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.ownerReferences
        - items[0].metadata.generateName
        - items[0].spec.containers
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulCreate'}
      until: {'body.items[1].reason': SuccessfulCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message']
    - request: PATCH /api/v1/namespaces/$ns/pods/$a/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.readyReplicas: 1}
      only: [status]
    - request: PATCH /api/v1/namespaces/$ns/pods/$b/status
      headers: {Content-Type: application/merge-patch+json}
      body: {status: {phase: Failed}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: status.phase=Pending}
      until: {'body.items[*].status.phase': [Pending]}
      capture: {c: 'items[0].metadata.name'}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/$b
      only: [metadata.deletionTimestamp]
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 1}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/$c
      until: {code: 404}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.replicas: 1, body.status.observedGeneration: 2}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulDelete'}
      until: {'body.items[0].reason': SuccessfulDelete}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']

- name: adopts-and-releases
  mask: ['(?<=web-)[a-z0-9]{5}$']
  steps:
    - *account
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: stray, labels: {app: web}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: other, labels: {app: db}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: idle}
        spec:
          selector: {matchLabels: {app: none}}
          template:
            metadata: {labels: {app: none}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 0
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/idle
      until: {body.status.observedGeneration: 1}
      only: [status]
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web, tier: front}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 1
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.replicas: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods
      only: ['items[*].metadata.name', 'items[*].metadata.ownerReferences']
    - request: PATCH /api/v1/namespaces/$ns/pods/stray
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {app: debug}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/stray
      until: {body.metadata.ownerReferences: null}
      only: [metadata.labels, metadata.annotations, metadata.ownerReferences]
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.fullyLabeledReplicas: 1}
      only: [status]
    - request: PATCH /api/v1/namespaces/$ns/pods/other
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: '-5'}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/other
      until: {code: 404}
      only: []

- name: deletes-the-least-useful-first
  steps:
    - *account
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: cheap, labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: '1'}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: dear, labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: '9'}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: pending, labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: '99'}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: unready, labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: '50'}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/cheap/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/dear/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/unready/status
      headers: {Content-Type: application/merge-patch+json}
      body: {status: {phase: Running}}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 4
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.replicas: 4, body.status.readyReplicas: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 3}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [cheap, dear, unready]}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 2}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [cheap, dear]}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 1}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [dear]}
      only: []

- name: reports-refused-pods
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              priorityClassName: absent
          replicas: 2
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {'body.status.conditions[0].type': ReplicaFailure}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=FailedCreate'}
      until: {'body.items[0].reason': FailedCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {template: {spec: {priorityClassName: null}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.replicas: 2, body.status.conditions: null}
      only: [status]

- name: waits-for-min-ready-seconds
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 1
          minReadySeconds: 2000000000
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: status.phase=Pending}
      until: {'body.items[*].status.phase': [Pending]}
      capture: {pod: 'items[0].metadata.name'}
      only: []
    - &make-ready
      request: PATCH /api/v1/namespaces/$ns/pods/$pod/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.readyReplicas: 1}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {minReadySeconds: 5}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/web
      until: {body.status.availableReplicas: 1}
      only: [status]

- name: replication-controller
  mask: ['(?<=web-)[a-z0-9]{5}$']
  steps:
    - *account
    - request: POST /api/v1/namespaces/$ns/replicationcontrollers
      body:
        apiVersion: v1
        kind: ReplicationController
        metadata: {name: web}
        spec:
          replicas: 1
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: status.phase=Pending}
      until: {'body.items[*].status.phase': [Pending]}
      capture: {pod: 'items[0].metadata.name'}
      only: ['items[0].metadata.labels', 'items[0].metadata.annotations', 'items[0].metadata.ownerReferences']
    - *make-ready
    - request: GET /api/v1/namespaces/$ns/replicationcontrollers/web
      until: {body.status.availableReplicas: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulCreate'}
      until: {'body.items[0].reason': SuccessfulCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: PATCH /api/v1/namespaces/$ns/replicationcontrollers/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 0}}
      only: []
    - request: GET /api/v1/namespaces/$ns/replicationcontrollers/web
      until: {body.status.replicas: 0}
      only: [status]
