- name: only-a-post-clears-the-servers-own-metadata
  steps:
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: one}
      headers: &apply {Content-Type: application/apply-patch+yaml}
      body:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          &going {name: a, selfLink: /x, deletionTimestamp: '2020-01-02T03:04:05Z', deletionGracePeriodSeconds: 3}
    - request: PUT /apis/coordination.k8s.io/v1/namespaces/$ns/leases/a
      query: &dry {dryRun: All}
      body: {metadata: *going}
    - request: POST /apis/coordination.k8s.io/v1/namespaces/$ns/leases
      body: {metadata: {<<: *going, resourceVersion: none, finalizers: [plain]}}
    - request: PATCH /apis/coordination.k8s.io/v1/namespaces/$ns/leases/a
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {metadata: {selfLink: /y}}
    - request: PATCH /apis/coordination.k8s.io/v1/namespaces/$ns/leases/a
      headers: *merge
      body: {metadata: {deletionTimestamp: &zero '0001-01-01T00:00:00Z'}}
    - request: PATCH /apis/coordination.k8s.io/v1/namespaces/$ns/leases/a
      headers: *merge
      body: {metadata: {finalizers: null}}

- name: which-updates-judge-generate-name-and-finalizers
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: &bare {metadata: {name: a}}
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      headers: *merge
      body: &renamed {metadata: {generateName: Not_A_Name}}
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body: &deployment
        metadata: {name: a}
        spec:
          selector: {matchLabels: {a: b}}
          template: {metadata: {labels: {a: b}}, spec: {containers: [&container {name: a, image: a}]}}
      only: [kind]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      headers: *merge
      body: *renamed
      only: [metadata]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/status
      headers: *merge
      body: {metadata: {generateName: a/b}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/status
      headers: *merge
      body: {metadata: {annotations: {a: b}}}
      only: [metadata]
    - request: POST /apis/batch/v1/namespaces/$ns/cronjobs
      body:
        metadata: {name: a}
        spec:
          schedule: '@daily'
          jobTemplate: {spec: &job {template: {spec: {restartPolicy: Never, containers: [*container]}}}}
      only: [kind]
    - request: PATCH /apis/batch/v1/namespaces/$ns/cronjobs/a/status
      query: *dry
      headers: *merge
      body: &held {metadata: {finalizers: [plain]}}
      only: [metadata]
    - request: POST /api/v1/namespaces/$ns/events
      body: {metadata: {name: a}, involvedObject: {namespace: $ns}}
      only: [kind]
    - request: PATCH /apis/events.k8s.io/v1/namespaces/$ns/events/a
      headers: *merge
      body: *held
      only: [details.causes.0.field]

- name: a-flow-schemas-status-ignores-all-metadata
  steps:
    - request: PATCH /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/probes/status
      query: *dry
      headers: *merge
      body: {metadata: {generateName: a/b, uid: other, deletionGracePeriodSeconds: 3}}
      only: [metadata.name, metadata.generateName, metadata.deletionGracePeriodSeconds]

- name: defaults-that-come-on-reading-are-stored-by-the-first-update
  steps:
    - request: POST /api/v1/namespaces/$ns/persistentvolumeclaims
      body: {<<: *bare, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
      only: [metadata, status]
    - &touch-claim
      request: PATCH /api/v1/namespaces/$ns/persistentvolumeclaims/a
      headers: *merge
      body: {}
      only: [metadata]
    - *touch-claim
    - request: POST /apis/batch/v1/namespaces/$ns/jobs
      body: {<<: *bare, spec: *job}
      only: [metadata]
    - &touch-job {<<: *touch-claim, request: PATCH /apis/batch/v1/namespaces/$ns/jobs/a}
    - *touch-job

- name: a-services-status-can-create-it
  steps:
    - request: PUT /api/v1/namespaces/$ns/services/a/status
      body: {<<: *bare, spec: {clusterIP: None, ports: [{port: 80}]}}
    - request: PUT /api/v1/namespaces/$ns/services/a/status
      body: {<<: *bare, spec: {ports: [{port: 80}]}}
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/status
      query: {fieldManager: one}
      headers: *apply
      body: {apiVersion: example.com/v1, kind: Deployment}

- name: some-rules-tell-empty-from-missing
  steps:
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: {<<: *bare, immutable: true}
    - request: PUT /api/v1/namespaces/$ns/configmaps/a
      body: {<<: *bare, immutable: true, data: {}}
    - request: PUT /api/v1/namespaces/$ns/configmaps/a
      body: {<<: *bare, immutable: true, binaryData: {}}
    - request: POST /api/v1/namespaces/$ns/secrets
      body: &secret {<<: *bare, immutable: true, data: {}}
    - request: PUT /api/v1/namespaces/$ns/secrets/a
      body: *secret
    - request: POST /apis/storage.k8s.io/v1/storageclasses
      body: &class {metadata: {name: $id}, provisioner: example.com/disk, parameters: {}}
    - request: PUT /apis/storage.k8s.io/v1/storageclasses/$id
      body: *class
    - request: POST /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies
      body: &policy {<<: *bare, spec: {ingress: []}}
    - request: PUT /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies/a
      body: *policy
    - request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaimtemplates
      body: {<<: *bare, spec: {metadata: {labels: {}, finalizers: []}}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {<<: *bare, spec: {containers: [*container], resources: {claims: []}}}
    - request: POST /api/v1/namespaces/$ns/pods
      body: {<<: *bare, spec: {containers: [*container]}}
      only: [kind]
    - request: PATCH /api/v1/namespaces/$ns/pods/a/ephemeralcontainers
      headers: *merge
      body: {spec: {ephemeralContainers: [{name: b, image: a, env: [], ports: []}]}}

- name: an-empty-selector-raises-a-webhook-configurations-generation
  steps:
    - request: POST /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
      body:
        metadata: {name: $id}
        webhooks:
          - name: none.example.com
            sideEffects: None
            admissionReviewVersions: [v1]
            clientConfig: {service: {name: none, namespace: $ns}}
      only: [metadata.generation]
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$id
      headers: &strategic {Content-Type: application/strategic-merge-patch+json}
      body: {webhooks: [{name: none.example.com, objectSelector: {matchLabels: {}}}]}
      only: [metadata.generation]

- name: the-zero-time
  steps:
    - request: POST /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers
      body: {<<: *bare, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2}}
      only: [kind]
    - request: PATCH /apis/autoscaling/v1/namespaces/$ns/horizontalpodautoscalers/a/status
      headers: *merge
      body: {status: {lastScaleTime: *zero}}
      only: [status]
    - request: POST /apis/batch/v1/namespaces/$ns/jobs
      body: {<<: *bare, spec: *job}
      only: [kind]
    - &start-at-zero
      request: PATCH /apis/batch/v1/namespaces/$ns/jobs/a/status
      headers: *merge
      body: {status: {startTime: *zero}}
      only: [status, details]
    - {<<: *start-at-zero, body: {status: {active: 1}}}
    - request: POST /apis/events.k8s.io/v1/namespaces/$ns/events
      body:
        &event {<<: *bare, eventTime: '2020-01-02T03:04:05.000006Z', type: Normal, action: a, reason: a,
        reportingController: a.b/c, reportingInstance: a, regarding: {namespace: $ns}}
      only: [kind]
    - request: PATCH /apis/events.k8s.io/v1/namespaces/$ns/events/a
      headers: *merge
      body: {deprecatedLastTimestamp: *zero}
      only: [metadata]
    - request: POST /apis/events.k8s.io/v1/namespaces/$ns/events
      body: {<<: *event, deprecatedLastTimestamp: *zero}
      only: [details.causes]

- name: a-fraction-makes-a-volumes-transition-time-new
  steps:
    - request: POST /api/v1/persistentvolumes
      body:
        metadata: {name: $id}
        spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}
      only: [kind]
    - &transition
      request: PATCH /api/v1/persistentvolumes/$id/status
      headers: *merge
      body: {status: {phase: Available, lastPhaseTransitionTime: '2021-06-07T08:09:10.5Z'}}
      only: [status]
    - {<<: *transition, body: {status: {phase: Bound, lastPhaseTransitionTime: '2021-06-07T08:09:10.5Z'}}}
    - request: PATCH /api/v1/persistentvolumes/$id/status
      headers: {Content-Type: application/json-patch+json}
      body: [{op: test, path: /status/lastPhaseTransitionTime, value: '2021-06-07T08:09:10Z'}]
      only: [kind]
    - {<<: *transition, body: {metadata: {finalizers: null}}, only: [kind]}

- name: strategic-patches-and-applies-convert-where-others-decode
  steps:
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body: *deployment
      only: [kind]
    - &convert
      request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a
      headers: *strategic
      body: {spec: {replicas: 4294967298}}
      only: [spec.replicas, message]
    - {<<: *convert, body: '{"spec":{"replicas":3.0}}'}
    - {<<: *convert, body: {spec: {replicas: 1.5}}}
    - {<<: *convert, body: {spec: {replicas: '1'}}}
    - {<<: *convert, body: {spec: {strategy: Recreate}}}
    - {<<: *convert, body: {spec: {strategy: {type: 1}}}}
    - {<<: *convert, body: {spec: {strategy: {rollingUpdate: {maxSurge: true}}}}}
    - {<<: *convert, body: {metadata: {labels: [a]}}}
    - {<<: *convert, body: {metadata: {finalizers: a}}}
    - {<<: *convert, body: {kind: []}}
    - request: PATCH /api/v1/namespaces/$ns/secrets/a
      query: {fieldManager: one}
      headers: *apply
      body: {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: not base64}}

- name: type-errors-name-gos-own-types
  steps:
    - &mistyped {request: POST /api/v1/namespaces/$ns/pods, body: {spec: {restartPolicy: 1}}}
    - {<<: *mistyped, body: {spec: {containers: [{securityContext: {capabilities: {drop: ALL}}}]}}}
    - {<<: *mistyped, body: {spec: {containers: [{securityContext: {capabilities: {drop: [1]}}}]}}}
    - {<<: *mistyped, body: {spec: {overhead: [cpu]}}}
    - {<<: *mistyped, body: {spec: {volumes: [{secret: {defaultMode: '0644'}}]}}}
    - {<<: *mistyped, body: {apiVersion: apps/v1}}
    - {<<: *mistyped, body: {status: {startTime: '2020-01-02'}}}
    - {<<: *mistyped, body: {status: {startTime: '2020-13-02 03:04:05'}}}
    - {<<: *mistyped, body: {status: {startTime: '2020-02-30T03:04:05+01:00'}}}
    - {<<: *mistyped, body: {status: {startTime: '2020-01-02T03:04:05+01:00 é'}}}
    - request: POST /apis/coordination.k8s.io/v1/namespaces/$ns/leases
      body: {spec: {renewTime: '2020-01-02T03:04:05+01:00'}}

- name: patches-that-lose-their-way
  steps:
    - request: POST /apis/apps/v1/namespaces/$ns/controllerrevisions
      body: '{"metadata":{"name":"a"},"revision":1,"data":{"spec":{"a":1}}}'
    - request: PATCH /apis/apps/v1/namespaces/$ns/controllerrevisions/a
      headers: *strategic
      body: {data: {spec: {a: 2}}}
    - request: POST /api/v1/namespaces/$ns/configmaps
      body: *bare
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldValidation: Ignore}
      headers: *merge
      body: {apiVersion: null}

- name: a-new-item-takes-the-place-that-a-delete-frees
  steps:
    - request: POST /api/v1/namespaces/$ns/serviceaccounts
      body: {<<: *bare, secrets: [{name: old}, {name: other}]}
    - request: PATCH /api/v1/namespaces/$ns/serviceaccounts/a
      headers: *strategic
      body:
        $setElementOrder/secrets: [{name: new}, {name: newer}]
        secrets: [{name: new}, {name: newer}, {name: old, $patch: delete}]

- name: a-namespace-may-keep-a-bad-security-label
  steps:
    - request: PATCH /api/v1/namespaces/$ns/status
      headers: *merge
      body: {metadata: {labels: {pod-security.kubernetes.io/enforce: strict}}}
      only: [metadata.labels]
    - request: PATCH /api/v1/namespaces/$ns
      headers: *merge
      body: {metadata: {labels: {a: b}}}
      only: [metadata.labels]

- name: a-pod-is-deleted-from-under-a-limit-range
  steps:
    - request: POST /api/v1/namespaces/$ns/pods
      body: {<<: *bare, spec: {containers: [*container]}}
      only: [kind]
    - request: POST /api/v1/namespaces/$ns/limitranges
      body: {<<: *bare, spec: {limits: [{type: Container, max: {cpu: 1}}]}}
      only: [kind]
    - request: DELETE /api/v1/namespaces/$ns/pods/a
      only: [kind]

- name: a-policys-warnings-point-at-a-json-path
  steps:
    - request: POST /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
      body:
        metadata: {name: $id}
        spec:
          matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [$group], apiVersions: [v1], resources: [none]}]}
          validations: [{expression: 'true'}]
      only: [kind]
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$id/status
      headers: *merge
      body:
        status:
          typeChecking:
            expressionWarnings:
              - {warning: a, fieldRef: 'spec.validations[0].expression'}
              - {warning: a, fieldRef: -a}
              - {warning: a, fieldRef: '*'}
              - {warning: a, fieldRef: 'a[0'}

- name: a-key-of-an-apply-ends-within-1024-characters
  steps:
    - request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: one}
      headers: *apply
      body: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk":""}}'
      only: [reason]

- name: a-new-pod-keeps-the-class-in-its-given-status
  steps:
    - request: POST /api/v1/namespaces/$ns/pods
      body: {<<: *bare, spec: {containers: [*container]}, status: {phase: Running, qosClass: Guaranteed}}
      only: [status]

- name: an-apply-with-unreadable-managed-fields-fails-later
  steps:
    - &unreadable
      request: PATCH /api/v1/namespaces/$ns/configmaps/a
      query: {fieldManager: one}
      headers: *apply
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, managedFields: [{time: ''}]}}
    - {<<: *unreadable, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, managedFields: [{manager: 1}]}}}

- name: a-patched-scale-keeps-its-uid
  steps:
    - request: POST /apis/apps/v1/namespaces/$ns/deployments
      body: *deployment
      only: [kind]
    - request: PATCH /apis/apps/v1/namespaces/$ns/deployments/a/scale
      headers: *merge
      body: {metadata: {uid: other}}

- name: a-limit-beyond-64-bits-counts-as-zero-in-a-ratio
  steps:
    - request: POST /api/v1/namespaces/$ns/limitranges
      body: {<<: *bare, spec: {limits: [{type: Pod, min: {cpu: 1}, max: {cpu: '1e30'}, maxLimitRequestRatio: {cpu: 4}}]}}

- name: a-definitions-empty-alternatives-and-rules
  steps:
    - &define
      request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      query: *dry
      body:
        metadata: &things {name: things.$group}
        spec:
          <<: &names {group: $group, scope: Cluster, names: {kind: Thing, plural: things}}
          versions:
            - &version {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, anyOf: []}}}
      only: [spec.versions, details.causes.0.field, details.causes.1.field]
    - <<: *define
      body: {metadata: *things, spec: {<<: *names, versions: [{<<: *version, subresources: {status: {}}}]}}
    - <<: *define
      body:
        metadata: *things
        spec:
          <<: *names
          versions:
            - <<: *version
              schema:
                openAPIV3Schema:
                  type: object
                  properties: {size: {type: integer, default: 1, x-kubernetes-validations: [{}]}}
    - <<: *define
      body:
        metadata: *things
        spec:
          <<: *names
          versions:
            - {<<: *version, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, definitions: {}}}}
    - <<: *define
      body: {metadata: *things, spec: {<<: *names, versions: [*version, {name: v2, schema: {}, selectableFields: [{jsonPath: .a}]}]}}
      only: [details.causes.0.field, details.causes.1.field]
    - <<: *define
      body:
        metadata: *things
        spec:
          <<: *names
          versions:
            - <<: *version
              schema:
                openAPIV3Schema:
                  type: object
                  x-kubernetes-map-type: other
                  properties: {size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
