apiVersion: v1
kind: Namespace
metadata:
  name: kubeling-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeling-webhook
  namespace: kubeling-system
---
# The one Secret that holds the certificates.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeling-webhook
  namespace: kubeling-system
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [kubeling-webhook-cert]
    verbs: [get, list, watch, update]
  # RBAC cannot limit a create by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeling-webhook
  namespace: kubeling-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubeling-webhook}
subjects:
  - {kind: ServiceAccount, name: kubeling-webhook, namespace: kubeling-system}
---
# The policies, and the two configurations that get the CA.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeling-webhook
rules:
  - apiGroups: [policy.kcloudlabs.io]
    resources: [overridepolicies, clusteroverridepolicies, clustervalidatepolicies]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [kubeling-webhook]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeling-webhook
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeling-webhook}
subjects:
  - {kind: ServiceAccount, name: kubeling-webhook, namespace: kubeling-system}
---
# What `owner` and `k8s` references may read. Fit it to your policies; without any, drop it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeling-webhook-references
rules:
  - apiGroups: [""]
    resources: [configmaps, namespaces, pods, replicationcontrollers, services]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeling-webhook-references
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeling-webhook-references}
subjects:
  - {kind: ServiceAccount, name: kubeling-webhook, namespace: kubeling-system}
