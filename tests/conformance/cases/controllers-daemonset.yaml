- name: one-pod-on-each-suitable-node
  mask: ['(?<=web-)[a-z0-9]{5}$']
  steps:
    - &account
      request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-a, labels: {daemons: suitable}}, spec: {}}
      only: []
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-b, labels: {daemons: elsewhere}}, spec: {}}
      only: []
    - request: POST /api/v1/nodes
      body:
        apiVersion: v1
        kind: Node
        metadata: {name: $id-c, labels: {daemons: suitable}}
        spec: {taints: [{key: gpu, effect: NoSchedule}]}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/daemonsets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: web, annotations: {kubernetes.io/change-cause: first}}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              nodeSelector: {daemons: suitable}
              tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
              hostNetwork: true
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.currentNumberScheduled: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: status.phase=Pending}
      until: {'body.items[*].status.phase': [Pending]}
      capture: {pod: 'items[0].metadata.name'}
      only:
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.ownerReferences
        - items[0].metadata.generateName
        - items[0].spec.affinity
        - items[0].spec.tolerations
        - items[0].spec.nodeName
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      only:
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.ownerReferences
        - items[0].metadata.name
        - items[0].data
        - items[0].revision
    - &make-ready
      request: PATCH /api/v1/namespaces/$ns/pods/$pod/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberReady: 1}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulCreate'}
      until: {'body.items[0].reason': SuccessfulCreate}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: PATCH /api/v1/nodes/$id-b
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {daemons: suitable}}, spec: {unschedulable: true}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.currentNumberScheduled: 2}
      only: [status]
    - request: PATCH /api/v1/nodes/$id-a
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {daemons: elsewhere}}}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {look-again: '1'}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/$pod
      until: {code: 404}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.currentNumberScheduled: 1, body.status.numberMisscheduled: 0}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=SuccessfulDelete'}
      until: {'body.items[0].reason': SuccessfulDelete}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
    - request: DELETE /api/v1/nodes/$id-b
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {look-again: '2'}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': []}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.desiredNumberScheduled: 0}
      only: [status]

- name: taints
  steps:
    - *account
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-a, labels: {daemons: tainted}}, spec: {}}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/daemonsets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              nodeSelector: {daemons: tainted}
              tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.currentNumberScheduled: 1}
      only: [status]
    - request: PATCH /api/v1/nodes/$id-a
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {taints: [{key: x, effect: NoSchedule}]}}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {look-again: '1'}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberMisscheduled: 1}
      only: [status]
    - request: PATCH /api/v1/nodes/$id-a
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {taints: [{key: x, effect: NoExecute}]}}
      only: []
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {look-again: '2'}}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.name': []}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberMisscheduled: 0}
      only: [status]

- name: rolling-update-and-back
  steps:
    - *account
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-a, labels: {daemons: rolling}}, spec: {}}
      only: []
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-b, labels: {daemons: rolling}}, spec: {}}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/daemonsets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              nodeSelector: {daemons: rolling}
              tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].status.phase': [Pending, Pending]}
      capture: {a: 'items[0].metadata.name', b: 'items[1].metadata.name'}
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/$a/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/$b/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberReady: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until:
        body.status.observedGeneration: 2
        body.status.updatedNumberScheduled: 1
        body.status.currentNumberScheduled: 2
      only: [status]
    - &pending-pod
      request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: status.phase=Pending}
      until: {'body.items[*].status.phase': [Pending]}
      capture: {pod: 'items[0].metadata.name'}
      only: []
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.updatedNumberScheduled: 2}
      only: [status]
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberReady: 2}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[1].data.spec.template.metadata.labels.app': web, 'body.items[2]': null}
      only: ['items[*].metadata.name', 'items[*].revision']
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:1'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until:
        body.status.observedGeneration: 3
        body.status.updatedNumberScheduled: 1
        body.status.currentNumberScheduled: 2
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[1].data.spec.template.metadata.labels.app': web, 'body.items[2]': null}
      only: ['items[*].metadata.name', 'items[*].revision']

- name: surge
  steps:
    - *account
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-a, labels: {daemons: surging}}, spec: {}}
      only: []
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-b, labels: {daemons: surging}}, spec: {}}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/daemonsets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              nodeSelector: {daemons: surging}
              tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
          updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].status.phase': [Pending, Pending]}
      capture: {a: 'items[0].metadata.name', b: 'items[1].metadata.name'}
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/$a/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: PATCH /api/v1/namespaces/$ns/pods/$b/status
      headers: {Content-Type: application/merge-patch+json}
      body:
        status:
          phase: Running
          conditions: [{type: Ready, status: 'True', lastTransitionTime: '2019-01-01T00:00:00Z'}]
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberReady: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - *pending-pod
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.observedGeneration: 2}
      only: [status]
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].spec.restartPolicy': [Always, Always, Always]}
      only: []
    - *make-ready
    - *pending-pod
    - *make-ready
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.labels.pod-template-generation': ['2', '2']}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.updatedNumberScheduled: 2, body.status.numberReady: 2}
      only: [status]

- name: on-delete-and-history-limit
  steps:
    - *account
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-a, labels: {daemons: manual}}, spec: {}}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/daemonsets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              nodeSelector: {daemons: manual}
              tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
          updateStrategy: {type: OnDelete}
          revisionHistoryLimit: 0
      only: []
    - *pending-pod
    - *make-ready
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.numberReady: 1}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.observedGeneration: 2}
      only: [status]
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/web
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {template: {spec: {containers: [{name: app, image: 'app:3'}]}}}}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/daemonsets/web
      until: {body.status.observedGeneration: 3}
      only: [status]
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[1].data.spec.template.metadata.labels.app': web, 'body.items[2]': null}
      only: ['items[*].metadata.name', 'items[*].revision']
    - request: DELETE /api/v1/namespaces/$ns/pods/$pod
      only: []
    - request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.labels.pod-template-generation': ['3']}
      only: []
    - request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions
      until: {'body.items[0].data.spec.template.metadata.labels.app': web, 'body.items[1]': null}
      only: ['items[*].metadata.name', 'items[*].revision']

- name: replaces-a-failed-pod
  mask: ['(?<=web-)[a-z0-9]{5}(?= on node)']
  steps:
    - *account
    - request: POST /api/v1/nodes
      body: {apiVersion: v1, kind: Node, metadata: {name: $id-a, labels: {daemons: failing}}, spec: {}}
      only: []
    - request: POST /apis/apps/v1/namespaces/$ns/daemonsets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: app, image: 'app:1'}]
              nodeSelector: {daemons: failing}
              tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]
      only: []
    - *pending-pod
    - request: PATCH /api/v1/namespaces/$ns/pods/$pod/status
      headers: {Content-Type: application/merge-patch+json}
      body: {status: {phase: Failed}}
      only: []
    - request: GET /api/v1/namespaces/$ns/pods/$pod
      until: {code: 404}
      only: []
    - *pending-pod
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.name=web,reason=FailedDaemonPod'}
      until: {'body.items[0].reason': FailedDaemonPod}
      only: ['items[0].type', 'items[0].source.component', 'items[0].message']
