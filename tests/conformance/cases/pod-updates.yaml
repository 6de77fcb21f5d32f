- name: spec
  steps:
    - &create
      request: POST /api/v1/namespaces/$ns/pods
      only: [metadata.generation]
      body:
        metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}
        spec:
          activeDeadlineSeconds: 10
          containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}]
    - &patch
      request: PATCH /api/v1/namespaces/$ns/pods/a
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {activeDeadlineSeconds: 11}}
    - {<<: *patch, body: {spec: {activeDeadlineSeconds: -1}}}
    - {<<: *patch, body: {spec: {activeDeadlineSeconds: null, tolerations: null, schedulingGates: [{name: g}]}}}
    - {<<: *patch, body: {spec: {initContainers: [{name: i, image: x}]}}}
    - {<<: *patch, body: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: null, kubernetes.io/config.mirror: x}}}}
    - {<<: *patch, message: not compared, body: {spec: {hostname: h}}}
    - &merge-lists
      <<: *patch
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {containers: [{name: app, image: ''}]}}
    - <<: *merge-lists
      only: [metadata.generation, spec.containers]
      body: {spec: {containers: [{name: app, resources: {requests: {memory: '1073741824'}}}]}}
    - <<: *merge-lists
      only: [metadata.generation, spec.containers]
      body: {spec: {activeDeadlineSeconds: 5, containers: [{name: app, image: 'app:2'}]}}

- name: gated
  steps:
    - <<: *create
      only: [status]
      body:
        metadata: &a {name: a}
        spec: {containers: &app [{name: app, image: 'app:1'}], schedulingGates: [{name: g}]}
    - <<: *patch
      only: [spec.nodeSelector, spec.affinity]
      body:
        spec:
          nodeSelector: {a: b}
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [&term {matchExpressions: [{key: a, operator: Exists}]}]}}}
    - {<<: *patch, body: {spec: {nodeSelector: null, affinity: null}}}
    - <<: *patch
      body:
        spec:
          nodeSelector: {a: c}
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: b, operator: Exists}]}]}}}
    - {<<: *patch, body: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [*term, *term]}}}}}}
    - {<<: *patch, message: not compared, body: {spec: {affinity: {podAffinity: {}}}}}
    - {<<: *patch, only: [status], body: {spec: {schedulingGates: null, nodeSelector: {c: d}}}}
    - {<<: *patch, message: not compared, body: {spec: {nodeSelector: {e: f}}}}

- name: status
  steps:
    - {<<: *create, body: {metadata: *a, spec: {containers: *app, restartPolicy: Never, initContainers: [{name: i, image: x}]}}}
    - &status
      request: PATCH /api/v1/namespaces/$ns/pods/a/status
      headers: *merge
      body:
        status:
          observedGeneration: -1
          qosClass: Guaranteed
          nominatedNodeName: N
          conditions: [{type: a b, status: Perhaps, observedGeneration: -1}]
          podIPs: [{ip: 192.0.2.1}, {ip: 192.0.2.1}, {ip: x}]
          hostIP: 192.0.2.9
          hostIPs: [{ip: x}, {ip: 192.0.2.2}]
          resourceClaimStatuses: [{name: c, resourceClaimName: C}, {name: c}]
          containerStatuses: [{name: app, user: {linux: {uid: -1, gid: -1, supplementalGroups: [-1]}}}]
    - <<: *status
      only: [metadata.labels, metadata.ownerReferences, status]
      body:
        metadata: {labels: {a: b}, deletionTimestamp: '2001-02-03T04:05:06Z', ownerReferences: [{apiVersion: v1, kind: Node, name: n1, uid: u}]}
        status:
          observedGeneration: 1
          phase: Anything
          conditions: [{type: Ready, status: 'False', observedGeneration: 1}]
          podIPs: [{ip: 192.0.2.01}, {ip: '2001:db8::1'}]
          hostIP: 192.0.2.9
          extendedResourceClaimStatus: {resourceClaimName: c}
          initContainerStatuses: [{name: i, state: {terminated: {exitCode: 0}}}]
          containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}, allocatedResources: {cpu: 1}, allocatedResourcesStatus: [{name: x}], stopSignal: SIGHUP}]
    - <<: *status
      only: [status]
      body: {status: {observedGeneration: null, qosClass: null, podIP: 192.0.2.5, conditions: [{type: Ready, status: 'True'}]}}
    - {<<: *status, body: {status: {initContainerStatuses: [{name: i}], containerStatuses: [{name: app, state: {running: {}}}]}}}

- name: ephemeral-containers
  steps:
    - {<<: *create, body: {metadata: *a, spec: {containers: *app}}}
    - &debug
      request: PATCH /api/v1/namespaces/$ns/pods/a/ephemeralcontainers
      headers: *merge
      body: {metadata: {labels: {a: b}}, spec: {hostname: h, ephemeralContainers: [{name: e, image: x, targetContainerName: app}]}}
    - {<<: *debug, body: {spec: {ephemeralContainers: [{name: app, image: x}]}}}
    - {<<: *debug, message: not compared, body: {spec: {ephemeralContainers: [{name: e, image: 'y'}]}}}
    - {<<: *patch, message: not compared, body: {spec: {ephemeralContainers: null}}}
    - &static
      <<: *create
      body: {metadata: {name: b, annotations: {kubernetes.io/config.mirror: x}}, spec: {containers: *app, nodeName: n1}}
    - {<<: *debug, request: PATCH /api/v1/namespaces/$ns/pods/b/ephemeralcontainers}

- name: resize
  steps:
    - <<: *create
      body:
        metadata: *a
        spec:
          initContainers:
            - {name: i, image: x, resources: &small {requests: {cpu: 1}, limits: {cpu: 2}}}
            - {name: side, image: x, restartPolicy: Always, resources: *small}
          containers: [{name: app, image: x, resources: *small}]
    - &resize
      request: PATCH /api/v1/namespaces/$ns/pods/a/resize
      headers: {Content-Type: application/strategic-merge-patch+json}
      body:
        metadata: {labels: {a: b}}
        spec:
          hostname: h
          initContainers: [{name: side, resources: {requests: {cpu: 2}}}]
          containers: [{name: app, image: 'y', resources: {limits: {memory: 1Gi}}}]
    - {<<: *resize, body: {spec: {containers: [{name: app, resizePolicy: &policy [{resourceName: cpu, restartPolicy: NotRequired}]}], initContainers: [{name: i, resizePolicy: *policy}, {name: side, resizePolicy: *policy}]}}}
    - <<: *resize
      body:
        spec:
          initContainers: [{name: i, resources: {requests: {cpu: 2}}}, {name: side, resources: {limits: null, requests: {ephemeral-storage: 1}}}]
          containers: [{name: app, resources: {limits: {memory: null, ephemeral-storage: 1}, requests: {memory: null}}}]
    - {<<: *resize, body: {spec: {containers: [{name: more, image: x}], initContainers: [{name: j, image: x}]}}}
    - {<<: *resize, headers: *merge, body: {spec: {containers: [{name: other, image: x}], initContainers: [{name: j, image: x}, {name: k, image: x}]}}}
    - {<<: *status, only: [kind], body: {status: {containerStatuses: [{name: app, state: {running: {}}}]}}}
    - *resize
    - *static
    - {<<: *resize, request: PATCH /api/v1/namespaces/$ns/pods/b/resize, body: {}}
    - {<<: *create, body: {metadata: {name: c}, spec: {containers: *app}}}
    - {<<: *resize, request: PATCH /api/v1/namespaces/$ns/pods/c/resize, body: {spec: {containers: [{name: app, resources: *small}]}}}
    - <<: *resize
      request: PATCH /api/v1/namespaces/$ns/pods/c/resize
      only: ['spec.containers[0].resources']
      body: {spec: {containers: [{name: app, resources: {limits: {ephemeral-storage: 1}}}]}}
    - {<<: *create, body: {metadata: {name: unsized}, spec: {containers: *app, resources: {}}}}
    - {<<: *resize, request: PATCH /api/v1/namespaces/$ns/pods/unsized/resize, body: {}, only: [kind]}
    - {<<: *create, body: {metadata: {name: d}, spec: {containers: *app, resources: *small}}}
    - {<<: *resize, request: PATCH /api/v1/namespaces/$ns/pods/d/resize, body: {}}
    - <<: *create
      body:
        metadata: {name: f}
        spec:
          resourceClaims: [{name: c, resourceClaimName: c}]
          containers: [{name: app, image: x, resources: {<<: *small, claims: [{name: c}]}}]
    - &claimed {<<: *resize, request: PATCH /api/v1/namespaces/$ns/pods/f/resize, body: {spec: {containers: [{name: app, resources: {limits: {cpu: 3}}}]}}}
    - {<<: *claimed, body: {spec: {containers: [{name: app, resources: {claims: null}}]}}}
    - {<<: *create, body: {metadata: {name: e}, spec: {containers: *app, os: {name: windows}}}}
    - {<<: *resize, request: PATCH /api/v1/namespaces/$ns/pods/e/resize, body: {}}

- name: table
  mask: [^\d+s$, '\d+y']
  steps:
    - <<: *create
      body:
        metadata: *a
        spec:
          nodeName: n1
          readinessGates: [{conditionType: example.com/a}, {conditionType: example.com/b}]
          initContainers: [{name: side, image: x, restartPolicy: Always}, {name: i, image: x}]
          containers: [{name: a, image: x}, {name: b, image: x}]
    - &set {<<: *status, only: [kind], body: {status: {initContainerStatuses: [&side {name: side, started: true, ready: true, restartCount: 1}, {name: i, restartCount: 2}]}}}
    - &row
      request: GET /api/v1/namespaces/$ns/pods/a
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
      only: ['rows[0].cells', 'rows[0].conditions']
    - {<<: *set, body: {status: {initContainerStatuses: [*side, {name: i, state: {terminated: {exitCode: 1, signal: 9}}}]}}}
    - *row
    - {<<: *set, body: {status: {initContainerStatuses: [{name: side, state: {waiting: {reason: ErrImagePull}}}]}}}
    - *row
    - <<: *set
      body:
        status:
          phase: Running
          nominatedNodeName: n2
          podIP: 192.0.2.1
          conditions: [{type: example.com/a, status: 'True'}]
          initContainerStatuses: [*side, {name: i, restartCount: 2, state: {terminated: {exitCode: 0}}}]
          containerStatuses:
            - &done {name: a, state: {terminated: {exitCode: 0, reason: Completed}}}
            - {name: b, ready: true, restartCount: 3, state: {running: {}}, lastState: {terminated: {finishedAt: '2001-02-03T04:05:06Z'}}}
    - *row
    - {<<: *set, body: {status: {conditions: [{type: Ready, status: 'True'}]}}}
    - *row
    - {<<: *set, body: {status: {containerStatuses: [*done, {name: b, state: {terminated: {exitCode: 3}}}]}}}
    - *row
    - request: DELETE /api/v1/namespaces/$ns/pods/a
      only: [metadata.deletionGracePeriodSeconds, metadata.generation]
    - *row
    - {<<: *set, body: {status: {reason: NodeLost}}}
    - *row
    - {<<: *set, body: {status: {phase: Failed, reason: Evicted, containerStatuses: null}}}
    - *row

- name: field-selectors
  steps:
    - {<<: *create, body: {metadata: *a, spec: {containers: *app, nodeName: n1, hostNetwork: true, serviceAccountName: s}}}
    - {<<: *create, body: {metadata: {name: b}, spec: {containers: *app}}}
    - {<<: *set, body: {status: {podIP: 192.0.2.1}}}
    - &select
      request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: 'spec.host=n1,spec.hostNetwork=true,spec.serviceAccountName=s,status.podIP=192.0.2.1'}
      only: ['items[*].metadata.name', message]
    - {<<: *select, query: {fieldSelector: 'spec.hostNetwork=false,spec.restartPolicy=Always,status.nominatedNodeName='}}
    - {<<: *select, query: {fieldSelector: status.podIPs=192.0.2.1}}
    - {<<: *select, query: {fieldSelector: status.hostIP=192.0.2.1}}
