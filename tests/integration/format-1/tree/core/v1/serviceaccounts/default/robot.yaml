apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  name: robot
  namespace: default
  resourceVersion: "190"
  uid: a3ebb2e2-9873-4d84-8cf3-56e630e664cc
