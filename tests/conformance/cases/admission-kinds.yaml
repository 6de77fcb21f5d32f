- name: webhook-configurations
  mask: &ages [^\d+s$]
  steps:
    - &hooks
      request: POST /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
      query: {dryRun: All}
      body:
        metadata: {name: $id, finalizers: [plain]}
        webhooks:
          - &hook
            name: a.example.com
            clientConfig: {service: {namespace: $ns, name: absent}}
            sideEffects: None
            admissionReviewVersions: [v1]
            rules: &rules [{apiGroups: [$group], apiVersions: [v1], resources: [things], operations: [CREATE]}]
    - <<: *hooks
      body:
        metadata: {name: $id}
        webhooks:
          - {}
          - {<<: *hook, name: a.b, failurePolicy: x, matchPolicy: x, sideEffects: Some, timeoutSeconds: 31, reinvocationPolicy: x}
          - {<<: *hook, name: A, timeoutSeconds: 0, admissionReviewVersions: [v2, v2, V3], objectSelector: {matchLabels: {"": a}}}
          - *hook
          - <<: *hook
            matchConditions:
              - {}
              - {name: a b, expression: " object.x "}
              - {name: a, expression: params.x == 1}
              - {name: a, expression: variables.x == 1}
              - {name: b, expression: "null"}
    - <<: *hooks
      body:
        metadata: {name: $id}
        webhooks:
          - <<: *hook
            rules:
              - {}
              - {operations: &both ["*", x], apiGroups: *both, apiVersions: ["*", ""], resources: *both, scope: x}
              - {operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [x, "*", "", a/*, a/b, "*/c", d/c, "*/*", e/*]}
    - <<: *hooks
      body:
        metadata: {name: $id}
        webhooks:
          - {<<: *hook, clientConfig: {url: "https://127.0.0.1", service: {}}}
          - {<<: *hook, clientConfig: {url: ""}}
          - {<<: *hook, clientConfig: {url: "http://a:b@127.0.0.1/x?y=1#z"}}
          - {<<: *hook, clientConfig: {url: "127.0.0.1:8443/x"}}
          - {<<: *hook, clientConfig: {url: "localhost:8443"}}
          - {<<: *hook, clientConfig: {url: "//localhost/x"}}
          - {<<: *hook, clientConfig: {url: "x/y?z"}}
          - {<<: *hook, clientConfig: {url: "https://127.0.0.1:x"}}
          - {<<: *hook, clientConfig: {url: "https://127.0.0.1/%zz"}}
          - {<<: *hook, clientConfig: {url: "https://127.0.0.1/#%zz"}}
          - {<<: *hook, clientConfig: {url: "HTTPS://[::1]:8443/a b"}}
          - {<<: *hook, clientConfig: {service: {name: a, port: 0, path: a//B/}}}
          - {<<: *hook, clientConfig: {service: {namespace: a, port: 65536, path: //}}}
    - request: POST /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
      body: {metadata: {name: $id}, webhooks: [*hook]}
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$id
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {webhooks: [{name: a.example.com, timeoutSeconds: 3}]}
    - request: PUT /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$id
      body: {metadata: {name: $id}}
    - &table
      request: GET /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$id
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}

- name: policies
  mask: *ages
  steps:
    - &policy
      request: POST /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
      query: {dryRun: All}
      body: {metadata: {name: $id}, spec: {failurePolicy: x, paramKind: {}}}
    - <<: *policy
      body:
        metadata: {name: $id}
        spec:
          paramKind: {apiVersion: A_/1, kind: a b}
          matchConstraints: {matchPolicy: x, excludeResourceRules: [{resourceNames: [a/b, c, c]}]}
          matchConditions: [{name: a, expression: params.x == 1}, {name: b, expression: variables.n == 1}]
          variables:
            - {}
            - {name: a-b, expression: variables.n}
            - {name: in, expression: "1"}
            - {name: "n", expression: "1"}
            - {name: "n", expression: "'twice'"}
          validations:
            - {message: " ", messageExpression: " ", reason: Unauthorized}
            - {expression: variables.n, message: "a\nb", messageExpression: "1"}
            - {expression: "true &&\ntrue", message: "a\rb"}
            - {expression: "true &&\ntrue", messageExpression: "authorizer.path('/').check('get').reason()"}
            - {expression: " 1 + ", messageExpression: " 1 + "}
          auditAnnotations:
            - {}
            - {key: a, valueExpression: " 1 "}
            - {key: a, valueExpression: "null"}
            - {key: b, valueExpression: "authorizer.path('/').check('get').reason()"}
    - <<: *policy
      body: {metadata: {name: $id}, spec: {paramKind: {apiVersion: a/b/c, kind: A}, matchConstraints: &match {resourceRules: *rules}, validations: [{expression: params.a}]}}
    - <<: *policy
      body: {metadata: {name: $id}, spec: {paramKind: {apiVersion: a/, kind: A}, matchConstraints: *match, auditAnnotations: [{key: a, valueExpression: "''"}]}}
    - <<: *policy
      query: {}
      body:
        metadata: {name: $id}
        spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConstraints: *match, validations: [{expression: params.a == 1}]}
        status: {observedGeneration: 5}
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$id
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {paramKind: null}}
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$id/status
      headers: *merge
      body: {status: {typeChecking: {expressionWarnings: [{}, {fieldRef: " ", warning: a}]}, conditions: [{type: A}]}}
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$id/status
      headers: *merge
      body: {metadata: {labels: {a: b}, deletionTimestamp: "2020-01-02T03:04:05Z"}, spec: {failurePolicy: Ignore}, status: {observedGeneration: 1, typeChecking: {}}}
    - {<<: *table, request: GET /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$id}

- name: bindings
  mask: *ages
  steps:
    - &binding
      request: POST /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
      query: {dryRun: All}
      body: {metadata: {name: $id}, spec: {paramRef: {}}}
    - <<: *binding
      body:
        metadata: {name: $id}
        spec:
          policyName: A
          paramRef: {name: a/b, namespace: A_, selector: {matchLabels: {"": a}}, parameterNotFoundAction: x}
          matchResources: {resourceRules: [{}]}
          validationActions: [Deny, Warn, Warn, x]
    - <<: *binding
      query: {}
      body:
        metadata: {name: $id}
        spec:
          policyName: $id
          validationActions: [Audit]
          matchResources: {}
          paramRef:
            parameterNotFoundAction: Allow
            selector: {matchLabels: {b: c, a: b}, matchExpressions: [{key: k, operator: In, values: [x, z]}]}
    - &bindings {<<: *table, request: GET /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$id}
    - request: PATCH /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$id
      headers: *merge
      body: {spec: {paramRef: {selector: null, name: a}}}
    - *bindings

- name: params-must-be-readable
  steps:
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterroles
      body:
        metadata: {name: $id}
        rules:
          - {apiGroups: [admissionregistration.k8s.io], resources: ["*"], verbs: [create]}
          - {apiGroups: [""], resources: [configmaps], resourceNames: [open], verbs: [get]}
    - request: POST /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
      body: {metadata: {name: $id}, roleRef: {kind: ClusterRole, name: $id}, subjects: [{kind: User, name: $id}]}
    - <<: *policy
      headers: &user {Impersonate-User: $id}
      body: &maps {metadata: {name: $id}, spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConstraints: *match, validations: [{expression: "true"}]}}
      until: {code: 422}
    - &open
      <<: *binding
      headers: *user
      body: {metadata: {name: $id}, spec: {policyName: $id, validationActions: [Deny], paramRef: {name: open, parameterNotFoundAction: Deny}}}
    - {<<: *policy, query: {}, body: *maps}
    - *open
    - <<: *open
      body: {metadata: {name: $id}, spec: {policyName: $id, validationActions: [Deny], paramRef: {name: shut, parameterNotFoundAction: Deny}}}
    - <<: *policy
      query: {}
      body: {metadata: {name: b-$id}, spec: {paramKind: {apiVersion: $group/v1, kind: Absent}, matchConstraints: *match, validations: [{expression: "true"}]}}
    - <<: *open
      body: {metadata: {name: $id}, spec: {policyName: b-$id, validationActions: [Deny], paramRef: {name: open, parameterNotFoundAction: Deny}}}
