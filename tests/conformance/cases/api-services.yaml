# Dry runs only: a stored APIService would change the discovery that other scenarios read.
- name: rules
  steps:
    - &service
      request: POST /apis/apiregistration.k8s.io/v1/apiservices
      query: {dryRun: All}
      body: {metadata: {name: a}, spec: {caBundle: YWJj, insecureSkipTLSVerify: true, groupPriorityMinimum: 20001}}
    - <<: *service
      body:
        metadata: {name: 1.A}
        spec: {group: A, version: "1", versionPriority: 1001, service: {port: 0}, caBundle: YWJj, insecureSkipTLSVerify: true}
    - <<: *service
      body: {metadata: {name: v1.$group}, spec: &local {group: $group, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
    - <<: *service
      body: {metadata: {name: v1.$group}, spec: {<<: *local, service: {namespace: $ns, name: missing}}}

- name: table
  steps:
    - request: GET /apis/apiregistration.k8s.io/v1/apiservices/v1.apps
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
      only: [columnDefinitions, "rows[0].cells[0]", "rows[0].cells[1]", "rows[0].cells[2]"]
