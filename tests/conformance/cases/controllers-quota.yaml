- name: counts
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: GET /api/v1/namespaces/$ns/configmaps/kube-root-ca.crt
      until: {code: 200}
      only: []
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: q}
        spec: {hard: {configmaps: '2', count/configmaps: '2', secrets: '0', resourcequotas: '1', count/leases.coordination.k8s.io: '1', count/nothing.example.com: '1', count/events: '0', count/nodes: '0', example.com/thing: '1'}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {configmaps: '2', count/configmaps: '2', secrets: '0', resourcequotas: '1', count/leases.coordination.k8s.io: '1', count/nothing.example.com: '1', count/events: '0', count/nodes: '0', example.com/thing: '1'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: dry}}
      only: [message]
      query: {dryRun: All}
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: b}}
      only: [message, details]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: a}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: dry}}
      only: [message]
      query: {dryRun: All}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: Invalid}}
      only: [reason]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: {Content-Type: application/merge-patch+json}
      body: {data: {k: v}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: s}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: other}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/events
      body: {metadata: {name: e}, involvedObject: {namespace: $ns}}
      only: [message]
    - request: POST /apis/coordination.k8s.io/v1/namespaces/$ns/leases
      body: {metadata: {name: a}}
      only: [message]
    - request: POST /apis/coordination.k8s.io/v1/namespaces/$ns/leases
      body: {metadata: {name: b}}
      only: [message]
    - request: DELETE /api/v1/namespaces/$ns/configmaps/a
      only: []
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.used.configmaps: '1'}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: b}}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/resourcequotas/q
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {hard: {configmaps: '1', secrets: null}}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard.configmaps: '1'}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {metadata: {name: c}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: s}}
      only: [message]

- name: compute
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: q}
        spec: {hard: {pods: '3', count/pods: '4', cpu: '1', requests.memory: 1Gi, limits.cpu: '2'}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {pods: '3', count/pods: '4', cpu: '1', requests.memory: 1Gi, limits.cpu: '2'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: bare}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: half}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}], initContainers: [{name: a, image: i}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: a}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: 600m, memory: 512Mi}, limits: {cpu: '1'}}}]}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: b}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {limits: {cpu: 1500m, memory: 600M}}}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: b}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {limits: {cpu: 100m, memory: 1Mi}}}], initContainers: [{name: side, image: i, restartPolicy: Always, resources: {limits: {cpu: 50m, memory: 1Mi}}}, {name: init, image: i, resources: {limits: {cpu: 200m, memory: 1M}}}]}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: whole}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}], resources: {requests: {cpu: 10m, memory: 1Mi}}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: fourth}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {limits: {cpu: 1m, memory: '1'}}}]}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/pods/a/status
      headers: {Content-Type: application/merge-patch+json}
      body: {status: {phase: Succeeded}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.used.pods: '2'}
      only: [status]
    - request: DELETE /api/v1/namespaces/$ns/pods/b
      only: []
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.used.count/pods: '2'}
      only: [status]

- name: other-pod-resources
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: q}
        spec: {hard: {ephemeral-storage: 1Gi, limits.ephemeral-storage: 2Gi, hugepages-2Mi: 4Mi, requests.hugepages-2Mi: 4Mi, requests.example.com/gpu: '1', limits.example.com/gpu: '0'}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {ephemeral-storage: 1Gi, limits.ephemeral-storage: 2Gi, hugepages-2Mi: 4Mi, requests.hugepages-2Mi: 4Mi, requests.example.com/gpu: '1', limits.example.com/gpu: '0'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: bare}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: a}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {limits: {ephemeral-storage: 1Gi, hugepages-2Mi: 2Mi, example.com/gpu: '1', cpu: '1'}}}]}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: b}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {limits: {ephemeral-storage: 1Gi, hugepages-2Mi: 4Mi, example.com/gpu: '1', cpu: '1'}}}]}
      only: [message]

- name: resize
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: q}, spec: {hard: {requests.cpu: '1'}}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {requests.cpu: '1'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: a}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: 500m}}}]}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/pods/a/resize
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {containers: [{name: c, resources: {requests: {cpu: '2'}}}]}}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/pods/a/resize
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {containers: [{name: c, resources: {requests: {cpu: 800m}}}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]

- name: scopes
  steps:
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
      only: []
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: best}, spec: {hard: {pods: '1'}, scopes: [BestEffort]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/best
      until: {body.status.hard: {pods: '1'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: timed}, spec: {hard: {pods: '1'}, scopes: [Terminating, NotBestEffort]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/timed
      until: {body.status.hard: {pods: '1'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: critical}
        spec: {hard: {pods: '0'}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [system-node-critical]}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/critical
      until: {body.status.hard: {pods: '0'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: across}, spec: {hard: {pods: '0'}, scopes: [CrossNamespacePodAffinity]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/across
      until: {body.status.hard: {pods: '0'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: classless}
        spec: {hard: {pods: '9', count/secrets: '0'}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: DoesNotExist}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/classless
      until: {body.status.hard: {pods: '9', count/secrets: '0'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: classed}, spec: {hard: {pods: '9'}, scopes: [PriorityClass]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/classed
      until: {body.status.hard: {pods: '9'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: others}
        spec: {hard: {pods: '9'}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [system-cluster-critical]}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/others
      until: {body.status.hard: {pods: '9'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: a}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: b}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i}]}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: c}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}], activeDeadlineSeconds: 1000}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: d}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}], activeDeadlineSeconds: 1000}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: e}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}]}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/pods/e
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {activeDeadlineSeconds: 1000}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: f}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}], priorityClassName: system-node-critical}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: g}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}], priorityClassName: system-cluster-critical}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: h}
        spec: {serviceAccountName: default, automountServiceAccountToken: false, containers: [{name: c, image: i, resources: {requests: {cpu: '1'}}}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: k, namespaceSelector: {}}]}}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: s}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas
      only: ['items[*].metadata.name', 'items[*].status']

- name: services
  steps:
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: q}, spec: {hard: {services: '3', services.nodeports: '2', services.loadbalancers: '1'}}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {services: '3', services.nodeports: '2', services.loadbalancers: '1'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/services
      body:
        metadata: {name: a}
        spec: {ports: [{name: p0, port: 80}, {name: p1, port: 81}, {name: p2, port: 82}], type: NodePort}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/services
      body:
        metadata: {name: a}
        spec: {ports: [{name: p0, port: 80}, {name: p1, port: 81}], type: LoadBalancer, allocateLoadBalancerNodePorts: false}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/services
      body: {metadata: {name: b}, spec: {ports: [{name: p0, port: 80}], type: LoadBalancer}}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/services
      body: {metadata: {name: b}, spec: {ports: [{name: p0, port: 80}, {name: p1, port: 81}]}}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/services/b
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {type: NodePort}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /api/v1/namespaces/$ns/services
      body: {metadata: {name: c}, spec: {ports: [{name: p0, port: 80}], type: NodePort}}
      only: [message]
    - request: PATCH /api/v1/namespaces/$ns/services/b
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {type: ClusterIP}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.used: {services: '2', services.loadbalancers: '1', services.nodeports: '0'}}
      only: []

- name: storage
  steps:
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: q}
        spec: {hard: {persistentvolumeclaims: '3', requests.storage: 10Gi, gold.storageclass.storage.k8s.io/requests.storage: 2Gi, gold.storageclass.storage.k8s.io/persistentvolumeclaims: '1'}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {persistentvolumeclaims: '3', requests.storage: 10Gi, gold.storageclass.storage.k8s.io/requests.storage: 2Gi, gold.storageclass.storage.k8s.io/persistentvolumeclaims: '1'}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body:
        metadata: {name: fast}
        spec: {hard: {requests.storage: 1Gi}, scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [fast]}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/fast
      until: {body.status.hard: {requests.storage: 1Gi}}
      only: [status]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: a}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}, storageClassName: gold}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: a}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: gold}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: b}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: gold}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: b}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10G}}, storageClassName: ''}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: b}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: '', volumeAttributesClassName: fast}
      only: [message]
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body:
        metadata: {name: b}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1500m}}, storageClassName: ''}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/fast
      only: [status]
    - request: DELETE /api/v1/namespaces/$ns/persistentvolumeclaims/a
      only: []
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.used.persistentvolumeclaims: '1'}
      only: [status]

- name: devices
  steps:
    - request: POST /api/v1/namespaces/$ns/resourcequotas
      body: {metadata: {name: q}, spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: '4'}}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      until: {body.status.hard: {gpu.deviceclass.resource.k8s.io/devices: '4'}}
      only: [status]
    - request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims
      body:
        metadata: {name: a}
        spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu}}, {name: b, firstAvailable: [{name: x, deviceClassName: gpu, count: 2}, {name: y, deviceClassName: gpu}]}]}}
      only: [message]
    - request: GET /api/v1/namespaces/$ns/resourcequotas/q
      only: [status]
    - request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims
      body:
        metadata: {name: b}
        spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu, allocationMode: All}}]}}
      only: [message]
