- name: first-rollout
  steps:
    - &account
      request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
          labels: {own: label}
          annotations: {kubernetes.io/change-cause: first, kubectl.kubernetes.io/last-applied-configuration: '{}'}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 1
          minReadySeconds: 3
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 1}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets
      only:
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.ownerReferences
        - items[0].metadata.name
        - items[0].spec
    - &pending-pod
      request: GET /api/v1/namespaces/$ns/pods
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
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=ScalingReplicaSet'}
      until: {'body.items[0].reason': ScalingReplicaSet}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 2}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 2}
      only: [status]
    - &sets
      request: GET /apis/apps/v1/namespaces/$ns/replicasets
      only: ['items[*].metadata.name', 'items[*].metadata.annotations', 'items[*].spec.replicas']

- name: hash-of-a-rich-template
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers:
                - {name: app, image: 'app:1', args: [a<b, é], ports: [{containerPort: 80, name: http}], resources: {limits: {cpu: '1.5', memory: 1G, example.com/x: 1e3}, requests: {cpu: '0', memory: 64Mi}}, readinessProbe: {httpGet: {port: http}}, livenessProbe: {tcpSocket: {port: 80}}, env: [{name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]}
              volumes:
                - {name: tmp, emptyDir: {sizeLimit: 1536Mi}}
                - {name: conf, configMap: {name: conf, optional: true}}
              tolerations: [{key: a, operator: Exists}]
              securityContext: {runAsUser: 0}
          replicas: 0
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - *sets

- name: rolling-update-and-back
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - &second-image
      request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 2}
      only:
        - status.updatedReplicas
        - status.availableReplicas
        - status.unavailableReplicas
        - status.conditions[type=Available]
        - status.conditions[type=Progressing].status
    - *sets
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 2
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - *sets
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=ScalingReplicaSet'}
      until: {'body.items[2].reason': ScalingReplicaSet}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message', 'items[2].message']
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:1'}]}}}}
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 3
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - *sets

- name: rolling-without-surge
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
          strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - *second-image
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.observedGeneration: 2
        body.status.updatedReplicas: 1
        body.status.replicas: 1
        body.status.readyReplicas: null
      only: [status.unavailableReplicas, 'status.conditions[type=Available]']
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=ScalingReplicaSet'}
      until: {'body.items[2].reason': ScalingReplicaSet}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message', 'items[2].message']
    - *sets

- name: proportional-scaling
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 10
          strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 10}
      only: []
    - *second-image
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 13, body.status.updatedReplicas: 5}
      only: []
    - *sets
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {paused: true}}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 15}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 18}
      only: []
    - *sets
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 4}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 7}
      only: []
    - *sets
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 0}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: null}
      only: []
    - *sets

- name: recreate-waits-for-old-pods
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
          strategy: {type: Recreate}
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - request: PATCH /api/v1/namespaces/$ns/pods/$pod
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: [example.com/hold]}}
      only: []
    - *second-image
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.observedGeneration: 2, body.status.replicas: null}
      only: [metadata.annotations, 'status.conditions[type=Available]']
    - *sets
    - request: PATCH /api/v1/namespaces/$ns/pods/$pod
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 2
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - *sets
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=ScalingReplicaSet'}
      until: {'body.items[2].reason': ScalingReplicaSet}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message', 'items[2].message']

- name: pause-and-resume
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
          paused: true
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.observedGeneration: 1}
      only: [status]
    - *sets
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {paused: false}}
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 2
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {paused: true}}
      only: []
    - *second-image
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.observedGeneration: 4}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 2}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 2}
      only: [status]
    - *sets
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {paused: false}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.updatedReplicas: 1, body.status.replicas: 3}
      only: []
    - *sets

- name: history-limit
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 0
          revisionHistoryLimit: 1
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - *second-image
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 2
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:3'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 3
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets
      until: {'body.items[2]': null}
      only: []
    - *sets

- name: progress-deadline
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
          progressDeadlineSeconds: 1
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {'body.status.conditions[type=Progressing].reason': ProgressDeadlineExceeded, body.status.replicas: 1}
      only: [status]
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: 1
        body.status.updatedReplicas: 1
        body.status.availableReplicas: 1
      only: [metadata.annotations, status]

- name: no-deadline
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
          progressDeadlineSeconds: 2147483647
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 1}
      only: [status]

- name: replica-failure
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
          replicas: 1
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {'body.status.conditions[type=ReplicaFailure].status': 'True'}
      only: [status]

- name: adopts-and-releases
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: older, labels: {app: web}}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 0
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/older
      until: {body.status.observedGeneration: 1}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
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
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 1}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets
      only:
        - items[*].metadata.name
        - items[*].metadata.labels
        - items[*].metadata.annotations
        - items[*].metadata.ownerReferences
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/older
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {app: debug}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/older
      until: {body.metadata.ownerReferences: null}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets
      until: {'body.items[*].spec.replicas': [1, 1]}
      only: ['items[*].metadata.name']

- name: hash-collision
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 0
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets
      capture: {set: 'items[0].metadata.name'}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/$set
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {template: {spec: {hostname: changed}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.collisionCount: 1
        body.metadata.annotations[deployment.kubernetes.io/revision]: '2'
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
      only: [status]
    - *sets

- name: rollback-annotation
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          replicas: 0
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 1
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - *second-image
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until:
        body.status.conditions[type=Progressing].reason: NewReplicaSetAvailable
        body.status.observedGeneration: 2
        body.status.replicas: null
        body.status.updatedReplicas: null
        body.status.availableReplicas: null
      only: [metadata.annotations, status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {annotations: {deprecated.deployment.rollback.to: '0'}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {'body.metadata.annotations[deployment.kubernetes.io/revision]': '3'}
      only: [metadata.annotations, spec.template]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=DeploymentRollback'}
      until: {'body.items[0].reason': DeploymentRollback}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {annotations: {deprecated.deployment.rollback.to: '9'}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=DeploymentRollbackRevisionNotFound'}
      until: {'body.items[0].reason': DeploymentRollbackRevisionNotFound}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']

- name: a-stuck-update-and-a-stuck-rollback-are-progress
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
      only: []
    - *pending-pod
    - *make-ready
    - &rolled-out
      request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {'body.status.conditions[type=Progressing].reason': NewReplicaSetAvailable}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - &one-pod-stuck
      request: GET /apis/apps/v1/namespaces/$ns/deployments/web
      until: {body.status.replicas: 2, body.status.updatedReplicas: 1}
      only: [status]
    - *pending-pod
    - *make-ready
    - *rolled-out
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:1'}]}}}}
      only: []
    - *one-pod-stuck
