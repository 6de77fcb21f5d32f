# Applied last: from here on, writes fail while no replica answers. The server fills in `caBundle`.
# The second webhook of each pair takes the policies in the namespaces that the first leaves out.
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
        resources: [overridepolicies]
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values: [kube-system, kubeling-system]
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
        resources: [overridepolicies]
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values: [kube-system, kubeling-system]
