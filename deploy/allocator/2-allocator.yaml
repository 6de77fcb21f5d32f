apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeling-allocator
  namespace: kubeling-system
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: kubeling-allocator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kubeling-allocator}
    spec:
      serviceAccountName: kubeling-allocator
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: kubeling-allocator}
      containers:
        - name: allocator
          image: kubeling
          imagePullPolicy: IfNotPresent
          # An empty host is every address of the pod.
          args: [allocate, --host=, --port=8080]
          ports:
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {port: metrics, path: /readyz}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {port: metrics, path: /healthz}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 20m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
