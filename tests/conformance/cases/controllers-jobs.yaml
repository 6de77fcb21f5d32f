# No kubelet runs, so the scenarios end pods themselves. A container that ended long ago has
# already served its back-off delay.
- name: runs-to-completion
  mask: &suffixes ['(?<=work-)[a-z0-9]{5}\b', '(?<=work-\d-)[a-z0-9]{5}\b']
  steps:
    - &create
      request: POST /apis/batch/v1/namespaces/$ns/jobs
      body:
        metadata: {name: work}
        spec:
          completions: 3
          parallelism: 2
          template: &template
            metadata: {labels: {app: work}, annotations: {note: kept}}
            spec: &pod
              restartPolicy: Never
              automountServiceAccountToken: false
              serviceAccountName: default
              containers: [{name: main, image: busybox}]
      only: [metadata.uid]
    - &job {request: GET /apis/batch/v1/namespaces/$ns/jobs/work, until: {body.status.active: 2}, only: [status]}
    - &waiting
      request: GET /api/v1/namespaces/$ns/pods
      query: {fieldSelector: status.phase=Pending}
      capture: {pod: 'items[0].metadata.name'}
      only: &shape
        - items[0].metadata.generateName
        - items[0].metadata.labels
        - items[0].metadata.annotations
        - items[0].metadata.finalizers
        - items[0].metadata.ownerReferences
        - items[0].spec.hostname
        - items[0].spec.containers[*].env
        - items[0].spec.initContainers[*].env
    - &ready
      request: PATCH /api/v1/namespaces/$ns/pods/$pod/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
      only: []
    - {<<: *job, until: {body.status.ready: 1}}
    - &succeed {<<: *ready, body: {status: {phase: Succeeded, conditions: null}}}
    - {<<: *job, until: {body.status.succeeded: 1, body.status.active: 2}}
    - &pick {<<: *waiting, until: {'body.items[0].status.phase': Pending}, only: []}
    - *succeed
    - {<<: *job, until: {body.status.succeeded: 2}}
    - *pick
    - *succeed
    - &complete {<<: *job, until: {'body.status.conditions[type=Complete].status': 'True'}}
    - &pods
      request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[*].metadata.finalizers': [null, null, null]}
      only: ['items[*].status.phase']
    - &event
      request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: reason=SuccessfulCreate}
      until: {'body.items[0].involvedObject.name': work}
      only: ['items[0].type', 'items[0].message', 'items[0].source', 'items[0].involvedObject.kind']
    - {<<: *event, query: {fieldSelector: reason=Completed}}

- name: work-queue-ends-with-its-last-pod
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {parallelism: 2, template: *template}}}
    - *job
    - *pick
    - *succeed
    - {<<: *job, until: {body.status.succeeded: 1}}
    - *pick
    - &fail
      <<: *ready
      body:
        status:
          phase: Failed
          containerStatuses:
            - {name: main, state: {terminated: {exitCode: 1, finishedAt: '2019-01-01T00:00:00Z'}}}
    - *complete

- name: nothing-to-do
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {completions: 0, template: *template}}}
    - *complete

- name: backoff-limit
  mask: *suffixes
  steps:
    - <<: *create
      body: {metadata: {name: work}, spec: {backoffLimit: 1, completions: 2, parallelism: 2, template: *template}}
    - *job
    - *pick
    - *fail
    - {<<: *job, until: {body.status.failed: 1, body.status.active: 2}}
    - *pick
    - *fail
    - &failed {<<: *job, until: {'body.status.conditions[type=Failed].status': 'True'}}
    - {<<: *pods, until: {'body.items[*].metadata.finalizers': [null, null]}}
    - {<<: *event, query: {fieldSelector: reason=BackoffLimitExceeded}}
    - {<<: *event, query: {fieldSelector: reason=SuccessfulDelete}}

- name: restarts-count-towards-the-limit
  steps:
    - <<: *create
      body: {metadata: {name: work}, spec: {backoffLimit: 2, template: {spec: {<<: *pod, restartPolicy: OnFailure}}}}
    - *pick
    - {<<: *ready, body: {status: {phase: Running, containerStatuses: [{name: main, restartCount: 2}]}}}
    - *failed

- name: a-deleted-pod-counts-as-failed
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {template: *template}}}
    - *pick
    - &delete {request: DELETE /api/v1/namespaces/$ns/pods/$pod, only: [metadata.finalizers]}
    - {<<: *job, until: {body.status.failed: 1, body.status.terminating: 0}}

- name: replaces-only-failed-pods
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {podReplacementPolicy: Failed, template: *template}}}
    - *pick
    - *delete
    - {<<: *job, until: {body.status.terminating: 1}}
    - *fail
    - {<<: *job, until: {body.status.failed: 1, body.status.active: 1}}

- name: deadline
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {activeDeadlineSeconds: 1, template: *template}}}
    - *failed
    - {<<: *event, query: {fieldSelector: reason=DeadlineExceeded}}

- name: failure-waits-for-terminating-pods
  steps:
    - <<: *create
      body: {metadata: {name: work}, spec: {template: {metadata: {finalizers: [example.com/hold]}, spec: *pod}}}
    - {<<: *pick, only: ['items[0].metadata.finalizers']}
    - &change
      request: PATCH /apis/batch/v1/namespaces/$ns/jobs/work
      headers: *merge
      body: {spec: {activeDeadlineSeconds: 1}}
      only: []
    - {<<: *job, until: {body.status.failed: 1, body.status.terminating: 1}}
    - *fail
    - *failed

- name: suspend-and-resume
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {suspend: true, template: *template}}}
    - {<<: *job, until: {'body.status.conditions[type=Suspended].status': 'True'}}
    - {<<: *change, body: {spec: {suspend: false}}}
    - {<<: *job, until: {body.status.active: 1}}
    - {<<: *change, body: {spec: {suspend: true}}}
    - {<<: *job, until: {'body.status.conditions[type=Suspended].status': 'True', body.status.terminating: 0}}
    - {<<: *pods, until: {body.items: []}}
    - {<<: *change, body: {spec: {suspend: false}}}
    - {<<: *job, until: {body.status.active: 1, 'body.status.conditions[type=Suspended].status': 'False'}}
    - {<<: *event, query: {fieldSelector: reason=Suspended}}
    - {<<: *event, query: {fieldSelector: reason=Resumed}}

- name: lower-parallelism
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {completions: 5, parallelism: 2, template: *template}}}
    - *job
    - {<<: *change, body: {spec: {parallelism: 1}}}
    - {<<: *job, until: {body.status.active: 1, body.status.terminating: 0}}

- name: indexed
  mask: *suffixes
  steps:
    - <<: *create
      body:
        metadata: {name: work}
        spec:
          completionMode: Indexed
          completions: 4
          parallelism: 4
          template:
            spec:
              <<: *pod
              initContainers: [{name: first, image: busybox, env: [{name: A, value: b}]}]
              containers:
                - {name: main, image: busybox}
                - {name: own, image: busybox, env: [{name: JOB_COMPLETION_INDEX, value: mine}]}
    - {<<: *job, until: {body.status.active: 4}}
    - &index0
      <<: *pick
      query: {fieldSelector: status.phase=Pending, labelSelector: batch.kubernetes.io/job-completion-index=0}
      only: *shape
    - *succeed
    - &index1
      <<: *pick
      query: {fieldSelector: status.phase=Pending, labelSelector: batch.kubernetes.io/job-completion-index=1}
    - *succeed
    - {<<: *job, until: {body.status.succeeded: 2}}
    - <<: *pick
      query: {fieldSelector: status.phase=Pending, labelSelector: batch.kubernetes.io/job-completion-index=2}
    - *succeed
    - {<<: *job, until: {body.status.succeeded: 3}}
    - {<<: *change, body: {spec: {completions: 2, parallelism: 2}}}
    - *complete

- name: backoff-limit-per-index
  steps:
    - <<: *create
      body:
        metadata: {name: work}
        spec: {completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1, template: *template}
    - *job
    - *index0
    - *fail
    - *index0
    - {<<: *job, until: {body.status.failed: 1}}
    - *fail
    - {<<: *job, until: {body.status.failed: 2}}
    - *index1
    - *succeed
    - *failed
    - {<<: *event, query: {fieldSelector: reason=FailedIndexes}}

- name: failure-policy-for-indexes
  steps:
    - <<: *create
      body:
        metadata: {name: work}
        spec:
          completionMode: Indexed
          completions: 3
          parallelism: 2
          backoffLimitPerIndex: 5
          maxFailedIndexes: 1
          podFailurePolicy:
            rules:
              - &ignore {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
              - {action: FailIndex, onExitCodes: {operator: NotIn, values: [7]}}
          template: *template
    - *job
    - *index0
    - &disrupt
      <<: *ready
      body:
        status:
          phase: Failed
          conditions:
            - {type: DisruptionTarget, status: 'True'}
            - {type: Ready, status: 'False', lastTransitionTime: '2019-01-01T00:00:00Z'}
    - *index0
    - *fail
    - {<<: *job, until: {body.status.failed: 1, body.status.active: 2}}
    - *index1
    - *fail
    - *failed

- name: failure-policy-by-exit-code
  mask: *suffixes
  steps:
    - <<: *create
      body:
        metadata: {name: work}
        spec:
          backoffLimit: 0
          podFailurePolicy:
            rules: [*ignore, {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1]}}]
          template: *template
    - *pick
    - *disrupt
    - *pick
    - *fail
    - *failed
    - {<<: *event, query: {fieldSelector: reason=PodFailurePolicy}}

- name: failure-policy-by-condition
  mask: *suffixes
  steps:
    - <<: *create
      body:
        metadata: {name: work}
        spec: {podFailurePolicy: {rules: [{<<: *ignore, action: FailJob}]}, template: *template}
    - *pick
    - *disrupt
    - *failed

- name: success-policy
  steps:
    - <<: *create
      body:
        metadata: {name: work}
        spec:
          completionMode: Indexed
          completions: 3
          parallelism: 3
          successPolicy: {rules: [{succeededIndexes: '0,2'}, {succeededIndexes: 1-2, succeededCount: 1}]}
          template: *template
    - {<<: *job, until: {body.status.active: 3}}
    - *index1
    - *succeed
    - *complete
    - {<<: *pods, until: {'body.items[*].metadata.finalizers': [null]}}

- name: time-to-live
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {ttlSecondsAfterFinished: 1, template: *template}}}
    - *pick
    - *succeed
    - {<<: *job, until: {code: 404}, only: [reason]}
    - {<<: *pods, until: {body.items: []}}

- name: orphans-lose-their-finalizer
  steps:
    - {<<: *create, body: {metadata: {name: work}, spec: {template: *template}}}
    - {<<: *job, until: {body.status.active: 1}}
    - {request: DELETE /apis/batch/v1/namespaces/$ns/jobs/work, query: {propagationPolicy: Background}, only: []}
    - {<<: *pods, until: {body.items: []}}

- name: adopts-and-releases
  steps:
    - request: POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: stray, labels: {app: work}}, spec: *pod}
      only: []
    - <<: *create
      body:
        metadata: {name: work}
        spec: {manualSelector: true, selector: {matchLabels: {app: work}}, template: *template}
    - &stray
      request: GET /api/v1/namespaces/$ns/pods/stray
      until: {'body.metadata.ownerReferences[0].name': work}
      only: [metadata.ownerReferences, metadata.finalizers]
    - {request: PATCH /api/v1/namespaces/$ns/pods/stray, headers: *merge, body: {metadata: {labels: null}}, only: []}
    - {<<: *stray, until: {body.metadata.ownerReferences: null, body.metadata.finalizers: null}}

- name: managed-by-another
  steps:
    - {<<: *create, body: {metadata: {name: other}, spec: {managedBy: example.com/queue, template: *template}}}
    - <<: *create
      body: {metadata: {name: work}, spec: {managedBy: kubernetes.io/job-controller, template: *template}}
    - {<<: *job, until: {body.status.active: 1}}
    - {request: GET /apis/batch/v1/namespaces/$ns/jobs/other, only: [status]}
    # Resuming is the one time that a running Job's start may move.
    - &report
      request: PATCH /apis/batch/v1/namespaces/$ns/jobs/other/status
      headers: *merge
      body: {status: {startTime: '2019-01-01T00:00:00Z', conditions: [{type: Suspended, status: 'True'}]}}
      only: [status, message]
    - {<<: *report, body: {status: {startTime: '2019-01-02T00:00:00Z'}}}
    - {<<: *report, body: {status: {startTime: '2019-01-02T00:00:00Z', conditions: null}}}
    - {<<: *report, body: {status: {startTime: '2019-01-03T00:00:00Z', conditions: [{type: Suspended, status: 'False'}]}}}
    - {<<: *report, body: {status: {startTime: '2019-01-04T00:00:00Z'}}}
