# Nothing here waits for the clock: a CronJob whose last run is long past is due at once.
- name: starts-the-latest-missed-run
  mask: &dates ['(?<=tick-)\d{8}', '^20\d\d(?=-01-01T\d\d:\d\d:\d\d\+)']
  steps:
    - &create
      request: POST /apis/batch/v1/namespaces/$ns/cronjobs
      body:
        metadata: {name: tick}
        spec: &spec
          schedule: 30 4 1 jan *
          timeZone: Asia/Tokyo
          jobTemplate:
            metadata: {labels: {app: tick}, annotations: {note: kept}, finalizers: [example.com/dropped]}
            spec:
              backoffLimit: 0
              template: &template
                spec:
                  restartPolicy: Never
                  automountServiceAccountToken: false
                  serviceAccountName: default
                  containers: [{name: main, image: busybox}]
      capture: {uid: metadata.uid}
      only: [metadata.uid]
    - &rewind
      request: PATCH /apis/batch/v1/namespaces/$ns/cronjobs/tick/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {lastScheduleTime: '2019-01-01T00:00:00Z'}}
      only: []
    - &started
      request: GET /apis/batch/v1/namespaces/$ns/cronjobs/tick
      until: {'body.status.active[0].kind': Job}
      only: ['status.active[*].apiVersion', 'status.active[*].name', 'status.active[*].namespace', status.lastScheduleTime]
    - request: GET /apis/batch/v1/namespaces/$ns/jobs
      only:
        - items[*].metadata.name
        - items[*].metadata.labels
        - items[*].metadata.annotations
        - items[*].metadata.finalizers
        - items[*].metadata.ownerReferences
    - &event
      request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: 'involvedObject.kind=CronJob,reason=SuccessfulCreate'}
      until: {'body.items[0].involvedObject.name': tick}
      only: ['items[0].type', 'items[0].message', 'items[0].source']
    - &pick
      request: GET /api/v1/namespaces/$ns/pods
      until: {'body.items[0].status.phase': Pending}
      capture: {pod: 'items[0].metadata.name'}
      only: []
    - &succeed
      request: PATCH /api/v1/namespaces/$ns/pods/$pod/status
      headers: *merge
      body: {status: {phase: Succeeded}}
      only: []
    - {<<: *started, until: {body.status.active: null}, only: [status]}
    - {<<: *event, query: {fieldSelector: reason=SawCompletedJob}}

- name: history-limit
  mask: *dates
  steps:
    - {<<: *create, body: {metadata: {name: tick}, spec: {<<: *spec, failedJobsHistoryLimit: 0}}}
    - *rewind
    - *started
    - *pick
    - {<<: *succeed, body: {status: {phase: Failed}}}
    - &jobs {request: GET /apis/batch/v1/namespaces/$ns/jobs, until: {body.items: []}, only: ['items[*].metadata.name']}
    - {<<: *started, until: {body.status.active: null}, only: [status]}
    - {<<: *event, query: {fieldSelector: 'involvedObject.kind=CronJob,reason=SuccessfulDelete'}}

- name: a-deleted-job-is-not-run-again
  mask: *dates
  steps:
    - *create
    - *rewind
    - {<<: *started, capture: {job: 'status.active[0].name'}}
    - {request: DELETE /apis/batch/v1/namespaces/$ns/jobs/$job, query: {propagationPolicy: Background}, only: []}
    - {<<: *started, until: {body.status.active: null}, only: [status]}
    - *jobs
    - {<<: *event, query: {fieldSelector: reason=MissingJob}}

- name: forbid
  mask: *dates
  steps:
    - {<<: *create, body: {metadata: {name: tick}, spec: {<<: *spec, concurrencyPolicy: Forbid}}}
    - &earlier
      request: POST /apis/batch/v1/namespaces/$ns/jobs
      body:
        metadata:
          name: earlier
          ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: tick, uid: $uid, controller: true}]
        spec: {template: *template}
      capture: {job: metadata.uid}
      only: []
    - {<<: *event, query: {fieldSelector: reason=UnexpectedJob}}
    - &overlap
      <<: *rewind
      body:
        status:
          lastScheduleTime: '2019-01-01T00:00:00Z'
          active: [{apiVersion: batch/v1, kind: Job, namespace: $ns, name: earlier, uid: $job}]
    - {<<: *event, query: {fieldSelector: reason=JobAlreadyActive}}
    - {<<: *jobs, until: {}}
    - *pick
    - *succeed
    - {<<: *event, query: {fieldSelector: 'involvedObject.kind=CronJob,reason=SuccessfulCreate'}}
    - {<<: *jobs, until: {}}

- name: replace
  mask: *dates
  steps:
    - {<<: *create, body: {metadata: {name: tick}, spec: {<<: *spec, concurrencyPolicy: Replace}}}
    - *earlier
    - *overlap
    - *event
    - {<<: *jobs, until: {}}
    - {<<: *event, query: {fieldSelector: 'involvedObject.kind=CronJob,reason=SuccessfulDelete'}}

- name: suspended-then-too-many-missed
  mask: *dates
  steps:
    - <<: *create
      body: {metadata: {name: tick}, spec: {<<: *spec, schedule: '@monthly', suspend: true}}
    - {<<: *rewind, body: {status: {lastScheduleTime: '2001-01-01T00:00:00Z'}}}
    - *jobs
    - request: PATCH /apis/batch/v1/namespaces/$ns/cronjobs/tick
      headers: *merge
      body: {spec: {suspend: false}}
      only: []
    - *event
    - {<<: *event, query: {fieldSelector: reason=TooManyMissedTimes}}

- name: starting-deadline
  steps:
    - {<<: *create, body: {metadata: {name: tick}, spec: {<<: *spec, startingDeadlineSeconds: 1}}}
    - *rewind
    - *earlier
    - {<<: *event, query: {fieldSelector: reason=UnexpectedJob}}
    - {<<: *jobs, until: {}}
    - {<<: *started, until: {}, only: [status]}
