apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels:
    kube-aggregator.kubernetes.io/automanaged: "true"
  managedFields:
  - apiVersion: apiregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          ".": {}
          f:kube-aggregator.kubernetes.io/automanaged: {}
      f:spec:
        f:group: {}
        f:groupPriorityMinimum: {}
        f:version: {}
        f:versionPriority: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-01-01T00:00:00Z"
  name: v1.example.com
  resourceVersion: "187"
  uid: c5b14cc1-2da5-495c-b78a-b8d0e8a732c7
spec:
  group: example.com
  groupPriorityMinimum: 1000
  version: v1
  versionPriority: 100
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Local APIServices are always available
    reason: Local
    status: "True"
    type: Available
