# Applied last: from here on, writes fail while no replica answers. The server fills in `caBundle`.
# Policies have webhooks of their own, so that no selector on the others can let one in unchecked.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: kubeling-webhook
webhooks:
  - name: mutate.policy.kcloudlabs.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {namespace: kubeling-system, name: kubeling-webhook, path: /mutate}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 3
    rules:
      - operations: [CREATE, UPDATE, DELETE]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*"]
      - operations: [CONNECT]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*/*"]
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, kubeling-system]
    matchConditions:
      - name: no-policies
        expression: request.resource.group != "policy.kcloudlabs.io"
  - name: mutate-policies.policy.kcloudlabs.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {namespace: kubeling-system, name: kubeling-webhook, path: /mutate}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 3
    rules:
      - operations: [CREATE, UPDATE, DELETE]
        apiGroups: [policy.kcloudlabs.io]
        apiVersions: ["*"]
        resources: [overridepolicies, clusteroverridepolicies, clustervalidatepolicies]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kubeling-webhook
webhooks:
  - name: validate.policy.kcloudlabs.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {namespace: kubeling-system, name: kubeling-webhook, path: /validate}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 3
    rules:
      - operations: [CREATE, UPDATE, DELETE]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*"]
      - operations: [CONNECT]
        apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*/*"]
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, kubeling-system]
    matchConditions:
      - name: no-policies
        expression: request.resource.group != "policy.kcloudlabs.io"
  - name: validate-policies.policy.kcloudlabs.io
    admissionReviewVersions: [v1]
    clientConfig:
      service: {namespace: kubeling-system, name: kubeling-webhook, path: /validate}
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 3
    rules:
      - operations: [CREATE, UPDATE, DELETE]
        apiGroups: [policy.kcloudlabs.io]
        apiVersions: ["*"]
        resources: [overridepolicies, clusteroverridepolicies, clustervalidatepolicies]
