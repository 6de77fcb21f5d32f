- name: labels
  steps:
    - request: POST /api/v1/namespaces
      body:
        metadata:
          name: $id
          labels:
            pod-security.kubernetes.io/enforce: x
            pod-security.kubernetes.io/audit-version: '1.30'
            pod-security.kubernetes.io/warn: ''
            pod-security.kubernetes.io/warn-version: v1.05
            pod-security.kubernetes.io/other: x
    - <<: &label
        request: PATCH /api/v1/namespaces/$ns
        headers: &merge {Content-Type: application/merge-patch+json}
        only: [message]
      body: {metadata: {labels: {pod-security.kubernetes.io/enforce-version: v2.0}}}

- name: existing-pods
  steps:
    - <<: &create {request: POST /api/v1/namespaces/$ns/pods, only: [message]}
      body: {metadata: {name: b}, spec: &plain {containers: [{name: c, image: i}]}}
    - {<<: *create, body: {metadata: {name: a}, spec: *plain}}
    - {<<: *create, body: {metadata: {name: c}, spec: &on-host {<<: *plain, hostPID: true}}}
    - {<<: *create, body: {metadata: {name: d}, spec: *on-host}}
    - {<<: *create, body: {metadata: {name: e}, spec: *on-host}}
    - {<<: *label, body: &restricted {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}}
    - {<<: *label, body: &baseline {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}}
    - {<<: *label, body: {metadata: {labels: {pod-security.kubernetes.io/enforce-version: v1.99}}}}
    - <<: &try {request: POST /api/v1/namespaces/$ns/pods, query: {dryRun: All}, only: [message]}
      body: {metadata: &x {name: x}, spec: *on-host}
      until: {body.message: 'pods "x" is forbidden: violates PodSecurity "baseline:v1.99": host namespaces (hostPID=true)'}
    - {request: &c PATCH /api/v1/namespaces/$ns/pods/c, headers: *merge, body: {metadata: {labels: {a: b}}}, only: [message]}
    - {request: *c, headers: *merge, body: {spec: {containers: [{name: c, image: j}]}}}
    - request: PATCH /api/v1/namespaces/$ns/pods/a/ephemeralcontainers
      headers: *merge
      body: {spec: {ephemeralContainers: [{name: e, image: i, securityContext: {privileged: true}}]}}

- name: workloads
  steps:
    - {<<: *label, body: *baseline}
    - {<<: *try, body: {metadata: *x, spec: *on-host}, until: {code: 403}}
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body: {metadata: *x, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: *on-host}}}
      only: [message]
    - {request: PATCH /apis/apps/v1/namespaces/$ns/deployments/x, headers: *merge, body: {spec: {replicas: 2}}, only: [message]}
    - {request: PATCH /apis/apps/v1/namespaces/$ns/deployments/x/status, headers: *merge, body: {status: {replicas: 2}}, only: [message]}
    - request: POST /apis/batch/v1/namespaces/$ns/cronjobs
      body: {metadata: *x, spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {<<: *on-host, restartPolicy: Never}}}}}}
      only: [message]
    - {request: POST /api/v1/namespaces/$ns/podtemplates, body: {metadata: *x, template: {spec: *on-host}}, only: [message]}

- name: baseline
  steps:
    - {<<: *label, body: *baseline}
    - <<: *try
      until: {code: 403}
      body: &worst
        metadata:
          name: x
          annotations:
            container.apparmor.security.beta.kubernetes.io/b: unconfined
            container.seccomp.security.alpha.kubernetes.io/b: unconfined
        spec:
          hostPID: true
          hostIPC: true
          volumes: [{name: h, hostPath: {path: /}}, {name: f, nfs: {server: s, path: /}}, {name: e}]
          securityContext:
            runAsUser: 0
            runAsNonRoot: false
            seLinuxOptions: {type: container_engine_t, user: u}
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            sysctls: [{name: net.core.somaxconn, value: '1'}, {name: net.ipv4.tcp_rmem, value: '1'}]
          initContainers:
            - name: z
              image: i
              ports: [{containerPort: 1, hostPort: 80}]
              securityContext: {privileged: true, capabilities: {add: [SYS_ADMIN, KILL]}, runAsUser: 0}
          containers:
            - name: b
              image: i
              ports: [{containerPort: 1, hostPort: 443}]
              livenessProbe: {httpGet: {port: 1, host: one.example}}
              securityContext: {seLinuxOptions: {type: x, role: r}, capabilities: {add: [NET_RAW], drop: [ALL]}}
            - name: a
              image: i
              lifecycle: {preStop: {httpGet: {port: 1, host: two.example}}}
              securityContext: {allowPrivilegeEscalation: false}
    - <<: *try
      body:
        metadata: *x
        spec: {<<: *plain, hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}}
    - <<: *try
      body: {metadata: *x, spec: {hostUsers: false, containers: [{name: c, image: i, securityContext: {procMount: Unmasked}}]}}

- name: baseline-at-first
  steps:
    - <<: *label
      body: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.0}}}
    - {<<: *try, body: *worst, until: {code: 403}}

- name: restricted
  steps:
    - {<<: *label, body: *restricted}
    - {<<: *try, body: *worst, until: {code: 403}}
    - {<<: *try, body: {metadata: *x, spec: *plain}}
    - {<<: *try, body: {metadata: *x, spec: {<<: *plain, os: {name: windows}}}}
    - <<: *try
      body:
        metadata: *x
        spec:
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: c
              image: i
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}

- name: restricted-in-1.21
  steps:
    - <<: *label
      body: {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.21}}}
    - {<<: *try, body: *worst, until: {code: 403}}
    - {<<: *try, body: {metadata: *x, spec: {<<: *plain, os: {name: windows}}}}

- name: warned-above-enforced
  steps:
    - <<: *label
      body: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/warn: restricted}}}
    - {<<: *try, body: {metadata: *x, spec: *on-host}, until: {code: 403}}
    - {<<: *try, body: {metadata: *x, spec: *plain}}
