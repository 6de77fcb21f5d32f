- name: broken-roles
  steps:
    - request: &roles POST /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/roles
      body:
        metadata: {name: a/b}
        rules: &broken [{}, {nonResourceURLs: [/a], resources: [a]}, {nonResourceURLs: [/a], verbs: [get]}]
    - request: &cluster-roles POST /apis/rbac.authorization.k8s.io/v1/clusterroles
      body: {metadata: {name: r-$id}, rules: *broken, aggregationRule: {}}
    - request: *cluster-roles
      body:
        metadata: {name: r-$id}
        aggregationRule: {clusterRoleSelectors: [{}, {matchLabels: {a: b c}}, {matchExpressions: [{key: a, operator: Near}]}]}

- name: empty-rules-have-an-owner
  steps:
    - {request: *roles, body: {metadata: {name: a}, rules: []}}
    - request: PATCH /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/roles/a
      query: {fieldManager: other}
      headers: {Content-Type: application/apply-patch+yaml}
      body: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}

- name: broken-bindings
  steps:
    - request: &bindings POST /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/rolebindings
      body: &broken-binding
        metadata: {name: b-$id}
        roleRef: {apiGroup: x, kind: x, name: a/b}
        subjects: [{}, {kind: ServiceAccount, name: A, apiGroup: x}, {kind: User, apiGroup: x}]
    - request: &cluster-bindings POST /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
      body: *broken-binding
    - request: *cluster-bindings
      body: {metadata: {name: b-$id}, roleRef: {kind: Role}}

- name: binding-defaults-table-and-fixed-role
  mask: [^\d+s$]
  steps:
    - request: PUT /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/rolebindings/Any:Name
      body:
        metadata: {name: 'Any:Name'}
        roleRef: {kind: Role, name: r}
        subjects: [{kind: User, name: a}, {kind: User, name: b}, {kind: Group, name: c}, {kind: ServiceAccount, name: d}]
    - request: GET /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/rolebindings
      headers: {Accept: application/json;as=Table;v=v1;g=meta.k8s.io}
    - request: PUT /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/rolebindings/Any:Name
      body: {metadata: {name: 'Any:Name'}, roleRef: {kind: Role, name: other}}

- name: what-a-path-asks-for
  steps:
    - {request: GET /api/v1/watch/namespaces/$ns/pods/a, headers: &user {Impersonate-User: user-$id}}
    - {request: GET /api/v1/namespaces//pods, headers: *user}
    - {request: GET /api/v1/pods, query: {fieldSelector: metadata.name=a, watch: '1'}, headers: *user}
    - {request: DELETE /api/v1/namespaces/$ns/pods, headers: *user}
    - {request: PUT /api/v1/namespaces/$ns/finalize, headers: *user, body: {}}
    - {request: GET /apis/$group/v1/things/a/b/c, headers: *user}
    - {request: POST /apis/apps/v1, headers: *user, body: {}}
    - {request: GET /api, headers: {Impersonate-User: 'system:anonymous'}}
    - {request: GET /logs, headers: {Impersonate-User: <a&b>}}

- name: impersonated-identity
  steps:
    - request: &who POST /apis/authentication.k8s.io/v1/selfsubjectreviews
      headers: {Impersonate-User: a, Impersonate-Uid: b, Impersonate-Extra-Example.com%2fScope: c}
      body: {}
    - {request: *who, headers: {Impersonate-User: 'system:serviceaccount:$ns:a', Impersonate-Group: g}, body: {}}
    - {request: *who, headers: {Impersonate-User: 'system:serviceaccount:$ns:Not:One'}, body: {}}
    - {request: *who, headers: {Impersonate-User: 'system:anonymous', Impersonate-Group: 'system:masters'}, body: {}}
    - {request: *who, headers: {Impersonate-User: a, Impersonate-Group: 'system:unauthenticated'}, body: {}}

- name: granting
  steps:
    - request: *roles
      body: {metadata: {name: wide}, rules: &wide [{apiGroups: ['', a], resources: [secrets], resourceNames: [x, z], verbs: [get, list]}]}
    - request: *roles
      body:
        metadata: {name: author}
        rules:
          - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [create, update, patch, list]}
          - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: [free], verbs: [bind, escalate]}
    - request: *bindings
      body: {metadata: {name: author}, roleRef: {kind: Role, name: author}, subjects: &subjects [{kind: User, name: user-$id}]}
    - {request: GET /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/roles, headers: *user, until: {code: 200}, only: []}
    - {request: *roles, headers: *user, body: {metadata: {generateName: a-}, rules: *wide}}
    - {request: *roles, headers: *user, body: {metadata: {name: invalid}, rules: [{nonResourceURLs: [/a, /api], verbs: [get, put]}]}}
    - {request: *roles, headers: *user, body: &free {metadata: {name: free}, rules: *wide}}
    - {request: PUT /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/roles/free, headers: *user, body: *free}
    - {request: *bindings, headers: *user, body: {metadata: {name: a}, roleRef: {kind: Role, name: free}}}
    - {request: *bindings, headers: *user, body: {metadata: {name: b}, roleRef: {kind: Role, name: wide}}}
    - {request: *bindings, headers: *user, body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: absent}}}
    - {request: *bindings, headers: *user, body: {metadata: {name: b}, roleRef: {kind: Role}}}
    - {request: *bindings, headers: *user, body: {metadata: {name: b}, roleRef: {kind: Other, name: a}}}
    - request: &patch-wide PATCH /apis/rbac.authorization.k8s.io/v1/namespaces/$ns/roles/wide
      headers: &merging {Impersonate-User: user-$id, Content-Type: application/merge-patch+json}
      body: {metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: a}]}}
    - {request: *patch-wide, headers: *merging, body: {metadata: {resourceVersion: '1', labels: {a: b}}}}
    - request: *bindings
      body: {metadata: {name: dangling}, roleRef: {kind: Role, name: absent}, subjects: *subjects}
    - request: POST /apis/authorization.k8s.io/v1/selfsubjectrulesreviews
      headers: *user
      body: {spec: {namespace: $ns}}
      until: {body.status.evaluationError: role.rbac.authorization.k8s.io "absent" not found}
      only: [metadata, spec, status.incomplete, status.evaluationError]
    - {request: *roles, headers: *user, body: {metadata: {name: a}, rules: *wide}}

- name: aggregating-needs-every-right
  steps:
    - request: *cluster-roles
      body: {metadata: {name: r-$id}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [create, patch, get]}]}
    - request: *cluster-bindings
      body: {metadata: {name: b-$id}, roleRef: {kind: ClusterRole, name: r-$id}, subjects: *subjects}
    - {request: GET /api/v1/namespaces/$ns, headers: *user, until: {code: 200}, only: []}
    - request: *cluster-roles
      headers: *user
      body: {metadata: {name: g-$id}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: $id}}]}}
    - {request: *cluster-bindings, headers: *user, body: {metadata: {name: c-$id}, roleRef: {kind: Role, name: a}}}

- name: validation-comes-before-the-right-to-create
  steps:
    - request: *roles
      body: {metadata: {name: r}, rules: [{apiGroups: ['*'], resources: [leases], verbs: [update]}]}
    - request: *bindings
      body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: *subjects}
    - request: &put-lease PUT /apis/coordination.k8s.io/v1/namespaces/$ns/leases/a
      headers: *user
      body: {metadata: {name: a}, spec: {leaseDurationSeconds: -1}}
      until: {code: 422}
    - {request: *put-lease, headers: *user, body: {metadata: {name: a}}}

- name: access-reviews
  steps:
    - {request: &review POST /apis/authorization.k8s.io/v1/subjectaccessreviews, body: {}}
    - request: *review
      body:
        spec:
          user: a
          nonResourceAttributes: {path: /}
          resourceAttributes:
            fieldSelector: {rawSelector: a, requirements: [{operator: In}]}
            labelSelector: {}
    - request: *review
      body:
        spec:
          groups: ['system:masters']
          resourceAttributes:
            fieldSelector: {requirements: [{key: a, operator: In, values: [a]}, {key: a, operator: Exists}]}
            labelSelector: {rawSelector: a b}
    - {request: *review, body: {spec: {groups: ['system:authenticated'], nonResourceAttributes: {verb: get, path: /apis/a}}}}
    - request: &local POST /apis/authorization.k8s.io/v1/namespaces/absent-$id/localsubjectaccessreviews
      body: {spec: {user: a, resourceAttributes: {namespace: absent-$id}}}
    - {request: *local, body: {spec: {user: a, resourceAttributes: {}, nonResourceAttributes: {}}}}
    - {request: *local, body: {metadata: {name: a}, spec: {user: a, resourceAttributes: {}}}, message: not compared}
    - {request: POST /apis/authorization.k8s.io/v1/selfsubjectrulesreviews, body: {}}

- name: token-requests
  mask: &secrets ['eyJ[\w.-]+']
  steps:
    - {request: &token POST /api/v1/namespaces/$ns/serviceaccounts/a/token, body: {}}
    - &account {request: POST /api/v1/namespaces/$ns/serviceaccounts, body: {metadata: {name: a}}}
    - {request: *token, body: {}}
    - {request: *token, body: {spec: {expirationSeconds: 0}}}
    - {request: *token, body: {spec: {expirationSeconds: 4294967297}}}
    - {request: *token, body: {metadata: {name: b}}}
    - {request: *token, body: {metadata: {uid: b}}}
    - {request: *token, body: {spec: {boundObjectRef: {apiVersion: apps/v1, kind: Pod}}}}
    - {request: *token, body: {spec: {boundObjectRef: {kind: Secret}}}}
    - {request: *token, body: {spec: {boundObjectRef: {kind: Node, name: n-$id}}}}
    - request: &pods POST /api/v1/namespaces/$ns/pods
      body: {metadata: {name: p}, spec: {containers: &containers [{name: a, image: a}]}}
      only: []
    - {request: *token, body: {spec: {boundObjectRef: {kind: Pod, name: p}}}}
    - {request: POST /api/v1/namespaces/$ns/secrets, body: {metadata: {name: s}}}
    - {request: *token, body: {spec: {boundObjectRef: {kind: Secret, name: s, uid: other}}}}

- name: token-reviews
  mask: *secrets
  steps:
    - {request: &token-review POST /apis/authentication.k8s.io/v1/tokenreviews, body: {}}
    - {request: *token-review, body: {spec: {token: a.b.c}}}
    - {request: *token-review, body: {spec: {token: ' '}}}
    - *account
    - request: *pods
      body: {metadata: {name: p}, spec: {serviceAccountName: a, nodeName: absent, containers: *containers}}
      only: []
    - request: *token
      body: {spec: {audiences: [x, z], boundObjectRef: {kind: Pod, name: p}}}
      capture: {token: status.token}
    - {request: *token-review, body: {spec: {token: $token}}, only: [status]}
    - {request: *token-review, body: {spec: {token: $token, audiences: [z, w, x]}}, only: [status]}
    - {request: DELETE /api/v1/namespaces/$ns/pods/p, query: {gracePeriodSeconds: '0'}, only: []}
    - {request: *token-review, body: {spec: {token: $token, audiences: [x]}}, until: {body.status.authenticated: null}, only: [status]}
