# Each policy is for objects labelled `case: $id`, so that no other scenario meets it.
- name: messages-and-errors
  steps:
    - &policy
      request: POST /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
      only: [kind]
      body:
        metadata: {name: $id}
        spec:
          matchConstraints: &all
            objectSelector: &ours {matchLabels: {case: $id}}
            resourceRules: [&any {apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"]}]
          variables:
            - {name: broken, expression: object.absent}
            - {name: name, expression: object.metadata.name}
            - {name: loud, expression: variables.name.upperAscii()}
          validations:
            - {expression: " 1 == 2 "}
            - {expression: "false", message: " fixed "}
            - {expression: "false", message: unused, messageExpression: "' name ' + variables.loud"}
            - {expression: "false", message: after an error, messageExpression: "string(object.absent)"}
            - {expression: "false", message: after a blank, messageExpression: "' '"}
            - {expression: "false", message: after two lines, messageExpression: "'a\\nb'"}
            - {expression: " object.absent == 1 ", message: unused}
            - {expression: variables.broken == 1}
            - {expression: "true || variables.broken == 1"}
            - {expression: request.subResource == ''}
            - {expression: oldObject.data == object.data}
            - {expression: "false", messageExpression: "[request.operation, request.name, request.kind.kind, request.resource.resource, request.userInfo.username, string(request.dryRun), string(request.options.kind)].join(' ')"}
            - {expression: "false", messageExpression: "'in ' + namespaceObject.metadata.name + ' ' + namespaceObject.status.phase + string(has(dyn(namespaceObject).kind)) + string(has(dyn(namespaceObject).metadata.managedFields))"}
            - {expression: "!authorizer.requestResource.check('create').allowed()", message: may create}
            - {expression: "authorizer.serviceAccount('a', 'b').group('').resource('secrets').check('get').allowed()", message: may not get}
    - &warn
      request: POST /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
      only: [kind]
      body: {metadata: {name: $id}, spec: {policyName: $id, validationActions: [Warn, Audit]}}
    - &map
      request: POST /api/v1/namespaces/$ns/configmaps
      query: {dryRun: All}
      body: {metadata: &meta {name: a, labels: {case: $id}}}
      until: {"warnings[0]": "299 - \"Validation failed for ValidatingAdmissionPolicy '$id' with binding '$id': CREATE a ConfigMap configmaps admin true CreateOptions\""}
    - &class
      request: POST /apis/scheduling.k8s.io/v1/priorityclasses
      query: {dryRun: All}
      body: {metadata: *meta}
    - {<<: *class, request: POST /api/v1/namespaces}

- name: reasons-and-exemptions
  steps:
    - <<: *policy
      body:
        metadata: {name: $id}
        spec:
          matchConstraints:
            <<: *all
            excludeResourceRules: [{<<: *any, resourceNames: [spared]}]
          validations:
            - {expression: "request.name != 'big'", reason: RequestEntityTooLarge}
            - {expression: "false"}
    - &deny {<<: *warn, body: {metadata: {name: $id}, spec: {policyName: $id, validationActions: [Deny]}}}
    - &refused {<<: *map, until: {code: 422}}
    - &try {<<: *map, until: {}, body: {metadata: {<<: *meta, name: big}}}
    - {<<: *try, body: {metadata: {<<: *meta, name: spared}}}
    - request: POST /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
      query: {dryRun: All}
      body: {metadata: *meta}
    - {<<: *deny, query: {dryRun: All}, body: {metadata: *meta, spec: {policyName: a, validationActions: [Deny]}}}
    - request: POST /apis/authentication.k8s.io/v1/selfsubjectreviews
      query: {dryRun: All}
      only: [kind]
      body: {metadata: *meta}

- name: failure-policy-ignore
  steps:
    - <<: *policy
      body:
        metadata: {name: $id}
        spec:
          failurePolicy: Ignore
          matchConstraints: *all
          matchConditions: [{name: a, expression: "request.name != 'b' || object.absent == 1"}]
          validations: [{expression: object.absent == 1}, {expression: "request.name == 'c'"}]
          auditAnnotations: [{key: a, valueExpression: string(object.absent)}]
    - *deny
    - *refused
    - &b {<<: *try, body: {metadata: {<<: *meta, name: b}}}
    - &c {<<: *try, body: {metadata: {<<: *meta, name: c}}}

- name: errors-under-warn
  steps:
    - <<: *policy
      body:
        metadata: {name: $id}
        spec:
          matchConstraints: *all
          matchConditions:
            - {name: a, expression: "request.name != 'b' || object.absent == 1"}
            - {name: b, expression: "request.name != 'c' || namespaceObject == null"}
          validations: [{expression: "false"}]
          auditAnnotations: [{key: a, valueExpression: "request.name == 'a' ? string(object.absent) : ''"}]
    - *warn
    - *refused
    - *b
    - *c

- name: cost
  steps:
    - <<: *policy
      body:
        metadata: {name: $id}
        spec:
          matchConstraints: *all
          variables: [{name: ask, expression: "request.name == 'b'"}]
          validations:
            - expression: "request.name != 'a' || [1, 2, 3].all(n, authorizer.path('/').check('get').allowed())"
            - &dear {expression: "!variables.ask || [1, 2].all(n, authorizer.path('/').check('get').allowed())"}
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
            - *dear
    - *deny
    - *refused
    - *b
    - *c

- name: params-by-selector
  steps:
    - {request: POST /api/v1/namespaces/$ns/secrets, only: [kind], body: {metadata: {name: a, labels: {param: x}}}}
    - {request: POST /api/v1/namespaces/$ns/secrets, only: [kind], body: {metadata: {name: b, labels: {param: x}}}}
    - {request: POST /api/v1/namespaces/$ns/secrets, only: [kind], body: {metadata: {name: c}}}
    - &secrets
      <<: *policy
      body:
        metadata: {name: $id}
        spec:
          paramKind: {apiVersion: v1, kind: Secret}
          matchConstraints: *all
          validations: [{expression: params.metadata.name != object.metadata.name, messageExpression: "'like a ' + params.kind"}]
    - <<: *deny
      body: {metadata: {name: $id}, spec: {policyName: $id, validationActions: [Deny], paramRef: {selector: {matchLabels: {param: x}}, parameterNotFoundAction: Deny}}}
    - {<<: *refused, until: {"body.details.causes[0].message": "ValidatingAdmissionPolicy '$id' with binding '$id' denied request: like a Secret"}}
    - *b
    - *c
    - {<<: *c, request: POST /api/v1/namespaces/default/configmaps}
    - *class

- name: params-that-are-missing
  steps:
    - *secrets
    - <<: *deny
      body:
        metadata: {name: a-$id}
        spec:
          policyName: $id
          validationActions: [Deny]
          matchResources: {resourceRules: [{<<: *any, resourceNames: [b]}]}
          paramRef: {name: absent, namespace: $ns, parameterNotFoundAction: Allow}
    - <<: *deny
      body: {metadata: {name: b-$id}, spec: {policyName: $id, validationActions: [Deny], matchResources: {resourceRules: [{<<: *any, resourceNames: [c]}]}}}
    - <<: *deny
      body:
        metadata: {name: c-$id}
        spec:
          policyName: $id
          validationActions: [Audit]
          matchResources: {resourceRules: [{<<: *any, resourceNames: [a]}]}
          paramRef: {name: absent, parameterNotFoundAction: Deny}
    - {<<: *refused, until: {"body.details.causes[0].message": "ValidatingAdmissionPolicy '$id' with binding 'c-$id' denied request: failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction"}}
    - *b
    - *c

- name: params-of-no-kind
  steps:
    - <<: *policy
      body: {metadata: {name: $id}, spec: {paramKind: {apiVersion: $group/v1, kind: Absent}, matchConstraints: *all, validations: [{expression: "true"}]}}
    - *warn
    - *refused

- name: params-of-the-cluster
  steps:
    - <<: *policy
      body: {metadata: {name: $id}, spec: {paramKind: {apiVersion: v1, kind: Namespace}, matchConstraints: *all, validations: [{expression: "true"}]}}
    - <<: *deny
      body: {metadata: {name: $id}, spec: {policyName: $id, validationActions: [Deny], paramRef: {name: a, namespace: a, parameterNotFoundAction: Allow}}}
    - {<<: *refused, until: {"body.details.causes[0].message": "ValidatingAdmissionPolicy '$id' with binding '$id' denied request: failed to configure binding: paramRef.namespace must not be provided for a cluster-scoped `paramKind`"}}

- name: another-version
  steps:
    - <<: *policy
      body:
        metadata: {name: $id}
        spec:
          matchConstraints: {objectSelector: *ours, resourceRules: [{<<: *any, apiVersions: [v1], resources: [horizontalpodautoscalers]}]}
          validations:
            - expression: "false"
              messageExpression: "[string(object.apiVersion), string(object.spec.targetCPUUtilizationPercentage), request.kind.version, request.requestKind.version, request.resource.version].join(' ')"
    - *deny
    - <<: *refused
      request: POST /apis/autoscaling/v2/namespaces/$ns/horizontalpodautoscalers
      body: {metadata: *meta, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
