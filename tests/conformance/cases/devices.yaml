- name: classes
  mask: &ages [^\d+s$]
  steps:
    - request: POST /apis/resource.k8s.io/v1/deviceclasses
      body:
        metadata: {name: $id}
        spec:
          selectors:
            - {}
            - cel: {}
            - cel: {expression: device.driver}
            - cel: {expression: dyn(true)}
            - cel: {expression: device.model == 'a'}
            - cel: {expression: "device.attributes.all(a, device.attributes.all(b, device.attributes.all(c, device.attributes.all(d, a == d))))"}
          config: [{}, {opaque: {}}, {opaque: {driver: a_b, parameters: [1]}}]
    - request: POST /apis/resource.k8s.io/v1/deviceclasses
      body:
        metadata: {name: $id}
        spec:
          extendedResourceName: "-"
          selectors:
            - cel: {expression: "device.attributes['a.com'].fast"}
            - cel: {expression: "device.capacity['a.com'].memory.compareTo(quantity('1Gi')) >= 0"}
            - cel: {expression: "device.attributes['a.com'].version.isGreaterThan(semver('1.0.0'))"}
            - cel: {expression: "cel.bind(a, device.attributes['a.com'], a.b && a.c.matches('a+'))"}
            - cel: {expression: "device.attributes['a.com'].model.lowerAscii().contains('a')"}
          config: [{opaque: &opaque {driver: a.com, parameters: {a: 1}}}]
    - request: PATCH /apis/resource.k8s.io/v1/deviceclasses/$id
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {spec: {selectors: null, config: null}}
    - request: PATCH /apis/resource.k8s.io/v1/deviceclasses/$id
      headers: *merge
      body: {spec: {extendedResourceName: a.com/a}}
    - &table
      request: GET /apis/resource.k8s.io/v1/deviceclasses/$id
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}

- name: requests
  steps:
    - &claim
      request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims
      body:
        metadata: {name: a}
        spec:
          devices:
            requests:
              - {}
              - {name: a, exactly: {count: -1}}
              - {name: a, exactly: {deviceClassName: A, allocationMode: All, count: 1}}
              - {name: b, exactly: {deviceClassName: a, allocationMode: Some}}
              - {name: c, exactly: {}, firstAvailable: [{}]}
              - {name: d, firstAvailable: [{name: a, deviceClassName: a}, {name: a}]}
            constraints:
              - {requests: [d/a, d/b, a/b/c, A, b, b]}
              - matchAttribute: model
              - matchAttribute: /
              - matchAttribute: a_b/1aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
              - matchAttribute: ""
              - matchAttribute: a/b/c
              - distinctAttribute: model
              - {matchAttribute: a/b, distinctAttribute: model}
            config: [{requests: [z]}]
    - <<: *claim
      body:
        metadata: {name: a}
        spec:
          devices:
            requests: [{name: a, firstAvailable: [&one {name: a, deviceClassName: a}, *one, *one, *one, *one, *one, *one, *one, *one]}]
    - <<: *claim
      body:
        metadata: {name: a}
        spec:
          devices:
            requests:
              - {name: a, exactly: {deviceClassName: a, capacity: {requests: {a: "1"}}, tolerations: [{key: a}]}}
              - {name: b, firstAvailable: [{<<: *one, tolerations: [{key: a, operator: Exists, effect: NoSchedule}]}]}
            constraints: [{matchAttribute: a/b, distinctAttribute: a/c}]
    - <<: *claim
      body:
        metadata: {name: b}
        spec:
          devices:
            requests:
              - name: a
                exactly:
                  deviceClassName: a
                  tolerations: [{key: "-", value: "-", effect: Never}, {operator: Exists, value: a}, {operator: Like}]
    - request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaimtemplates
      body: {metadata: {name: a}, spec: {metadata: {name: a, labels: {"-": a}}, spec: {devices: {requests: [{name: a}]}}}}

- name: admin-access
  steps:
    - &admin
      <<: *claim
      body: {metadata: {name: a}, spec: &admin-spec {devices: {requests: [{name: a, exactly: {deviceClassName: a, adminAccess: true}}]}}}
    - request: POST /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaimtemplates
      body: {metadata: {name: a}, spec: {spec: *admin-spec}}
    - {<<: *claim, body: {metadata: {name: b}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}}
    - request: PATCH /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims/b/status
      headers: *merge
      body: {status: {allocation: {devices: {results: [{request: a, driver: a, pool: a, device: a, adminAccess: true}]}}}}
    - request: PATCH /api/v1/namespaces/$ns
      headers: *merge
      body: {metadata: {labels: {resource.kubernetes.io/admin-access: "true"}}}
      only: [metadata.labels]
    - *admin

- name: allocations
  mask: *ages
  steps:
    - {<<: *claim, body: {metadata: {name: a, finalizers: [a.com/a]}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}}
    - request: PATCH /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims/a
      headers: *merge
      body: {spec: {devices: {requests: null}}}
    - &status
      request: PATCH /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims/a/status
      headers: *merge
      body:
        status:
          reservedFor: [{}, &pod {resource: pods, name: a, uid: a}, *pod]
          devices:
            - &device {driver: a, pool: a/b, device: a}
            - <<: *device
              data: 1
              conditions: [{}]
              networkData: {ips: [a, 1.2.3.4/8, 1.2.3.4/8, 01.2.3.4/8, "2001:DB8::1/64", "::ffff:1.2.3.4/120"]}
    - <<: *status
      body: {status: {allocation: {nodeSelector: {}, devices: {results: [{request: b, pool: A//b}], config: [{}, {source: Nowhere, opaque: *opaque}]}}}}
    - <<: *status
      body:
        status:
          allocation: {allocationTimestamp: "2010-01-01T00:00:00Z", devices: {results: [{<<: *device, request: a, shareID: a, bindingConditions: [a], tolerations: [{key: a}]}]}}
          reservedFor: [*pod]
          devices: [*device]
    - {<<: *status, body: {status: {allocation: {devices: {results: [{<<: *device, request: a, adminAccess: false}]}}}}}
    - request: DELETE /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims/a
    - {<<: *table, request: GET /apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims/a}
    - {<<: *status, body: {status: {reservedFor: [{<<: *pod, uid: b}]}}}
    - {<<: *status, body: {metadata: {labels: {a: b}}, status: {allocation: null, reservedFor: null}}}

- name: slices
  mask: *ages
  steps:
    - &slice
      request: POST /apis/resource.k8s.io/v1/resourceslices
      body: {metadata: {name: $id}, spec: {pool: {generation: -1}, nodeName: "", allNodes: false, perDeviceNodeSelection: true}}
    - <<: *slice
      body:
        metadata: {name: $id}
        spec:
          <<: &pool {driver: a.com, pool: {name: a, resourceSliceCount: 1}}
          nodeName: A
          nodeSelector: {nodeSelectorTerms: [{}, {}]}
          allNodes: true
          devices:
            - {name: A, attributes: {"-": {}, a: {int: 1, bool: true}, b: {version: v1.0.0}}, capacity: {a/: {value: "1"}}}
            - name: A
              attributes:
                aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb:
                  string: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    - <<: *slice
      body:
        metadata: {name: $id}
        spec:
          <<: *pool
          nodeName: $id
          sharedCounters: [{}]
          devices: [{name: a, taints: [{}], bindsToNode: true, allNodes: true, capacity: {a: {value: 1024Mi, requestPolicy: {}}}}]
    - request: PATCH /apis/resource.k8s.io/v1/resourceslices/$id
      headers: *merge
      body: {spec: {driver: b, pool: {name: b}, nodeName: b}}
    - {<<: *table, request: GET /apis/resource.k8s.io/v1/resourceslices, query: {includeObject: None, fieldSelector: "spec.nodeName=$id,spec.driver=a.com"}}
