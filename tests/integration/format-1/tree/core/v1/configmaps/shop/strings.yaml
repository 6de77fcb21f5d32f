apiVersion: v1
kind: ConfigMap
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        ".": {}
        f:big: {}
        f:lines: {}
        f:mode: {}
        f:on: {}
        f:text: {}
    manager: kubeling
    operation: Update
    time: "2026-01-01T00:00:00Z"
  name: strings
  namespace: shop
  resourceVersion: "189"
  uid: 3c2affe3-74d4-4926-a242-7cff6994cfb2
data:
  big: "1e3"
  lines: |
    one
    two
  mode: "0644"
  "on": "on"
  text: "café: #1"
