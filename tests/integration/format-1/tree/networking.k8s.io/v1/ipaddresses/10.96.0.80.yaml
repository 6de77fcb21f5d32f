apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels:
    ipaddress.kubernetes.io/ip-family: IPv4
    ipaddress.kubernetes.io/managed-by: ipallocator.k8s.io
  managedFields:
  - apiVersion: networking.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          ".": {}
          f:ipaddress.kubernetes.io/ip-family: {}
          f:ipaddress.kubernetes.io/managed-by: {}
      f:spec:
        f:parentRef:
          ".": {}
          f:name: {}
          f:namespace: {}
          f:resource: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-01-01T00:00:00Z"
  name: 10.96.0.80
  resourceVersion: "192"
  uid: fb7a2efd-4697-4f53-9d43-81a8e8dc2b80
spec:
  parentRef:
    name: web
    namespace: default
    resource: services
