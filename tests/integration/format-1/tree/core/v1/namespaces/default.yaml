apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels:
    kubernetes.io/metadata.name: default
    team: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          ".": {}
          f:kubernetes.io/metadata.name: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-01-01T00:00:00Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:team: {}
    manager: kubeling
    operation: Update
    time: "2026-01-01T00:00:00Z"
  name: default
  resourceVersion: "194"
  uid: d4894fd7-9d49-4008-80a0-036b8d4cda7d
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
