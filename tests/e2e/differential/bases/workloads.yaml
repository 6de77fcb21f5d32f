# An entry: `apiVersion`; valid `bases` by name; `selectable` fields; for `subresources`, valid
# writes to start from; `headers` for every request; the `namespace` that it needs; `few rules`,
# if it takes more suspect values to be refused often enough; and `stores`, which kinds.py explains.

.parts:
  - &main {name: main, image: "nginx:1.27"}
  - &labels {labels: {app: web}}
  - &selector {matchLabels: {app: web}}
  - &plain {containers: [*main], volumes: [{name: data, emptyDir: {}}]}
  - &serving
    containers:
      - <<: *main
        ports: [{name: http, containerPort: 80}, {containerPort: 53, protocol: UDP}]
        env: [{name: A, value: a}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}
        livenessProbe: {httpGet: {path: /, port: http}}
        readinessProbe: {tcpSocket: {port: 80}}
        startupProbe: {grpc: {port: 9000}}
        lifecycle: {preStop: {sleep: {seconds: 5}}}
    initContainers: [{name: init, image: busybox}, {name: proxy, image: envoy, restartPolicy: Always}]
  - &mounting
    serviceAccountName: web
    containers:
      - <<: *main
        volumeMounts: [{name: data, mountPath: /srv}, {name: keys, mountPath: /keys, readOnly: true}]
        volumeDevices: [{name: disk, devicePath: /dev/disk}]
    volumes:
      - {name: data, configMap: {name: settings, items: [{key: a, path: a}]}}
      - {name: keys, secret: {secretName: keys}}
      - {name: disk, persistentVolumeClaim: {claimName: disk}}
      - {name: host, hostPath: {path: /var/log}}
      - name: all
        projected:
          sources:
            - serviceAccountToken: {path: token}
            - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
  - &placed
    containers: [*main]
    nodeSelector: {disk: fast}
    tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a]}]
              matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 10, podAffinityTerm: {topologyKey: zone, labelSelector: *selector}}
  - &secured
    securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
    containers:
      - <<: *main
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  - &template {metadata: *labels, spec: *plain}
  - &once {spec: {restartPolicy: Never, containers: [*main]}}
  - &replica-status [{status: {replicas: 2, readyReplicas: 1, availableReplicas: 1, observedGeneration: 1}}]

Pod:
  apiVersion: v1
  selectable: [spec.nodeName, spec.restartPolicy, spec.schedulerName, spec.serviceAccountName, spec.hostNetwork, status.phase, status.podIP, status.nominatedNodeName]
  subresources:
    status:
      - {}
      - status.phase: Running
        status.podIPs: [{ip: 192.0.2.1}]
        status.conditions: [{type: Ready, status: "True"}]
        status.containerStatuses: [{name: main, image: nginx, imageID: a, ready: true, restartCount: 2, state: {running: {}}}]
      - status.phase: Failed
        status.containerStatuses: [{name: main, image: nginx, imageID: a, ready: false, restartCount: 0, state: {terminated: {exitCode: 1}}}]
    ephemeralcontainers: [{spec.ephemeralContainers: [{name: debug, image: busybox}]}]
    resize:
      - {spec.containers.0.resources: {requests: {cpu: 200m, memory: 64Mi}, limits: {memory: 256Mi}}}
      - {spec.containers.0.resources: {limits: {cpu: "2", memory: 1Gi}}}
  bases:
    plain: {metadata: *labels, spec: *plain}
    serving: {spec: *serving}
    mounting: {spec: *mounting}
    placed: {metadata: *labels, spec: *placed}
    secured: {spec: *secured}
    gated: {spec: {<<: *placed, schedulingGates: [{name: example.com/wait}]}}
    bound: {spec: {nodeName: node-1, activeDeadlineSeconds: 100, containers: [{<<: *main, resources: {limits: {cpu: "1", memory: 1Gi}}}]}}
    host: {spec: {hostNetwork: true, hostPID: true, dnsPolicy: None, dnsConfig: {nameservers: [192.0.2.1]}, containers: [{<<: *main, ports: [{containerPort: 80}], securityContext: {privileged: true}}]}}
    windows: {spec: {os: {name: windows}, containers: [*main], securityContext: {windowsOptions: {runAsUserName: user}}}}
    claiming:
      spec:
        hostUsers: false
        resources: {limits: {cpu: "2", memory: 1Gi}}
        resourceClaims: [{name: gpu, resourceClaimName: gpu}]
        containers: [{<<: *main, resources: {claims: [{name: gpu}], limits: {example.com/gpu: "1", hugepages-2Mi: 4Mi, cpu: "1"}}}]

Pod.guarded:
  apiVersion: v1
  namespace: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/warn: restricted}}
  bases:
    plain: {spec: *plain}
    secured: {spec: *secured}

Pod.limited:
  apiVersion: v1
  namespace:
    holds:
      limitranges:
        apiVersion: v1
        kind: LimitRange
        metadata: {name: limits}
        spec:
          limits:
            - {type: Container, min: {cpu: 100m}, max: {cpu: "1"}, default: {cpu: 500m, memory: 128Mi}, maxLimitRequestRatio: {cpu: "5"}}
            - {type: Pod, max: {memory: 1Gi}}
  bases:
    plain: {spec: {containers: [*main]}}
    sized: {spec: {initContainers: [{name: init, image: busybox}], containers: [{<<: *main, resources: {requests: {cpu: 200m, memory: 64Mi}, limits: {cpu: "1", memory: 512Mi}}}]}}

PodTemplate:
  apiVersion: v1
  bases:
    plain: {template: *template}
    serving: {template: {spec: *serving}}
    mounting: {template: {spec: *mounting}}

ReplicationController:
  apiVersion: v1
  selectable: [status.replicas]
  subresources: {status: *replica-status}
  bases:
    plain: {spec: {template: *template}}
    selecting: {spec: {replicas: 2, minReadySeconds: 1, selector: {app: web}, template: *template}}

Deployment:
  apiVersion: apps/v1
  subresources: {status: *replica-status}
  bases:
    plain: {spec: {selector: *selector, template: *template}}
    rolling:
      spec:
        replicas: 3
        minReadySeconds: 5
        progressDeadlineSeconds: 60
        strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
        selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
        template: *template
    serving: {spec: {strategy: {type: Recreate}, selector: *selector, template: {metadata: *labels, spec: *serving}}}

ReplicaSet:
  apiVersion: apps/v1
  selectable: [status.replicas]
  subresources: {status: *replica-status}
  bases:
    plain: {spec: {replicas: 2, minReadySeconds: 1, selector: *selector, template: *template}}
    placed: {spec: {selector: *selector, template: {metadata: *labels, spec: *placed}}}

StatefulSet:
  apiVersion: apps/v1
  subresources: {status: *replica-status}
  bases:
    plain: {spec: {selector: *selector, template: *template}}
    claiming:
      spec:
        serviceName: web
        replicas: 2
        ordinals: {start: 1}
        podManagementPolicy: Parallel
        updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
        persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
        selector: *selector
        template: {metadata: *labels, spec: {containers: [{<<: *main, volumeMounts: [{name: data, mountPath: /srv}]}]}}
        volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
    manual: {spec: {updateStrategy: {type: OnDelete}, selector: *selector, template: *template}}

DaemonSet:
  apiVersion: apps/v1
  bases:
    secured: {spec: {selector: *selector, template: {metadata: *labels, spec: *secured}}}
    surging: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}, revisionHistoryLimit: 1, selector: *selector, template: *template}}
    manual: {spec: {updateStrategy: {type: OnDelete}, minReadySeconds: 1, selector: *selector, template: *template}}

ControllerRevision:
  apiVersion: apps/v1
  bases:
    plain: {revision: 1, data: {spec: {a: 1}}}

Job:
  apiVersion: batch/v1
  selectable: [status.successful]
  subresources:
    status:
      - {}
      - {status: {active: 1, ready: 1, startTime: "2020-01-01T00:00:00Z"}}
      - status:
          succeeded: 1
          startTime: "2020-01-01T00:00:00Z"
          completionTime: "2020-01-01T00:05:00Z"
          conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
      - {status: {failed: 1, startTime: "2020-01-01T00:00:00Z", conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]}}
  bases:
    plain: {spec: {template: *once}}
    suspended: {spec: {suspend: true, parallelism: 2, activeDeadlineSeconds: 60, ttlSecondsAfterFinished: 5, template: {spec: {restartPolicy: OnFailure, containers: [*main]}}}}
    manual: {spec: {manualSelector: true, selector: *selector, template: {<<: *once, metadata: *labels}}}
    indexed:
      spec: &indexed
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        maxFailedIndexes: 2
        successPolicy: {rules: [{succeededIndexes: 0-2, succeededCount: 1}]}
        podFailurePolicy:
          rules:
            - {action: FailIndex, onExitCodes: {containerName: main, operator: In, values: [1, 2]}}
            - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
        template: *once

CronJob:
  apiVersion: batch/v1
  bases:
    plain: {spec: {schedule: "0 * * * *", jobTemplate: {spec: {template: *once}}}}
    zoned: {spec: {schedule: "@daily", timeZone: Europe/Paris, concurrencyPolicy: Forbid, startingDeadlineSeconds: 10, failedJobsHistoryLimit: 2, jobTemplate: {spec: {template: *once}}}}
    indexed: {spec: {schedule: "0 * * * *", jobTemplate: {metadata: *labels, spec: *indexed}}}

HorizontalPodAutoscaler:
  apiVersion: autoscaling/v2
  bases:
    plain: {spec: &scaled {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}}
    resources:
      spec:
        <<: *scaled
        minReplicas: 2
        metrics:
          - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
          - {type: ContainerResource, containerResource: {name: memory, container: main, target: {type: AverageValue, averageValue: 1Gi}}}
        behavior: {scaleDown: {stabilizationWindowSeconds: 60, policies: [{type: Percent, value: 10, periodSeconds: 60}]}}
    custom:
      spec:
        <<: *scaled
        metrics:
          - {type: Pods, pods: {metric: {name: rate}, target: {type: AverageValue, averageValue: "10"}}}
          - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 1k}}}
          - {type: External, external: {metric: {name: queue, selector: *selector}, target: {type: Value, value: "30"}}}

HorizontalPodAutoscaler.v1:
  apiVersion: autoscaling/v1
  bases:
    plain: {spec: *scaled}
    cpu: {spec: {<<: *scaled, minReplicas: 2, targetCPUUtilizationPercentage: 60}}

PodDisruptionBudget:
  leniency: 1.4
  apiVersion: policy/v1
  bases:
    least: {spec: {minAvailable: 1, selector: *selector}}
    most: {spec: {maxUnavailable: 25%, selector: {}, unhealthyPodEvictionPolicy: AlwaysAllow}}
