apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-01-01T00:00:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:clusterIP: {}
        f:externalTrafficPolicy: {}
        f:internalTrafficPolicy: {}
        f:ports:
          ".": {}
          k:{"port":80,"protocol":"TCP"}:
            ".": {}
            f:nodePort: {}
            f:port: {}
            f:protocol: {}
            f:targetPort: {}
        f:sessionAffinity: {}
        f:type: {}
    manager: kubeling
    operation: Update
    time: "2026-01-01T00:00:00Z"
  name: web
  namespace: default
  resourceVersion: "191"
  uid: c36c5aa7-589e-4fdc-b36c-4eafdb62cc6b
spec:
  clusterIP: 10.96.0.80
  clusterIPs:
  - 10.96.0.80
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - nodePort: 30080
    port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: NodePort
status:
  loadBalancer: {}
