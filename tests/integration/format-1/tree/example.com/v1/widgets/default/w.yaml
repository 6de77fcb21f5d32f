apiVersion: example.com/v1
kind: Widget
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  generation: 1
  managedFields:
  - apiVersion: example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        ".": {}
        f:ratio: {}
        f:size: {}
        f:tags: {}
    manager: kubeling
    operation: Apply
    time: "2026-01-01T00:00:00Z"
  name: w
  namespace: default
  resourceVersion: "188"
  uid: 8fa36b05-3c74-4e26-a2a7-08acdbb8389e
spec:
  ratio: 0.5
  size: 1
  tags:
  - "on"
  - null
  - true
