apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels:
    kubernetes.io/metadata.name: shop
  name: shop
  resourceVersion: "184"
  uid: d9eb237b-70fd-4c73-aadb-fd0c8a312571
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
