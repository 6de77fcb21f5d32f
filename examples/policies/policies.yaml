# kubeling check --diff examples/policies
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterOverridePolicy
metadata:
  name: team-label
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
  overrideRules:
    - overriders:
        template:
          type: labels
          operation: add
          path: team
          valueRef:
            from: k8s
            path: metadata.labels.team
            k8s: {apiVersion: v1, kind: Namespace, name: "{{metadata.namespace}}"}
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: OverridePolicy
metadata:
  name: oversell
  namespace: shop
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
  overrideRules:
    - overriders:
        template:
          type: resourcesOversell
          operation: replace
          resourcesOversell: {cpuFactor: "0.25"}
---
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterValidatePolicy
metadata:
  name: memory-cap
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
  validateRules:
    - targetOperations: [CREATE, UPDATE]
      template:
        type: condition
        condition:
          cond: Lte
          affectMode: allow
          dataRef: {from: current, path: "spec.template.spec.containers[0].resources.limits.memory"}
          value: {string: 2Gi}
          message: set a memory limit of at most 2Gi
