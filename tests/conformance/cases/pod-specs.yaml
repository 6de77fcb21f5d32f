- name: containers
  steps:
    - &try
      request: POST /api/v1/namespaces/$ns/pods
      query: {dryRun: All}
      body:
        metadata: &a {name: a}
        spec:
          containers:
            - {name: A, image: ' x', imagePullPolicy: Often, terminationMessagePolicy: Tail, restartPolicy: Never}
            - {name: '', restartPolicyRules: [{action: Bad}]}
            - name: b
              image: x
              ports:
                - {containerPort: 0, name: -A-}
                - {containerPort: 70000, hostPort: -1, protocol: tcp, name: web}
                - {containerPort: 80, hostPort: 80, name: web, hostIP: nonsense}
                - {containerPort: 81, hostPort: 80, hostIP: nonsense}
              resizePolicy: [{resourceName: cpu}, {resourceName: cpu, restartPolicy: RestartContainer}, {resourceName: disk, restartPolicy: Maybe}, {}]
          initContainers:
            - {name: b, image: x, restartPolicy: Never, lifecycle: {}, livenessProbe: {}, readinessProbe: {}, startupProbe: {}}
            - {name: c, image: x, restartPolicy: Always, livenessProbe: {}, ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1}]}
            - {name: d, image: x, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
            - {name: e, image: x, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}
          restartPolicy: Never
    - <<: *try
      body:
        metadata: *a
        spec:
          volumes: [{name: v}]
          containers: &app [{name: app, image: 'app:1'}]
          ephemeralContainers:
            - name: app
              image: 'x '
              targetContainerName: nobody
              ports: [{containerPort: 1}]
              resources: {limits: {cpu: 1}}
              resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
              restartPolicy: Always
              restartPolicyRules: [{action: Restart}]
              lifecycle: {}
              livenessProbe: {}
              readinessProbe: {}
              startupProbe: {}
              volumeMounts: [{name: v, mountPath: /v, subPath: a, subPathExpr: b}]
            - {name: other, image: x, targetContainerName: other}
    - {<<: *try, body: {metadata: *a, spec: {}}}

- name: pull-policies
  steps:
    - <<: *try
      only: ['spec.containers[*].imagePullPolicy']
      body:
        metadata: *a
        spec:
          containers:
            - {name: a, image: app}
            - {name: b, image: 'app:latest'}
            - {name: c, image: 'host:5000/app'}
            - {name: d, image: App}
            - {name: e, image: Host/app}
            - {name: f, image: 'app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
            - {name: g, image: 'app:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}
            - {name: h, image: 'app:latest@sha256:01'}
            - {name: i, image: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}
            - {name: j, image: a__b/c--d.e}
            - {name: k, image: a___b}
            - {name: l, image: '[::1]:5000/app'}
            - {name: m, image: 'app:'}
            - {name: 'n', image: $(IMAGE)}
            - {name: o, image: a_b.c/app}
            - {name: p, image: 'app:1:latest'}

- name: environment
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          containers:
            - name: app
              image: x
              env:
                - {name: ''}
                - {name: a=b}
                - {name: é}
                - {name: 1 ok!, valueFrom: {}}
                - {name: a, value: x, valueFrom: {configMapKeyRef: {key: ''}}}
                - {name: a, valueFrom: {secretKeyRef: {name: A, key: ..a/}, fieldRef: {fieldPath: ''}}}
                - {name: a, valueFrom: {fileKeyRef: {volumeName: v, path: p, key: k}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: "metadata.labels['A/b']"}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['A/b']"}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['A b']"}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: "metadata.name['a']"}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: spec.host}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: status.phase}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: spec.schedulerName}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: spec.hostname}}}
                - {name: a, valueFrom: {fieldRef: {fieldPath: metadata.name, apiVersion: v2}}}
                - {name: a, valueFrom: {resourceFieldRef: {resource: ''}}}
                - {name: a, valueFrom: {resourceFieldRef: {resource: limits.gpu, divisor: 3}}}
                - {name: a, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}
                - {name: a, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1m}}}
                - {name: a, valueFrom: {resourceFieldRef: {resource: limits.ephemeral-storage, divisor: 2}}}
                - {name: a, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 2}}}
              envFrom:
                - {prefix: '='}
                - {configMapRef: {}, secretRef: {name: A}}
                - {configMapRef: {name: a-}}

- name: mounts
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          volumes:
            - {name: v}
            - {name: claim, persistentVolumeClaim: {claimName: c}}
            - {name: broken, hostPath: {}}
            - {name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}
          containers:
            - name: app
              image: x
              volumeMounts:
                - {}
                - {name: broken, mountPath: /a, subPath: /x/.., subPathExpr: ../y}
                - {name: v, mountPath: /a, mountPropagation: Bidirectional, recursiveReadOnly: Enabled}
                - {name: claim, mountPath: /dev/a, mountPropagation: Up, recursiveReadOnly: Always}
              volumeDevices:
                - {}
                - {name: claim, devicePath: /dev/a}
                - {name: claim, devicePath: /dev/a}
                - {name: v, devicePath: /dev/../b}

- name: probes
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          containers:
            - name: a
              image: x
              lifecycle: {postStart: {}, preStop: {sleep: {seconds: 31}}}
              livenessProbe: {exec: {}, httpGet: {port: 1}, grpc: {port: 1}, successThreshold: 2, terminationGracePeriodSeconds: 0}
              readinessProbe:
                httpGet: {port: Web, scheme: FTP, httpHeaders: [{name: a b, value: c}]}
                terminationGracePeriodSeconds: 5
                successThreshold: -1
                initialDelaySeconds: -1
                timeoutSeconds: -1
                periodSeconds: -1
                failureThreshold: -1
              startupProbe: {tcpSocket: {port: 0}, successThreshold: 3}
            - name: b
              image: x
              lifecycle: {postStart: {sleep: {seconds: -1}}, preStop: {tcpSocket: {port: '80'}, sleep: {seconds: 0}}}
              livenessProbe: {grpc: {port: 0}}

- name: resources
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          resourceClaims:
            - {name: gpu, resourceClaimName: A, resourceClaimTemplateName: b}
            - {name: gpu}
            - {name: B, resourceClaimTemplateName: ''}
            - {resourceClaimName: c}
          containers:
            - name: a
              image: x
              resources:
                limits: {cpu: -1, memory: 1Gi, gpu: 1, pods: 0.5, example.com/gpu: 1.5, requests.example.com/a: 1, a b: 1}
                requests: {memory: 2Gi, example.com/gpu: 1, example.com/fpga: 1, kubernetes.io/x: 0.5}
                claims: [{name: ''}, {name: gpu, request: A}, {name: gpu, request: A}, {name: gpu}, {name: gpu}, {name: other}]
            - {name: b, image: x, resources: {limits: {hugepages-2Mi: 3Mi, hugepages-x: 1}}}
    - {<<: *try, body: {metadata: *a, spec: {containers: [{name: a, image: x, resources: {claims: [{name: c}]}}]}}}
    - <<: *try
      body:
        metadata: *a
        spec:
          resources: {limits: {cpu: 1, hugepages-2Mi: 2Mi}, requests: {cpu: 500m, memory: 1Mi}, claims: [{name: c}]}
          containers: [{name: a, image: x, resources: {limits: {cpu: 2, memory: 1Gi, hugepages-2Mi: 4Mi}}}]
    - {<<: *try, message: not compared, body: {metadata: *a, spec: {containers: *app, resources: {limits: {ephemeral-storage: 1}}}}}
    - {<<: *try, body: {metadata: *a, spec: {containers: *app, resources: {}, os: {name: windows}}}}
    - &sized
      <<: *try
      only: [spec.resources, status]
      body:
        metadata: *a
        spec:
          resources: {limits: {cpu: 4, memory: 4Gi}}
          initContainers:
            - {name: i, image: x, restartPolicy: Always, resources: {requests: {cpu: 500m}}}
            - {name: j, image: x, resources: {requests: {cpu: 2}}}
          containers: [{name: a, image: x, resources: {limits: {cpu: 1, hugepages-2Mi: 4Mi}}}]
    - {<<: *sized, body: {metadata: *a, spec: {containers: *app, resources: {limits: {cpu: 1, memory: 1Gi}}}}}
    - {<<: *sized, body: {metadata: *a, spec: {containers: [{name: a, image: x, resources: {limits: {cpu: 1, memory: 1Gi}}}]}}}
    - {<<: *sized, body: {metadata: *a, spec: {resources: {}, containers: [{name: a, image: x, resources: {limits: {cpu: 1, memory: 1Gi}}}]}}}
    - {<<: *sized, body: {metadata: *a, spec: {containers: [{name: a, image: x, resources: {limits: {cpu: 0, ephemeral-storage: 1}}}]}}}

- name: security
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          hostPID: true
          hostIPC: true
          hostNetwork: true
          shareProcessNamespace: true
          securityContext:
            fsGroup: -1
            runAsUser: 2147483648
            runAsGroup: -1
            supplementalGroups: [1, -1]
            supplementalGroupsPolicy: Some
            fsGroupChangePolicy: Never
            seLinuxChangePolicy: MountOption
            seccompProfile: {type: RuntimeDefault, localhostProfile: a}
            appArmorProfile: {type: Unconfined, localhostProfile: a}
            sysctls: [{name: ''}, {name: A}, {name: net/core/somaxconn}, {name: kernel.shmmax}, {name: kernel.shmmax}, {name: fs.mqueue.x}, {name: net}, {name: kernel.shm_next_id}, {name: kernel.msg}]
          containers:
            - name: a
              image: x
              ports: [{containerPort: 80, hostPort: 81}]
              securityContext:
                runAsUser: -1
                procMount: Unmasked
                privileged: true
                allowPrivilegeEscalation: false
                capabilities: {add: [CAP_SYS_ADMIN]}
                seLinuxOptions: {level: s0}
                windowsOptions: {runAsUserName: me}
                seccompProfile: {type: Localhost}
                appArmorProfile: {type: Localhost, localhostProfile: ''}
            - {name: b, image: x, securityContext: {procMount: '', seccompProfile: {}, appArmorProfile: {}}}
            - {name: c, image: x, securityContext: {seccompProfile: {type: Localhost, localhostProfile: /a}, appArmorProfile: {type: Localhost, localhostProfile: ' a'}}}
            - {name: d, image: x, securityContext: {seccompProfile: {type: Other}, appArmorProfile: {type: Other}}}
    - <<: *try
      body:
        metadata: *a
        spec:
          hostUsers: false
          hostPID: true
          hostIPC: true
          hostNetwork: true
          volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]
          containers: [{name: a, image: x, volumeDevices: [{name: v, devicePath: /v}]}]

- name: operating-systems
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          os: {name: windows}
          hostUsers: true
          hostPID: true
          hostIPC: true
          shareProcessNamespace: false
          securityContext:
            <<: &linux {appArmorProfile: {type: Unconfined}, seLinuxOptions: {}, seccompProfile: {type: Unconfined}, runAsUser: 0, runAsGroup: 0}
            fsGroup: 0
            fsGroupChangePolicy: Always
            sysctls: [{name: a}]
            supplementalGroups: [1]
            supplementalGroupsPolicy: Merge
            seLinuxChangePolicy: Recursive
            windowsOptions: {hostProcess: true, gmsaCredentialSpecName: A, gmsaCredentialSpec: '', runAsUserName: ''}
          containers:
            - {name: a, image: x, securityContext: {<<: *linux, capabilities: {}, readOnlyRootFilesystem: false, privileged: false, allowPrivilegeEscalation: false, procMount: Default}}
            - {name: b, image: x, securityContext: {windowsOptions: {hostProcess: false, runAsUserName: 'a\b\c'}}}
            - {name: c, image: x, securityContext: {windowsOptions: {runAsUserName: '.a\. '}}}
            - {name: d, image: x, securityContext: {windowsOptions: {runAsUserName: 'a\'}}}
            - {name: e, image: x, securityContext: {windowsOptions: {runAsUserName: a@b}}}
            - {name: f, image: x, securityContext: {windowsOptions: {runAsUserName: "a\tb"}}}
    - <<: *try
      body:
        metadata: *a
        spec:
          os: {name: linux}
          securityContext: {windowsOptions: {}}
          containers: [{name: a, image: x, securityContext: {windowsOptions: {}}}]
    - {<<: *try, message: not compared, body: {metadata: *a, spec: {containers: *app, os: {name: plan9}}}}
    - {<<: *try, body: {metadata: *a, spec: {containers: *app, os: {}}}}

- name: placement
  steps:
    - <<: *try
      body:
        metadata: {name: a, labels: {app: web}}
        spec:
          containers: *app
          nodeSelector: {a b: c}
          nodeName: N
          schedulingGates: [{name: a}, {name: a}, {name: a b}]
          readinessGates: [{conditionType: a b}]
          tolerations:
            - {operator: Equal, tolerationSeconds: 1}
            - {key: a b, operator: Exists, value: v, effect: Never}
            - {key: a, value: a b}
            - {key: a, operator: Lt}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: a, operator: In}, {key: a b, operator: Exists, values: [a b]}, {key: a, operator: Gt}, {key: a, operator: Is}]
                    matchFields: [{key: spec.x, operator: In}, {key: metadata.name, operator: Exists, values: [A]}]
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0, preference: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}]
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {namespaces: [A], matchLabelKeys: [a], mismatchLabelKeys: [a], namespaceSelector: {matchExpressions: [{key: a, operator: Is}]}}
                - {topologyKey: z, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [a b, app]}
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 101, podAffinityTerm: {topologyKey: a b}}]
          topologySpreadConstraints:
            - {minDomains: 0, nodeAffinityPolicy: '', nodeTaintsPolicy: Obey, matchLabelKeys: [a]}
            - {maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [app]}
            - {maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b c}}}
    - {<<: *try, body: {metadata: *a, spec: {containers: *app, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}}}}
    - <<: *try
      only: [spec.affinity, spec.topologySpreadConstraints]
      body:
        metadata: {name: a, labels: {app: web, tenant: x}}
        spec:
          containers: *app
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [&keyed {topologyKey: z, labelSelector: {}, matchLabelKeys: [app, absent], mismatchLabelKeys: [tenant]}]
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: *keyed}]
          topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}]

- name: names-and-dns
  steps:
    - <<: *try
      body:
        metadata: *a
        spec:
          containers: *app
          restartPolicy: Sometimes
          dnsPolicy: Mine
          serviceAccount: A
          activeDeadlineSeconds: 0
          hostname: a.b
          subdomain: A
          hostAliases: [{ip: x, hostnames: [A]}, {}]
          dnsConfig: {nameservers: [1.1.1.1, 1.1.1.2, 1.1.1.3, x], searches: [., a., _a.b_c, A, a_], options: [{value: v}]}
    - {<<: *try, body: {metadata: *a, spec: {containers: *app, dnsPolicy: None}}}
    - {<<: *try, body: {metadata: *a, spec: {containers: *app, dnsPolicy: None, dnsConfig: {searches: [A]}}}}

- name: annotations
  steps:
    - <<: *try
      body:
        metadata:
          name: a
          annotations:
            kubernetes.io/config.mirror: x
            controller.kubernetes.io/pod-deletion-cost: '+1'
            scheduler.alpha.kubernetes.io/tolerations: '[{"key": "a", "operator": "Is"}]'
            seccomp.security.alpha.kubernetes.io/pod: mine
            container.seccomp.security.alpha.kubernetes.io/a: localhost/../a
            container.apparmor.security.beta.kubernetes.io/a: localhost/a
            container.apparmor.security.beta.kubernetes.io/b: unconfined
            container.apparmor.security.beta.kubernetes.io/c: mine
            container.apparmor.security.beta.kubernetes.io/d: mine
        spec:
          securityContext: {seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: RuntimeDefault}}
          containers:
            - {name: a, image: x, securityContext: {seccompProfile: &local {type: Localhost, localhostProfile: b}, appArmorProfile: *local}}
            - {name: b, image: x}
            - {name: d, image: x}
    - <<: *try
      only: [metadata.annotations, 'spec.containers[*].securityContext']
      body:
        metadata:
          name: a
          annotations:
            pod.beta.kubernetes.io/init-containers: '[]'
            scheduler.alpha.kubernetes.io/critical-pod: ''
            security.alpha.kubernetes.io/sysctls: ''
            security.alpha.kubernetes.io/unsafe-sysctls: ''
            seccomp.security.alpha.kubernetes.io/pod: docker/default
            container.seccomp.security.alpha.kubernetes.io/a: unconfined
            container.apparmor.security.beta.kubernetes.io/a: localhost/a
            container.apparmor.security.beta.kubernetes.io/b: runtime/default
            container.apparmor.security.beta.kubernetes.io/c: unconfined
        spec:
          securityContext: {appArmorProfile: {type: RuntimeDefault}}
          containers: [{name: a, image: x}, {name: b, image: x}, {name: c, image: x, securityContext: {appArmorProfile: {type: Unconfined}}}]
    - <<: *try
      body:
        metadata: {name: a, annotations: {kubernetes.io/config.mirror: x}}
        spec: {containers: *app, nodeName: n1, resourceClaims: [{name: c, resourceClaimName: c}]}
    - <<: *try
      message: not compared
      body: {metadata: {name: a, annotations: {scheduler.alpha.kubernetes.io/tolerations: x}}, spec: {containers: *app}}
    - request: POST /api/v1/namespaces/$ns/podtemplates
      only: [template.metadata]
      body:
        metadata: *a
        template:
          metadata:
            annotations:
              pod.beta.kubernetes.io/init-containers: '[]'
              container.apparmor.security.beta.kubernetes.io/a: unconfined
              container.apparmor.security.beta.kubernetes.io/b: unconfined
          spec: {containers: [{name: a, image: x}, {name: b, image: x, securityContext: {appArmorProfile: {type: Unconfined}}}]}

- name: warnings
  steps:
    - <<: *try
      only: [metadata.name]
      body:
        metadata: {name: a.b}
        spec: &doubtful
          terminationGracePeriodSeconds: -1
          nodeSelector: {beta.kubernetes.io/arch: a, beta.kubernetes.io/os: a, beta.kubernetes.io/instance-type: a, node-role.kubernetes.io/master: a}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [{matchExpressions: [{key: failure-domain.beta.kubernetes.io/zone, operator: Exists}]}]
              preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 1, preference: {matchExpressions: [{key: node-role.kubernetes.io/master, operator: In, values: [a b]}]}}
            podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: beta.kubernetes.io/os}]}
            podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: z}}]}
          topologySpreadConstraints: [{maxSkew: 1, topologyKey: failure-domain.beta.kubernetes.io/region, whenUnsatisfiable: DoNotSchedule}]
          hostAliases: [{ip: 192.0.2.01}, {ip: 192.0.2.01}]
          dnsConfig: {nameservers: ['2001:DB8::1']}
          imagePullSecrets: [{name: a}, {name: a}, {}, {}, {name: ' b'}]
          initContainers: [{name: i, image: x, ports: [{containerPort: 80, name: web}]}]
          containers:
            - name: a
              image: x
              resources: {limits: {memory: 100m, ephemeral-storage: 1.5}}
              env: [{name: A}, {name: A, value: $(A)}, {name: A, value: '$(A):b'}, {name: A, value: b}]
              ports:
                - {containerPort: 80, name: web}
                - {containerPort: 80, hostPort: 80}
                - {containerPort: 80, hostPort: 80, hostIP: 192.0.2.1}
                - {containerPort: 81, hostIP: 192.0.2.1}
    - &template
      request: POST /api/v1/namespaces/$ns/podtemplates
      query: {dryRun: All}
      only: [metadata.name]
      body: {metadata: *a, template: {spec: *doubtful}}
    - <<: *template
      body: {metadata: *a, template: {spec: {containers: *app, overhead: {memory: 100m, ephemeral-storage: 0.5}, resources: {limits: {memory: 100m}}}}}

- name: features-that-are-off
  steps:
    - <<: *try
      body:
        metadata: *a
        spec: &experimental
          hostnameOverride: h
          hostNetwork: true
          volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {path: p}}, {podCertificate: {}}]}}]
          containers:
            - {name: a, image: x, lifecycle: {stopSignal: SIGHUP}, restartPolicyRules: [{action: Restart}], ports: [{containerPort: 80}]}
            - {name: b, image: x, resources: {limits: {cpu: 1}}, livenessProbe: {grpc: {port: 1}}}
    - {<<: *template, only: [template], body: {metadata: *a, template: {spec: *experimental}}}
    - {<<: *try, body: {metadata: *a, spec: {containers: [{name: a, image: x, restartPolicy: Always}], initContainers: [{name: i, image: x, restartPolicy: Never}]}}}
    - <<: *try
      body:
        metadata: *a
        spec:
          volumes: [{name: v, image: {reference: x}}]
          containers: [{name: a, image: x, volumeMounts: [{name: v, mountPath: /v}]}]

- name: templates
  steps:
    - request: POST /api/v1/namespaces/$ns/podtemplates
      body:
        metadata: *a
        template:
          metadata: {labels: {a b: c}, annotations: {a b: c, kubernetes.io/config.mirror: x}}
          spec:
            hostNetwork: true
            containers: [{name: a, image: ' ', ports: [{containerPort: 80}, {containerPort: 81, hostPort: 82}]}]
            ephemeralContainers: [{name: e, image: x}]
            priorityClassName: A
            runtimeClassName: ''
            preemptionPolicy: Always
            overhead: {cpu: -1, gpu: 1}
    - request: POST /api/v1/namespaces/$ns/podtemplates
      body: {metadata: *a, template: {metadata: {labels: {b: '2', a: '1', a.b: '3'}}, spec: {containers: [{name: a, image: x}, {name: b, image: 'y'}]}}}
    - request: PATCH /api/v1/namespaces/$ns/podtemplates/a
      headers: {Content-Type: application/merge-patch+json}
      body: {template: {spec: {imagePullSecrets: [{}]}}}
      only: [metadata.generation]
    - request: GET /api/v1/namespaces/$ns/podtemplates
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
    - request: DELETE /api/v1/namespaces/$ns/podtemplates/a
      only: [kind]
