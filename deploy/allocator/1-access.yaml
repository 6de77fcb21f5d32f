apiVersion: v1
kind: Namespace
metadata:
  name: kubeling-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeling-allocator
  namespace: kubeling-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeling-allocator
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch, patch]
  # The second group is where newer OpenShift releases keep the record.
  - apiGroups: [security.openshift.io, security.internal.openshift.io]
    resources: [rangeallocations]
    resourceNames: [scc-uid]
    verbs: [get, update]
  # RBAC cannot limit a plain create by name.
  - apiGroups: [security.openshift.io, security.internal.openshift.io]
    resources: [rangeallocations]
    verbs: [create]
  # Only to apply this one definition. Drop the rule where the type is served already.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [rangeallocations.security.openshift.io]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeling-allocator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubeling-allocator}
subjects:
  - {kind: ServiceAccount, name: kubeling-allocator, namespace: kubeling-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeling-allocator-lease
  namespace: kube-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kubeling-allocator]
    verbs: [get, update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeling-allocator-lease
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubeling-allocator-lease}
subjects:
  - {kind: ServiceAccount, name: kubeling-allocator, namespace: kubeling-system}
---
# Events about a namespace, as about any cluster-scoped object, are kept in `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeling-allocator-events
  namespace: default
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeling-allocator-events
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubeling-allocator-events}
subjects:
  - {kind: ServiceAccount, name: kubeling-allocator, namespace: kubeling-system}
