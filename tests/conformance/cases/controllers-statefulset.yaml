- name: ordered-up-and-down
  steps:
    - &account
      request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web, annotations: {kubernetes.io/change-cause: first}}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 2
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.replicas: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [web-0]}
      only:
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.ownerReferences
        - items[0].metadata.generateName
        - items[0].spec.hostname
        - items[0].spec.subdomain
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      only:
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.ownerReferences
        - items[0].metadata.name
        - items[0].data
        - items[0].revision
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - &ready-0
      request: PATCH /api/v1/namespaces/$ns/pods/web-0/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-1
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - &ready-1
      request: PATCH /api/v1/namespaces/$ns/pods/web-1/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 2}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulCreate'}
      until: {'body.items[1].reason': SuccessfulCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message']
    - request: PATCH /api/v1/namespaces/$ns/pods/web-1
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: [example.com/hold]}}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 0}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 2, body.status.currentReplicas: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      only: [metadata.deletionTimestamp]
    - request: PATCH /api/v1/namespaces/$ns/pods/web-1
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.replicas: 0}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulDelete'}
      until: {'body.items[1].reason': SuccessfulDelete}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message']

- name: hash-of-a-rich-template
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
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
          serviceName: peers
          replicas: 0
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 1}
      only: [status]

- name: parallel-from-a-start-ordinal
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 3
          podManagementPolicy: Parallel
          ordinals: {start: 5}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.replicas: 3}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [web-5, web-6, web-7]}
      only: ['items[*].metadata.labels']
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {ordinals: {start: 6}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [web-6, web-7, web-8]}
      only: []

- name: partition-and-rollback
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 2
          updateStrategy: {rollingUpdate: {partition: 1}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: GET /api/v1/namespaces/$ns/pods/web-1
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-1
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-1
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-1
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 2, body.status.updatedReplicas: 1}
      only: [status]
    - request: DELETE /api/v1/namespaces/$ns/pods/web-0
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 2, body.status.currentReplicas: 2}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[1].data.spec.template.metadata.labels.app': web, 'body.items[2]': null}
      only: ['items[*].metadata.name', 'items[*].revision']
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:1'}]}}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-1
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-1
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 2, body.status.currentReplicas: 2}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[1].data.spec.template.metadata.labels.app': web, 'body.items[2]': null}
      only: ['items[*].metadata.name', 'items[*].revision']

- name: on-delete
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 1
          updateStrategy: {type: OnDelete}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 1}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 2}
      only: [status]
    - request: DELETE /api/v1/namespaces/$ns/pods/web-0
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.readyReplicas: 1, body.status.updatedReplicas: 1}
      only: [status]

- name: history-limit
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 0
          revisionHistoryLimit: 1
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 1}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:3'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 3}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[1].data.spec.template.metadata.labels.app': web, 'body.items[2]': null}
      only: ['items[*].metadata.name', 'items[*].revision']

- name: claims-are-kept
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              volumes: [{name: tmp, emptyDir: {}}, {name: data, emptyDir: {}}]
          serviceName: peers
          replicas: 1
          volumeClaimTemplates:
            - {metadata: {name: data, labels: {own: label}, annotations: {note: kept}}, spec: {accessModes: [ReadWriteOnce], storageClassName: '', resources: {requests: {storage: 1Gi}}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': [web-0]}
      only: ['items[0].spec.volumes']
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/data-web-0
      only: [metadata.labels, metadata.annotations, metadata.ownerReferences, spec]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulCreate'}
      until: {'body.items[1].reason': SuccessfulCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message', 'items[1].message']
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 0}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': []}
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/data-web-0
      only: [metadata.deletionTimestamp]

- name: claims-go-with-their-owner
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 2
          podManagementPolicy: Parallel
          volumeClaimTemplates:
            - {metadata: {name: data, labels: {own: label}, annotations: {note: kept}}, spec: {accessModes: [ReadWriteOnce], storageClassName: '', resources: {requests: {storage: 1Gi}}}}
          persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims
      until: {'body.items[*].metadata.ownerReferences[0].kind': [StatefulSet, StatefulSet]}
      only: ['items[*].metadata.ownerReferences']
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.replicas: 2}
      only: [status]
    - request: PATCH /api/v1/namespaces/$ns/pods/web-1
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: [example.com/hold]}}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web/scale
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {replicas: 1}}
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/data-web-1
      until: {'body.metadata.ownerReferences[0].kind': Pod}
      only: [metadata.ownerReferences]
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims/data-web-0
      until: {body.metadata.ownerReferences: null}
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/web-1
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
      only: []
    - request: GET /api/v1/namespaces/$ns/persistentvolumeclaims
      until: {'body.items[*].metadata.name': [data-web-0]}
      only: []

- name: replaces-a-failed-pod
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 1
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: [metadata.labels]
    - *ready-0
    - request: PATCH /api/v1/namespaces/$ns/pods/web-0/status
      headers: {Content-Type: application/merge-patch+json}
      body: {status: {phase: Failed}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {body.status.phase: Pending}
      only: []
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulDelete'}
      until: {'body.items[0].reason': SuccessfulDelete}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: reason=RecreatingFailedPod}
      only: [items]

- name: adopts-only-its-own-names
  steps:
    - *account
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: web-0, labels: {app: web}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - *ready-0
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        apiVersion: v1
        kind: Pod
        metadata: {name: web-x, labels: {app: web}}
        spec:
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: app, image: 'app:1'}]
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
          serviceName: peers
          replicas: 1
          updateStrategy: {type: OnDelete}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.replicas: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods/web-0
      until: {'body.metadata.labels[statefulset.kubernetes.io/pod-name]': web-0}
      only: [metadata.labels, metadata.annotations, metadata.ownerReferences]
    - request: GET /api/v1/namespaces/$ns/pods/web-x
      only: [metadata.labels, metadata.annotations, metadata.ownerReferences]

- name: reports-refused-pods
  steps:
    - *account
    - request: POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        apiVersion: apps/v1
        kind: StatefulSet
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
          serviceName: peers
          replicas: 1
      only: []
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=FailedCreate'}
      until: {'body.items[0].reason': FailedCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: GET /apis/apps/v1/namespaces/$ns/statefulsets/web
      until: {body.status.observedGeneration: 1}
      only: [status]
