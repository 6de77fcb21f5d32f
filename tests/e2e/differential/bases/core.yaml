ConfigMap:
  apiVersion: v1
  bases:
    plain: {data: {key: value, b.txt: text}, binaryData: {blob: YQ==}}
    frozen: {immutable: true, data: {key: value}}

Secret:
  apiVersion: v1
  selectable: [type]
  bases:
    plain: {data: {key: YQ==}, stringData: {other: text}}
    frozen: {immutable: true, data: {key: YQ==}}
    tls: {type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: YQ==}}
    registry: {type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
    basic: {type: kubernetes.io/basic-auth, stringData: {username: a}}
    ssh: {type: kubernetes.io/ssh-auth, data: {ssh-privatekey: YQ==}}
    token: {type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: a}}}

ServiceAccount:
  leniency: 1.5
  few rules: true
  apiVersion: v1
  bases:
    plain: {}
    full: {automountServiceAccountToken: false, secrets: [{name: a}], imagePullSecrets: [{name: b}]}

Namespace:
  few rules: true
  apiVersion: v1
  selectable: [status.phase]
  subresources:
    finalize: [{spec.finalizers: []}, {spec.finalizers: [kubernetes, example.com/hold]}]
  bases:
    plain: {}
    guarded: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.30}}, spec: {finalizers: [example.com/hold]}}

Node:
  few rules: true
  apiVersion: v1
  selectable: [spec.unschedulable]
  bases:
    plain: {}
    full:
      metadata: {labels: {node-role.kubernetes.io/worker: ""}}
      spec: {podCIDR: 192.0.2.0/24, podCIDRs: [192.0.2.0/24], providerID: a, unschedulable: true, taints: [{key: a, value: b, effect: NoSchedule}]}
      status:
        capacity: {cpu: "4", memory: 8Gi, pods: "110"}
        addresses: [{type: InternalIP, address: 192.0.2.1}]
        conditions: [{type: Ready, status: "True"}]

Binding:
  apiVersion: v1
  stores: nothing
  namespace: {holds: {pods: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: main, image: nginx}]}}}}
  bases:
    plain: {metadata: {name: web}, target: {kind: Node, name: node-1}}

Event:
  few rules: true
  apiVersion: v1
  selectable: [involvedObject.kind, involvedObject.name, involvedObject.uid, reason, source, type, reportingComponent]
  bases:
    old: {involvedObject: &pod {kind: Pod, name: web, namespace: $ns}, reason: Started, message: text, type: Normal, count: 2, source: {component: a}, firstTimestamp: "2020-01-02T03:04:05Z"}
    new: {involvedObject: *pod, reason: Started, action: Start, type: Normal, eventTime: &moment "2020-01-02T03:04:05.000006Z", reportingComponent: example.com/a, reportingInstance: a}

Event.events:
  apiVersion: events.k8s.io/v1
  selectable: [regarding.kind, regarding.name, reason, type, reportingController]
  bases:
    plain: &event {regarding: *pod, reason: Started, action: Start, note: text, type: Normal, eventTime: *moment, reportingController: example.com/a, reportingInstance: a}
    series: {<<: *event, series: {count: 2, lastObservedTime: *moment}}

LimitRange:
  apiVersion: v1
  namespace: &apart {labels: {apart: "true"}}  # Caches go on applying these after they are deleted.
  bases:
    container: {spec: {limits: [{type: Container, min: {cpu: 100m}, max: {cpu: "2", memory: 1Gi}, default: {cpu: "1"}, defaultRequest: {cpu: 500m}, maxLimitRequestRatio: {cpu: "4"}}]}}
    others: {spec: {limits: [{type: Pod, max: {memory: 1Gi}}, {type: PersistentVolumeClaim, min: {storage: 1Gi}}]}}

ResourceQuota:
  apiVersion: v1
  namespace: *apart
  bases:
    plain: {spec: {hard: {pods: "10", requests.cpu: "4", limits.memory: 8Gi, count/jobs.batch: "2"}}}
    scoped: {spec: {hard: {pods: "10"}, scopes: [NotTerminating], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}}

Lease:
  few rules: true
  apiVersion: coordination.k8s.io/v1
  bases:
    held: {spec: {holderIdentity: a, leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: *moment}}

PriorityClass:
  apiVersion: scheduling.k8s.io/v1
  bases:
    plain: {value: 1000, description: text}
    patient: {value: -5, preemptionPolicy: Never}

RuntimeClass:
  apiVersion: node.k8s.io/v1
  bases:
    plain: {handler: runc}
    full: {handler: kata, overhead: {podFixed: {cpu: 100m}}, scheduling: {nodeSelector: {a: b}, tolerations: [{key: a, operator: Exists}]}}
