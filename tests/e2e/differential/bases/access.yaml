# What is stored here matches only groups, users and policies that do not exist.

Role:
  few rules: true
  apiVersion: rbac.authorization.k8s.io/v1
  bases:
    plain: {rules: [&rule {apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get, list]}]}

ClusterRole:
  apiVersion: rbac.authorization.k8s.io/v1
  bases:
    plain: {rules: [*rule, {nonResourceURLs: [/healthz], verbs: [get]}]}
    gathering: {aggregationRule: {clusterRoleSelectors: [{matchLabels: {gather: $id}}]}}
    viewing: {aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}]}}

RoleBinding:
  apiVersion: rbac.authorization.k8s.io/v1
  bases:
    plain: {roleRef: {kind: Role, name: $id}, subjects: [{kind: ServiceAccount, name: a}, {kind: User, name: $id}]}
    wide: &binding
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $id}
      subjects: [{kind: Group, name: $id}, {kind: ServiceAccount, name: a, namespace: $ns}]

ClusterRoleBinding:
  apiVersion: rbac.authorization.k8s.io/v1
  stores: bases
  bases:
    plain: *binding

CertificateSigningRequest:
  leniency: 1.5
  apiVersion: certificates.k8s.io/v1
  headers: {Impersonate-User: $id, Impersonate-Group: "system:masters"}
  selectable: [spec.signerName]
  subresources:
    approval: [{status.conditions: [{type: Approved, status: "True", reason: Fine}]}, {status.conditions: [{type: Denied, status: "True"}]}]
  bases:
    client: {spec: {request: &request LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHZE1GRUNBUUF3SGpFT01Bd0dBMVVFQXd3RllXeHBZMlV4RERBS0JnTlZCQW9NQTJSbGRqQXFNQVVHQXl0bApjQU1oQU5hbC9XdDlkcWNuN0VXdWxNS1RqOXpYR283WnI1MXhlR0hTTjFoMTYrSmFvQUF3QlFZREsyVndBMEVBCnpRNlV4djZjT29GQ0RoNDVJRTJEVnFYUzhmN1V0S1ZneEpjK1I1UUZNTjBibnNCRU9VWnM0Yk5Mc25xMEIwV3cKMTR3VjI5QnlWZmZibVpWTlNVYzhDUT09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=, signerName: kubernetes.io/kube-apiserver-client, usages: [client auth]}}
    custom: {spec: {request: *request, signerName: example.com/signer, expirationSeconds: 3600, usages: [digital signature, server auth]}}

TokenReview:
  few rules: true
  apiVersion: authentication.k8s.io/v1
  stores: nothing
  bases:
    plain: {spec: {token: unknown, audiences: [a]}}

SelfSubjectReview:
  leniency: 1.7
  few rules: true
  apiVersion: authentication.k8s.io/v1
  stores: nothing
  headers: &stranger {Impersonate-User: $id}
  bases:
    plain: {}

SubjectAccessReview:
  apiVersion: authorization.k8s.io/v1
  stores: nothing
  bases:
    resource: &review {metadata: &unnamed {name: ""}, spec: {user: $id, resourceAttributes: &attributes {namespace: $ns, verb: get, resource: pods}}}
    # Just one default role grants this path. Of several, the server would name any.
    path: {metadata: *unnamed, spec: {groups: ["system:authenticated"], nonResourceAttributes: &path {path: /api, verb: get}}}

LocalSubjectAccessReview:
  apiVersion: authorization.k8s.io/v1
  stores: nothing
  bases:
    resource: *review

SelfSubjectAccessReview:
  apiVersion: authorization.k8s.io/v1
  stores: nothing
  headers: *stranger
  bases:
    resource: {metadata: *unnamed, spec: {resourceAttributes: *attributes}}
    path: {metadata: *unnamed, spec: {nonResourceAttributes: *path}}

SelfSubjectRulesReview:
  apiVersion: authorization.k8s.io/v1
  stores: nothing
  headers: *stranger
  bases:
    plain: {spec: {namespace: $ns}}

ValidatingWebhookConfiguration:
  apiVersion: admissionregistration.k8s.io/v1
  stores: bases
  bases: &webhooks
    plain:
      webhooks:
        - &hook
          name: a.example.com
          clientConfig: {service: {namespace: $ns, name: absent}}
          sideEffects: None
          admissionReviewVersions: [v1]
          rules: &rules [{apiGroups: [$group], apiVersions: [v1], resources: [things], operations: [CREATE, UPDATE]}]
    service:
      webhooks:
        - <<: *hook
          clientConfig: {service: {namespace: $ns, name: absent, path: /check}}
          failurePolicy: Ignore
          timeoutSeconds: 5
          namespaceSelector: {matchLabels: {only: $id}}
          matchConditions: &conditions [{name: named, expression: "object.metadata.name != 'a'"}]

MutatingWebhookConfiguration:
  apiVersion: admissionregistration.k8s.io/v1
  stores: bases
  bases: *webhooks

ValidatingAdmissionPolicy:
  apiVersion: admissionregistration.k8s.io/v1
  stores: bases
  bases:
    plain: {spec: {matchConstraints: {resourceRules: *rules}, validations: [{expression: "object.spec.size < 5"}]}}
    full:
      spec:
        paramKind: {apiVersion: v1, kind: ConfigMap}
        failurePolicy: Ignore
        matchConstraints: {resourceRules: *rules, objectSelector: {matchLabels: {a: b}}}
        matchConditions: *conditions
        variables: [{name: size, expression: object.spec.size}]
        validations: [{expression: "variables.size < 5", message: too big, messageExpression: "'size ' + string(variables.size)", reason: Forbidden}]
        auditAnnotations: [{key: size, valueExpression: "'big'"}]

ValidatingAdmissionPolicyBinding:
  apiVersion: admissionregistration.k8s.io/v1
  stores: bases
  bases:
    plain: {spec: {policyName: $id, validationActions: [Deny]}}
    full: {spec: {policyName: $id, validationActions: [Warn, Audit], paramRef: {name: a, parameterNotFoundAction: Allow}, matchResources: {resourceRules: *rules}}}

APIService:
  apiVersion: apiregistration.k8s.io/v1
  stores: nothing
  bases:
    local: {metadata: {name: v1.$group}, spec: &served {group: $group, version: v1, groupPriorityMinimum: 100, versionPriority: 10}}
    remote: {metadata: {name: v1.$group}, spec: {<<: *served, service: {namespace: $ns, name: absent}, insecureSkipTLSVerify: true}}

FlowSchema:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  stores: bases
  bases:
    plain: {spec: {priorityLevelConfiguration: {name: global-default}}}
    full:
      spec:
        priorityLevelConfiguration: {name: $id}
        matchingPrecedence: 9000
        distinguisherMethod: {type: ByUser}
        rules:
          - subjects: [{kind: User, user: {name: $id}}, {kind: Group, group: {name: $id}}, {kind: ServiceAccount, serviceAccount: {namespace: $ns, name: a}}]
            resourceRules: [{verbs: [get], apiGroups: [""], resources: [pods], namespaces: ["*"]}]
            nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]

PriorityLevelConfiguration:
  apiVersion: flowcontrol.apiserver.k8s.io/v1
  stores: bases
  bases:
    rejecting: {spec: {type: Limited, limited: {nominalConcurrencyShares: 1, limitResponse: {type: Reject}}}}
    queuing: {spec: {type: Limited, limited: {nominalConcurrencyShares: 1, lendablePercent: 50, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}}}
