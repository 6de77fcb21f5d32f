- name: flow-schemas
  mask: &ages [^\d+s$]
  steps:
    - &schema
      request: POST /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas
      query: {dryRun: All}
      body:
        metadata: {name: $id}
        spec:
          matchingPrecedence: 1
          distinguisherMethod: {type: ByLuck}
          rules:
            - {}
            - subjects:
                - {kind: Robot}
                - {kind: User, group: {}, serviceAccount: {}}
                - {kind: Group, group: {}, user: {}}
                - {kind: ServiceAccount, serviceAccount: {}}
                - {kind: ServiceAccount, serviceAccount: {name: A, namespace: "*"}}
                - {kind: ServiceAccount}
              resourceRules:
                - {}
                - {verbs: &both ["*", a], apiGroups: *both, resources: *both, namespaces: *both}
                - {verbs: [get, eat], apiGroups: [""], resources: [a], namespaces: [A]}
              nonResourceRules:
                - {}
                - {verbs: [get], nonResourceURLs: *both}
                - {verbs: [get], nonResourceURLs: ["", a, /a b, /a//b, /a*, /*/a, /*/*, /a/*, /]}
    - {<<: *schema, body: {metadata: {name: $id}, spec: {matchingPrecedence: -1, priorityLevelConfiguration: {name: A}}}}
    - {<<: *schema, body: {metadata: {name: catch-all}, spec: {matchingPrecedence: 10001, priorityLevelConfiguration: {name: a}}}}
    - {<<: *schema, query: {}, body: {metadata: {name: $id}, spec: {priorityLevelConfiguration: {name: $id}}}}
    - request: GET /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$id
      until: {"body.status.conditions[0].status": "True"}
    - request: PATCH /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$id/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {conditions: [{}, {type: a}, {type: a}]}}
    - &table
      request: GET /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$id
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
    - request: POST /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations
      body: {metadata: {name: $id}, spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Queue, queuing: {}}}}}
    - request: GET /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$id
      until: {"body.status.conditions[0].status": "False"}
    - {<<: *table, request: GET /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$id}

- name: priority-levels
  steps:
    - &level
      request: POST /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations
      query: {dryRun: All}
      body: {metadata: {name: $id}, spec: {type: Exempt, limited: {}, exempt: {nominalConcurrencyShares: -1, lendablePercent: 101}}}
    - {<<: *level, body: {metadata: {name: $id}, spec: {type: Limited, exempt: {}}}}
    - {<<: *level, body: {metadata: {name: exempt}, spec: {type: Other}}}
    - {<<: *level, body: {metadata: {name: catch-all}, spec: {type: Limited, limited: {limitResponse: {type: Queue}}}}}
    - <<: *level
      body:
        metadata: {name: $id}
        spec:
          type: Limited
          limited: {nominalConcurrencyShares: -1, lendablePercent: -1, borrowingLimitPercent: -1, limitResponse: {type: Reject, queuing: {}}}
    - {<<: *level, body: {metadata: {name: $id}, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: -1, handSize: -1, queueLengthLimit: -1}}}}}}
    - {<<: *level, body: {metadata: {name: $id}, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 4}}}}}}
    - {<<: *level, body: {metadata: {name: $id}, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 10000001}}}}}}
    - {<<: *level, body: {metadata: {name: $id}, spec: {type: Limited, limited: {limitResponse: {type: Drop}}}}}
    - {<<: *level, body: {metadata: {name: $id}, spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}}
