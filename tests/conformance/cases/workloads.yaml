- name: deployment
  mask: &ages [^\d+s$]
  steps:
    - request: &deployments POST /apis/apps/v1/namespaces/$ns/deployments
      body:
        metadata: {name: a.b}
        spec: &valid
          selector: {matchLabels: {a: b}}
          template: &template {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}
    - request: *deployments
      body: &empty {metadata: {name: A_, finalizers: [x]}}
    - request: *deployments
      body:
        metadata: &x {name: x}
        spec:
          <<: &broken
            minReadySeconds: -1
            selector: {}
            template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 3}}
          replicas: -1
          revisionHistoryLimit: -1
          progressDeadlineSeconds: -1
          strategy: {type: x, rollingUpdate: {maxSurge: 1}}
    - request: *deployments
      body:
        metadata: *x
        spec:
          selector: &unreadable {matchExpressions: [{key: a, operator: x}], matchLabels: {z: a, b: c}}
          strategy: {type: Recreate, rollingUpdate: {}}
    - request: *deployments
      body: {metadata: *x, spec: {<<: *valid, strategy: &zeros {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}}}
    - request: *deployments
      body: {metadata: *x, spec: {<<: *valid, strategy: &excess {rollingUpdate: {maxSurge: x, maxUnavailable: 101%}}}}
    - request: *deployments
      body: {metadata: *x, spec: {<<: *valid, strategy: &quoted {rollingUpdate: {maxSurge: '1', maxUnavailable: '0'}}}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a.b
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {metadata: {annotations: {a: b}}}
      only: [metadata.generation]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a.b
      headers: *merge
      body: &reselected {spec: {selector: {matchLabels: {c: d}}}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a.b
      headers: *merge
      body: &deprecated {spec: {template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}}}}}
      only: [metadata.generation]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a.b
      headers: *merge
      body: &relabelled {metadata: {labels: {x: z}}}
      only: [metadata.generation]
    - request: &deployment-status PATCH /apis/apps/v1/namespaces/$ns/deployments/a.b/status
      headers: *merge
      body:
        status:
          <<: &negative {replicas: -3, readyReplicas: -2, availableReplicas: -1, observedGeneration: -1}
          updatedReplicas: -2
          unavailableReplicas: -1
          collisionCount: -1
    - request: *deployment-status
      headers: *merge
      body: {metadata: {labels: {q: r}}, status: {collisionCount: 3, terminatingReplicas: 1, replicas: 2, readyReplicas: 1}}
      only: [metadata.labels, status]
    - {request: *deployment-status, headers: *merge, body: {status: {collisionCount: null}}}
    - request: GET /apis/apps/v1/namespaces/$ns/deployments
      <<: &table
        headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
        only: ['columnDefinitions[*].name', 'columnDefinitions[*].type', 'columnDefinitions[*].priority', 'rows[*].cells']

- name: replica-set
  mask: *ages
  steps:
    - request: &replica-sets POST /apis/apps/v1/namespaces/$ns/replicasets
      body:
        metadata: {name: a.b}
        spec: {template: *template, selector: {matchExpressions: [{key: a, operator: In, values: [c, b]}]}}
    - {request: *replica-sets, body: *empty}
    - {request: *replica-sets, body: {metadata: *x, spec: {<<: *broken, replicas: -1}}}
    - {request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/a.b, headers: *merge, body: *reselected}
    - request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/a.b/status
      headers: *merge
      body: {status: {<<: *negative, fullyLabeledReplicas: -1, terminatingReplicas: -1}}
    - request: GET /apis/apps/v1/namespaces/$ns/replicasets/a.b/scale
    - {request: PATCH /apis/apps/v1/namespaces/$ns/replicasets/a.b/scale, headers: *merge, body: {}}
    - {request: GET /apis/apps/v1/namespaces/$ns/replicasets, <<: *table}

- name: replication-controller
  mask: *ages
  steps:
    - request: &controllers POST /api/v1/namespaces/$ns/replicationcontrollers
      body: {metadata: {name: a.b}, spec: {template: *template}}
    - {request: *controllers, body: *empty}
    - {request: *controllers, body: {metadata: *x, spec: {<<: *broken, replicas: -1, selector: {c: d}}}}
    - request: &controller PATCH /api/v1/namespaces/$ns/replicationcontrollers/a.b
      headers: *merge
      body: {spec: {replicas: -1}}
    - {request: *controller, headers: *merge, body: *deprecated, only: [metadata.generation]}
    - {request: *controller, headers: *merge, body: {spec: {replicas: 2}}, only: [metadata.generation]}
    - request: PATCH /api/v1/namespaces/$ns/replicationcontrollers/a.b/status
      headers: *merge
      body: {status: *negative}
    - request: GET /api/v1/namespaces/$ns/replicationcontrollers/a.b/scale
    - {request: GET /api/v1/namespaces/$ns/replicationcontrollers, query: {fieldSelector: status.replicas=0}, <<: *table}
    - {request: DELETE /api/v1/namespaces/$ns/replicationcontrollers/a.b, only: [metadata.finalizers]}

- name: daemon-set
  mask: *ages
  steps:
    - request: &daemon-sets POST /apis/apps/v1/namespaces/$ns/daemonsets
      body: {metadata: {name: a.b, annotations: {deprecated.daemonset.template.generation: '7'}}, spec: *valid}
    - request: *daemon-sets
      body:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: x, annotations: {deprecated.daemonset.template.generation: x}}
    - {request: *daemon-sets, body: *empty}
    - {request: *daemon-sets, body: {metadata: *x, spec: {<<: *broken, revisionHistoryLimit: -1, updateStrategy: {type: x}}}}
    - {request: *daemon-sets, body: {metadata: *x, spec: {selector: *unreadable}}}
    - {request: *daemon-sets, body: {metadata: *x, spec: {<<: *valid, updateStrategy: *zeros}}}
    - {request: *daemon-sets, body: {metadata: *x, spec: {<<: *valid, updateStrategy: *excess}}}
    - {request: *daemon-sets, body: {metadata: *x, spec: {<<: *valid, updateStrategy: *quoted}}}
    - {request: *daemon-sets, body: {metadata: *x, spec: {<<: *valid, updateStrategy: {rollingUpdate: {maxSurge: 1}}}}}
    - request: *daemon-sets
      query: {dryRun: All}
      body: {metadata: *x, spec: {<<: *valid, updateStrategy: {type: OnDelete, rollingUpdate: {}}}}
      only: [spec.updateStrategy]
    - {request: &daemon-set PATCH /apis/apps/v1/namespaces/$ns/daemonsets/a.b, headers: *merge, body: *reselected}
    - {request: *daemon-set, headers: *merge, body: *deprecated, only: [metadata]}
    - {request: *daemon-set, headers: *merge, body: {metadata: {annotations: null}, spec: {minReadySeconds: 1}}, only: [metadata]}
    - request: PATCH /apis/apps/v1/namespaces/$ns/daemonsets/a.b/status
      headers: *merge
      body: {status: {numberReady: -1, numberAvailable: -1, desiredNumberScheduled: -1, collisionCount: -1}}
    - {request: GET /apis/apps/v1/namespaces/$ns/daemonsets, <<: *table}

- name: stateful-set
  mask: *ages
  steps:
    - request: &stateful-sets POST /apis/apps/v1/namespaces/$ns/statefulsets
      body:
        metadata: {name: a}
        spec:
          <<: *valid
          revisionHistoryLimit: -1
          updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}
          volumeClaimTemplates:
            - metadata: {name: d}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}}}
    - {request: *stateful-sets, body: *empty}
    - request: *stateful-sets
      body:
        metadata: *x
        spec:
          <<: *broken
          podManagementPolicy: x
          serviceName: a.b
          ordinals: {start: -1}
          updateStrategy: {type: x}
          persistentVolumeClaimRetentionPolicy: {whenDeleted: x}
          volumeClaimTemplates: [{}]
    - request: *stateful-sets
      body: {metadata: *x, spec: {selector: *unreadable, updateStrategy: {type: OnDelete, rollingUpdate: {}}}}
    - request: *stateful-sets
      body:
        metadata: *x
        spec:
          <<: *valid
          updateStrategy: {rollingUpdate: {partition: -1}}
          volumeClaimTemplates: [{metadata: {name: d}}]
          template:
            spec:
              hostname: A_
              volumes: [{name: d, hostPath: {}}, {name: e, hostPath: {}}]
              containers: [{name: c, image: i, volumeMounts: [{name: d, mountPath: /d}, {name: z, mountPath: /z}]}]
    - {request: &stateful-set PATCH /apis/apps/v1/namespaces/$ns/statefulsets/a, headers: *merge, body: {spec: {serviceName: A_}}}
    - {request: *stateful-set, headers: *merge, body: *deprecated, only: [metadata.generation]}
    - {request: *stateful-set, headers: *merge, body: *relabelled, only: [metadata.generation]}
    - request: PATCH /apis/apps/v1/namespaces/$ns/statefulsets/a/status
      headers: *merge
      body: {status: {<<: *negative, currentReplicas: -2, updatedReplicas: 1}}
    - {request: GET /apis/apps/v1/namespaces/$ns/statefulsets, <<: *table}

- name: controller-revision
  mask: *ages
  steps:
    - request: &revisions POST /apis/apps/v1/namespaces/$ns/controllerrevisions
      # The real server compares `data` byte for byte, so it is sent as a patch would rewrite it.
      body: >-
        {"data":{"a":1}, "metadata": {"name": "a", "ownerReferences":
        [{"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "d", "uid": "u", "controller": true}]}}
    - {request: *revisions, body: *empty}
    - {request: *revisions, body: {metadata: *x, revision: -1, data: 3}}
    - {request: &revision PATCH /apis/apps/v1/namespaces/$ns/controllerrevisions/a, headers: *merge, body: {data: {a: 2}}}
    - {request: *revision, headers: *merge, body: {revision: 2}}
    - {request: GET /apis/apps/v1/namespaces/$ns/controllerrevisions, <<: *table}
