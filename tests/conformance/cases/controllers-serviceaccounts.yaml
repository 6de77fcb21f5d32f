# Recorded with `real-cluster up DIR --controllers --service-accounts`.
- name: every-namespace-has-an-account-and-the-authority
  steps:
    - &account
      request: GET /api/v1/namespaces/$ns/serviceaccounts/default
      until: {code: 200}
    - request: DELETE /api/v1/namespaces/$ns/serviceaccounts/default
    - *account
    - &authority
      request: GET /api/v1/namespaces/$ns/configmaps/kube-root-ca.crt
      until: {code: 200, body.data.other: null}
      only: [metadata.name, metadata.annotations, metadata.labels]
    - request: PATCH /api/v1/namespaces/$ns/configmaps/kube-root-ca.crt
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {metadata: {labels: {kept: 'yes'}}, data: {other: x}}
      only: []
    - *authority
    - request: DELETE /api/v1/namespaces/$ns/configmaps/kube-root-ca.crt
    - *authority

- name: a-pod-gets-the-default-account
  mask: &suffix ['(?<=kube-api-access-)[a-z0-9]{5}']
  steps:
    - *account
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: plain}
        spec:
          initContainers: [{name: first, image: i}]
          containers:
            - {name: c, image: i, volumeMounts: [{name: data, mountPath: /data}]}
            - {name: own, image: i, volumeMounts: [{name: data, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}
          volumes: [{name: data, emptyDir: {}}]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: all-mounted}
        spec:
          containers: [{name: own, image: i, volumeMounts: [{name: data, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
          volumes: [{name: data, emptyDir: {}}]
      only: [spec]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: has-the-volume}
        spec:
          containers: &containers [{name: c, image: i}]
          volumes: [{name: kube-api-access-me, emptyDir: {}}]
      only: [spec]
    - request: PATCH /api/v1/namespaces/$ns/pods/plain/ephemeralcontainers
      headers: *merge
      body: {spec: {ephemeralContainers: [{name: debug, image: i}]}}
      only: [spec.ephemeralContainers]

- name: a-named-account
  mask: *suffix
  steps:
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: p}, spec: {serviceAccountName: absent, containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {generateName: p-}, spec: {serviceAccount: absent, containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: p}, spec: {serviceAccountName: Not/Valid, containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/serviceaccounts
      body: {metadata: {name: robot}, automountServiceAccountToken: false, imagePullSecrets: [{name: pull}]}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: unmounted}, spec: {serviceAccountName: robot, containers: *containers}}
      only: [spec]
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: insists}
        spec: {serviceAccountName: robot, automountServiceAccountToken: true, imagePullSecrets: [{name: own}], containers: *containers}
      only: [spec]
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: declines}, spec: {automountServiceAccountToken: false, containers: *containers}}
      only: [spec]
    - request: DELETE /api/v1/namespaces/$ns/serviceaccounts/robot
    - request: PATCH /api/v1/namespaces/$ns/pods/unmounted
      headers: *merge
      body: {metadata: {labels: {still: allowed}}}
      only: [metadata.labels]

- name: mirror-pods
  steps:
    - request: POST /api/v1/namespaces/$ns/pods
      query: &dry {dryRun: All}
      body: {metadata: &mirror {name: m, annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: n, containers: *containers}}
      only: [spec]
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: *mirror, spec: {nodeName: n, serviceAccountName: default, containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: *mirror, spec: {nodeName: n, imagePullSecrets: [{name: s}], containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: *mirror, spec: {nodeName: n, volumes: [{name: v, projected: {sources: [{secret: {name: s}}]}}], containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: *mirror, spec: {nodeName: n, volumes: [{name: v, csi: {driver: d, nodePublishSecretRef: {name: s}}}], containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: *mirror, spec: {nodeName: n, volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}], containers: *containers}}

- name: mountable-secrets
  steps:
    - request: POST /api/v1/namespaces/$ns/serviceaccounts
      body:
        metadata: {name: strict, annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}
        automountServiceAccountToken: false
        secrets: [{name: ok}]
        imagePullSecrets: [{name: pull}]
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: p}, spec: {serviceAccountName: strict, volumes: [{name: v, secret: {secretName: other}}], containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: p}
        spec: {serviceAccountName: strict, containers: &env [{name: e, image: i, env: [{name: A, valueFrom: {secretKeyRef: {name: other, key: k}}}]}]}
    - request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: p}
        spec: {serviceAccountName: strict, containers: *env, initContainers: [{name: f, image: i, envFrom: [{secretRef: {name: other}}]}]}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: p}, spec: {serviceAccountName: strict, imagePullSecrets: [{name: pull}, {name: ok}], containers: *containers}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: p}, spec: {serviceAccountName: strict, volumes: [{name: v, secret: {secretName: ok}}], containers: *containers}}
      only: [spec]
    - request: PATCH /api/v1/namespaces/$ns/pods/p/ephemeralcontainers
      headers: *merge
      body: {spec: {ephemeralContainers: *env}}

- name: token-secrets
  steps:
    - request: POST /api/v1/namespaces/$ns/serviceaccounts
      body: {metadata: {name: robot}, secrets: [{name: token}, {name: other}]}
      capture: {uid: metadata.uid}
    - &token
      request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}, type: kubernetes.io/service-account-token}
    - &filled
      request: GET /api/v1/namespaces/$ns/secrets/token
      until: {body.metadata.annotations: {kubernetes.io/service-account.name: robot, kubernetes.io/service-account.uid: $uid}}
      only: [metadata.annotations, metadata.labels, type]
    - request: POST /api/v1/namespaces/$ns/secrets
      body: {metadata: {name: stray, annotations: {kubernetes.io/service-account.name: absent}}, type: kubernetes.io/service-account-token}
    - request: GET /api/v1/namespaces/$ns/secrets/stray
      until: {code: 404}
    - request: DELETE /api/v1/namespaces/$ns/secrets/token
    - request: GET /api/v1/namespaces/$ns/serviceaccounts/robot
      until: {body.secrets: [{name: other}]}
    - *token
    - *filled
    - request: DELETE /api/v1/namespaces/$ns/serviceaccounts/robot
    - request: GET /api/v1/namespaces/$ns/secrets/token
      until: {code: 404}
