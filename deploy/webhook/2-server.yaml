apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeling-webhook
  namespace: kubeling-system
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: kubeling-webhook}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kubeling-webhook}
    spec:
      serviceAccountName: kubeling-webhook
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: kubeling-webhook}
      containers:
        - name: webhook
          image: kubeling
          imagePullPolicy: IfNotPresent
          args: [webhook]
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 2
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            timeoutSeconds: 5
          lifecycle:
            # API servers must see the pod leave the Service before it stops listening.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        # In memory, because a key passes through a file on its way into the TLS library.
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: kubeling-webhook
  namespace: kubeling-system
spec:
  selector: {app.kubernetes.io/name: kubeling-webhook}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kubeling-webhook
  namespace: kubeling-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: kubeling-webhook}
