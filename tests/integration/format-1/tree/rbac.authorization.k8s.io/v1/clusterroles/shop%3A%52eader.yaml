apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:rules: {}
    manager: kubeling
    operation: Update
    time: "2026-01-01T00:00:00Z"
  name: shop:Reader
  resourceVersion: "193"
  uid: bf265c0b-b438-4ffb-95b5-4e1a47f8e397
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
