# What both clusters hold, and then the cases: an object to create, and text in what comes of it.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop, labels: {role: settings}}
data: {team: blue, replicas: "3"}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: parent, namespace: shop, labels: {tier: front}}
spec:
  replicas: 0
  selector: {matchLabels: {app: parent}}
  template:
    metadata: {labels: {app: parent}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: OverridePolicy
metadata: {name: team, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: v1, kind: ConfigMap}]
  overrideRules:
    - targetOperations: [CREATE]
      overriders:
        template:
          type: labels
          operation: add
          path: team
          valueRef: {from: k8s, path: data.team, k8s: {apiVersion: v1, kind: ConfigMap, name: settings}}
    - targetOperations: [UPDATE]
      overriders:
        template:
          type: annotations
          operation: add
          path: was-locked
          valueRef: {from: old, path: metadata.labels.locked}
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: pods}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Pod}]
  overrideRules:
    - targetOperations: [CREATE]
      overriders:
        template:
          type: labels
          operation: add
          path: tier
          valueRef: {from: owner, path: metadata.labels.tier}
        plaintext:
          - {op: add, path: /spec/containers/-, value: {name: sidecar, image: "sidecar:1"}}
    - targetOperations: [CREATE]
      overriders:
        template:
          type: resourcesOversell
          operation: replace
          resourcesOversell: {cpuFactor: "0.25"}
        origin:
          - {type: nodeSelector, operation: add, nodeSelector: {disk: ssd}}
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: secrets}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Secret, name: by-cue}, {apiVersion: v1, kind: Namespace, name: by-cue}]
  overrideRules:
    - targetOperations: [CREATE]
      overriders:
        cue: |
          object: _ @tag(object)
          patches: [{op: "add", path: "/metadata/annotations/kind", value: "a \(object.kind)"}]
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: broken}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Secret, name: unlucky}]
  overrideRules:
    - targetOperations: [CREATE]
      overriders:
        plaintext: [{op: add, path: /metadata/name/below, value: x}]
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterValidatePolicy
metadata: {name: limits}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: ConfigMap, name: locked}]
  validateRules:
    - targetOperations: [CREATE]
      template:
        type: condition
        condition:
          cond: Gt
          message: too many replicas
          dataRef: {from: current, path: spec.replicas}
          valueRef:
            from: k8s
            path: data.replicas
            k8s: {apiVersion: v1, kind: ConfigMap, labelSelector: {matchLabels: {role: settings}}}
    - targetOperations: [DELETE]
      template:
        type: condition
        condition:
          cond: Exist
          message: it is locked
          dataRef: {from: current, path: metadata.labels.locked}
---
case: a reference by name
shows: ["'team': 'blue'"]
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}
---
case: another namespace
shows: ["'labels': None"]
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}}
---
case: an owner, an origin and defaults for what was added
shows: ["'tier': 'front'", "'cpu': '500m'", "'disk': 'ssd'", "IfNotPresent"]
object:
  apiVersion: v1
  kind: Pod
  metadata:
    name: a
    namespace: shop
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: parent, uid: any}]
  spec:
    containers: [{name: app, image: app, resources: {limits: {cpu: "2"}}}]
---
case: CUE
shows: [a Secret]
object: {apiVersion: v1, kind: Secret, metadata: {name: by-cue, namespace: shop}}
---
case: a cluster-scoped object
shows: [a Namespace]
object: {apiVersion: v1, kind: Namespace, metadata: {name: by-cue}}
---
case: an exempt namespace
shows: ["'annotations': None"]
object: {apiVersion: v1, kind: Secret, metadata: {name: by-cue, namespace: kube-system}}
---
case: an error
shows: ["500", broken]
object: {apiVersion: v1, kind: Secret, metadata: {name: unlucky, namespace: shop}}
---
case: a refusal by a label search
shows: ["403", too many replicas]
object:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a, namespace: shop}
  spec:
    replicas: 4
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: app, image: app}]}
---
case: a policy gets its default
shows: ["'affectMode': 'reject'"]
object:
  apiVersion: policy.kcloudlabs.io/v1alpha1
  kind: ClusterValidatePolicy
  metadata: {name: a}
  spec:
    validateRules:
      - template: {type: condition, condition: {cond: Exist, dataRef: {from: current, path: a}}}
---
case: an invalid policy
shows: [refused, "Secret"]
object:
  apiVersion: policy.kcloudlabs.io/v1alpha1
  kind: OverridePolicy
  metadata: {name: a, namespace: shop}
  spec:
    overrideRules:
      - overriders:
          template:
            type: labels
            operation: add
            path: a
            valueRef: {from: k8s, path: data.a, k8s: {apiVersion: v1, kind: Secret, name: a}}
