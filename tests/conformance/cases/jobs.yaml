- name: generated-selector
  steps:
    - request: &jobs POST /apis/batch/v1/namespaces/$ns/jobs
      body:
        metadata: {name: a.b}
        spec: {template: &template {spec: &pod {restartPolicy: Never, containers: [{name: c, image: i}]}}}
    - request: *jobs
      body: {metadata: {name: b}, spec: {parallelism: 2, template: &labelled {metadata: {labels: {a: b}}, spec: *pod}}}
      only: [metadata.labels, spec.completions]
    - request: *jobs
      body: {metadata: {name: c, labels: {a: b}}, spec: {template: *labelled}}
      only: [metadata.labels]
    - {request: *jobs, body: {metadata: &x {name: x}, spec: {selector: {matchLabels: {a: b}}, template: *template}}}
    - {request: *jobs, body: {metadata: *x, spec: {manualSelector: true, template: *template}}}
    - {request: *jobs, body: {metadata: *x, spec: {template: {metadata: {labels: {job-name: q, controller-uid: r}}}}}}
    - {request: *jobs, body: {metadata: &long {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {template: *template}}}
    - {request: *jobs, body: {metadata: *long, spec: {template: *labelled}}}
    - request: *jobs
      body: {metadata: {name: manual}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: *labelled}}
      only: [metadata.labels, spec.selector]
    - request: PATCH /apis/batch/v1/namespaces/$ns/jobs/manual
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {manualSelector: false}}

- name: limits-and-modes
  steps:
    - request: *jobs
      body:
        metadata: *x
        spec:
          template: *template
          parallelism: -1
          completions: -1
          activeDeadlineSeconds: -1
          backoffLimit: -1
          ttlSecondsAfterFinished: -1
          backoffLimitPerIndex: -1
          managedBy: x
          completionMode: x
          podReplacementPolicy: x
    - {request: *jobs, body: {metadata: *x, spec: {template: *template, maxFailedIndexes: 1, managedBy: a.b/c d, successPolicy: {}}}}
    - request: *jobs
      body:
        metadata: *x
        spec:
          template: {spec: {<<: *pod, restartPolicy: OnFailure}}
          completionMode: Indexed
          parallelism: 100001
          podFailurePolicy: {}
          successPolicy: {}
    - request: *jobs
      body:
        metadata: *x
        spec:
          <<: &huge {template: *template, completionMode: Indexed, parallelism: 10001, completions: 100001}
          backoffLimitPerIndex: 1
          maxFailedIndexes: 100002
    - {request: *jobs, body: {metadata: *x, spec: {<<: *huge, backoffLimitPerIndex: 1}}}
    - {request: *jobs, body: {metadata: *x, spec: *huge}, only: [spec.backoffLimit]}

- name: policies
  steps:
    - request: *jobs
      body:
        metadata: *x
        spec:
          template: *template
          podReplacementPolicy: TerminatingOrFailed
          podFailurePolicy:
            rules:
              - {}
              - {action: x, onExitCodes: {containerName: z}, onPodConditions: [{type: a b, status: x}]}
              - {action: FailIndex, onExitCodes: {operator: In, values: [0, 2, 2, 1]}}
    - request: *jobs
      body:
        metadata: {name: a.b}
        spec:
          <<: &indexed {template: *template, completionMode: Indexed, completions: 5, parallelism: 5}
          successPolicy:
            rules:
              - {}
              - {succeededCount: -1}
              - {succeededCount: 6, succeededIndexes: 1-2}
              - {succeededIndexes: a}
              - {succeededIndexes: 1-2-3}
              - {succeededIndexes: '2,1'}
              - {succeededIndexes: 2-2}
              - {succeededIndexes: '2,1-7'}
              - {succeededIndexes: 2-7, succeededCount: 1}

- name: updates
  steps:
    - {request: *jobs, body: {metadata: {name: a}, spec: {template: *template}}, only: [kind]}
    - {request: *jobs, body: {metadata: {name: b}, spec: {<<: *indexed, suspend: true}}, only: [kind]}
    - request: &a PATCH /apis/batch/v1/namespaces/$ns/jobs/a
      headers: *merge
      body:
        spec:
          completions: 3
          completionMode: Indexed
          backoffLimitPerIndex: 1
          managedBy: a.b/c
          selector: {matchLabels: {a: b}}
          successPolicy: {rules: [{succeededCount: 1}]}
          podFailurePolicy:
            rules: [{action: Count, onExitCodes: {operator: In, values: [1]}}, {action: Ignore, onPodConditions: [{type: a}]}]
    - {request: *a, headers: *merge, body: {spec: {completions: 3}}}
    - request: *a
      headers: *merge
      body: &placed
        spec:
          template:
            metadata: {annotations: {a: b}}
            spec: {nodeSelector: {a: b}, affinity: {nodeAffinity: {}}, schedulingGates: [{name: g}]}
      message: not compared
    - {request: &b PATCH /apis/batch/v1/namespaces/$ns/jobs/b, headers: *merge, body: *placed, only: [metadata.generation]}
    - {request: *b, headers: *merge, body: {spec: {template: {spec: {affinity: null}}}}, only: [metadata.generation]}
    - {request: *b, headers: *merge, body: {spec: {template: {spec: {hostname: h}}}}, message: not compared}
    - {request: *b, headers: *merge, body: {spec: {completions: 2, parallelism: 2}}, only: [metadata.generation]}

- name: status
  mask: &ages ['^\d+s$', '^\d+y(\d+d)?$']
  steps:
    - {request: *jobs, body: {metadata: {name: a}, spec: {template: *template, parallelism: 2}}, only: [kind]}
    - {request: *jobs, body: {metadata: {name: b}, spec: {<<: *indexed, backoffLimitPerIndex: 1}}, only: [spec.backoffLimit]}
    - request: &a-status PATCH /apis/batch/v1/namespaces/$ns/jobs/a/status
      headers: *merge
      body:
        status:
          active: -1
          failed: -1
          ready: -1
          completedIndexes: x
          failedIndexes: z
          uncountedTerminatedPods: {succeeded: ['', a, a], failed: [a]}
          startTime: &later '2011-01-01T00:00:00Z'
          completionTime: &earlier '2010-01-01T00:00:00Z'
    - request: *a-status
      headers: *merge
      body:
        status:
          active: 1
          ready: 2
          terminating: 1
          uncountedTerminatedPods: {failed: [a]}
          conditions: [&complete {type: Complete, status: 'True'}, &failed {type: Failed, status: 'True'}]
    - request: &b-status PATCH /apis/batch/v1/namespaces/$ns/jobs/b/status
      headers: *merge
      body:
        status:
          completedIndexes: 0,2-4
          failedIndexes: 1,3
          conditions: [*complete, *failed, &met {type: SuccessCriteriaMet, status: 'True'}, &target {type: FailureTarget, status: 'True'}]
    - {request: *b-status, headers: *merge, body: {status: {completedIndexes: '7', failedIndexes: a}}}
    - request: *a-status
      headers: *merge
      body: {status: {failed: 2, succeeded: 2, startTime: *earlier, completionTime: *later, conditions: [*complete, *met]}}
      only: [status]
    - request: *a-status
      headers: *merge
      body: {status: {failed: 1, succeeded: 1, startTime: null, completionTime: *earlier, conditions: null}}
    - {request: *b-status, headers: *merge, body: {status: {succeeded: 2, startTime: *earlier, conditions: [*target]}}, only: [status]}
    - {request: *b-status, headers: *merge, body: {status: {succeeded: 1, conditions: [*met]}}}
    - request: *jobs
      body: {metadata: {name: c}, spec: {<<: *indexed, successPolicy: {rules: [{succeededCount: 1}]}}}
      only: [kind]
    - request: PATCH /apis/batch/v1/namespaces/$ns/jobs/c/status
      headers: *merge
      body: {status: {conditions: [*complete]}}
    - request: GET /apis/batch/v1/namespaces/$ns/jobs
      <<: &table
        headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
        only: ['columnDefinitions[*].name', 'columnDefinitions[*].type', 'rows[*].cells']
    - {request: GET /apis/batch/v1/namespaces/$ns/jobs, query: {fieldSelector: status.successful=0}, only: ['items[*].metadata.name']}
    - {request: GET /apis/batch/v1/namespaces/$ns/jobs, query: {fieldSelector: spec.suspend=true}}

- name: cron-job
  mask: *ages
  steps:
    - request: &cron-jobs POST /apis/batch/v1/namespaces/$ns/cronjobs
      body:
        metadata: {name: a.b}
        spec:
          schedule: ', ? */2 JAN-dec sun'
          timeZone: America/Argentina/Salta
          jobTemplate: {spec: {template: *template, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: a}]}]}}}
    - request: *cron-jobs
      body:
        metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
        spec:
          timeZone: ''
          concurrencyPolicy: x
          startingDeadlineSeconds: -1
          successfulJobsHistoryLimit: -1
          failedJobsHistoryLimit: -1
          jobTemplate: {spec: {manualSelector: true, selector: {}, backoffLimitPerIndex: 1, successPolicy: {}}}
    - {request: GET /apis/batch/v1/namespaces/$ns/cronjobs, <<: *table}
    - <<: &change {request: PATCH /apis/batch/v1/namespaces/$ns/cronjobs/a.b, headers: *merge, only: [details.causes]}
      body: {spec: {schedule: '@every 1h30m', timeZone: Etc/GMT+1}}
    - {<<: *change, body: {spec: {schedule: a b, timeZone: Local}}}
    - {<<: *change, body: {spec: {schedule: '@x', timeZone: local}}}
    - {<<: *change, body: {spec: {schedule: '@every x', timeZone: x/../y}}}
    - {<<: *change, body: {spec: {schedule: '@every 1', timeZone: Mars/Tharsis}}}
    - {<<: *change, body: {spec: {schedule: '@every 1d', timeZone: utc}}}
    - {<<: *change, body: {spec: {schedule: '60 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '* * 0 * *'}}}
    - {<<: *change, body: {spec: {schedule: '5-1 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '1-2-3 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '*/0 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '*/1/2 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '*/-1 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '* * * foo *'}}}
    - {<<: *change, body: {spec: {schedule: '61/2 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: '*-3 * * * 7'}}}
    - {<<: *change, body: {spec: {schedule: '99999999999999999999 * * * *'}}}
    - {<<: *change, body: {spec: {schedule: 'TZ=x * * * * *'}}}
    - {<<: *change, body: {spec: {schedule: 'CRON_TZ=UTC @daily'}}}
