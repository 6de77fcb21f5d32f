- name: follows-pods
  mask: &suffix ['(?<=web-)[a-z0-9]{5}$']
  steps:
    - &node
      request: POST /api/v1/nodes
      body:
        metadata: {name: node-$id, labels: {topology.kubernetes.io/zone: east}}
        spec: {taints: [{key: example.com/reserved, effect: NoSchedule}]}
      only: []
    - &service
      request: POST /api/v1/namespaces/$ns/services
      body:
        metadata: {name: web, labels: {tier: front}}
        spec: &spec {selector: {app: web}, ports: [{name: http, port: 80, targetPort: 8080, appProtocol: http}]}
      only: [metadata.uid]
    - &slices
      request: GET /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices
      until: {'body.items[*].addressType': [IPv4]}
      only: &whole
        - items[*].metadata.name
        - items[*].metadata.generateName
        - items[*].metadata.labels
        - items[*].metadata.annotations
        - items[*].metadata.ownerReferences
        - items[*].addressType
        - items[*].ports
        - items[*].endpoints
    - &endpoints
      request: GET /api/v1/namespaces/$ns/endpoints/web
      until: {code: 200}
      only: [metadata.labels, metadata.annotations, metadata.ownerReferences, subsets]
    - &pod
      request: POST /api/v1/namespaces/$ns/pods
      body:
        metadata: {name: a, labels: {app: web}, finalizers: [example.com/hold]}
        spec: &runs
          nodeName: node-$id
          automountServiceAccountToken: false
          serviceAccountName: default
          containers: [{name: main, image: nginx, ports: [{name: http, containerPort: 8080}]}]
      only: [metadata.uid]
    - &status
      request: PATCH /api/v1/namespaces/$ns/pods/a/status
      headers: &merge {Content-Type: application/merge-patch+json}
      body: {status: {phase: Running, podIP: 10.244.0.1}}
      only: []
    - &unready
      <<: *slices
      until: {'body.items[0].endpoints[0].conditions.ready': false}
      only: ['items[*].ports', 'items[*].endpoints']
    - &subsets {<<: *endpoints, until: {'body.subsets[0].notReadyAddresses[0].ip': 10.244.0.1}, only: [subsets]}
    - &ready
      <<: *status
      body: &up {status: {phase: Running, podIP: 10.244.0.1, conditions: [{type: Ready, status: 'True'}]}}
    - &serving {<<: *unready, until: {'body.items[0].endpoints[0].conditions.ready': true}}
    - &listed {<<: *subsets, until: {'body.subsets[0].addresses[0].ip': 10.244.0.1}}
    - &delete {request: DELETE /api/v1/namespaces/$ns/pods/a, only: []}
    - *unready
    - {<<: *subsets, until: {body.subsets: null}}
    - {<<: *status, body: {status: {phase: Succeeded}}}
    - {<<: *unready, until: {'body.items[*].endpoints': [null]}}
    - &release
      {request: PATCH /api/v1/namespaces/$ns/pods/a, headers: *merge, body: {metadata: {finalizers: null}}, only: []}
    - {request: DELETE /api/v1/namespaces/$ns/services/web, only: []}
    - &none {<<: *unready, until: {body.items: []}}
    - {<<: *subsets, until: {code: 404}}

- name: publishes-what-is-not-ready
  steps:
    - *node
    - {<<: *service, body: {metadata: {name: web}, spec: {<<: *spec, publishNotReadyAddresses: true}}}
    - *pod
    - *status
    - *serving
    - *listed
    - *delete
    - {<<: *unready, until: {'body.items[0].endpoints[0].conditions.terminating': true}}
    - *listed
    - *release

- name: headless-with-host-names
  mask: *suffix
  steps:
    - *node
    - <<: *pod
      body: {metadata: {name: a, labels: {app: web}}, spec: {<<: *runs, hostname: first, subdomain: web}}
    - *ready
    - {<<: *service, body: {metadata: {name: web}, spec: {selector: {app: web}, clusterIP: None}}}
    - {<<: *serving, only: *whole}
    - {<<: *endpoints, until: {'body.subsets[0].addresses[0].ip': 10.244.0.1}}

- name: named-ports-split-slices
  steps:
    - *node
    - &plain {<<: *pod, body: {metadata: {name: a, labels: {app: web}}, spec: *runs}}
    - <<: *pod
      body:
        metadata: {name: b, labels: {app: web}}
        spec: {<<: *runs, containers: [{name: main, image: nginx, ports: [{name: http, containerPort: 9090}]}]}
    - <<: *pod
      body: {metadata: {name: c, labels: {app: web}}, spec: {<<: *runs, containers: [{name: main, image: nginx}]}}
    - *ready
    - &second {<<: *status, request: PATCH /api/v1/namespaces/$ns/pods/b/status, body: {status: {podIP: 10.244.0.2}}}
    - {<<: *status, request: PATCH /api/v1/namespaces/$ns/pods/c/status, body: {status: {podIP: 10.244.0.3}}}
    - {<<: *service, body: {metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}}
    - <<: *slices
      until: {'body.items[*].addressType': [IPv4, IPv4, IPv4]}
      only:
        - items[endpoints.0.targetRef.name=a].ports
        - items[endpoints.0.targetRef.name=b].ports
        - items[endpoints.0.targetRef.name=c].ports
    - <<: *endpoints
      until: {'body.subsets[notReadyAddresses.0.ip=10.244.0.2].ports[0].port': 9090}
      only: ['subsets[addresses.0.ip=10.244.0.1]', 'subsets[notReadyAddresses.0.ip=10.244.0.2]', 'subsets[2]']

- name: follows-the-service
  mask: *suffix
  steps:
    - *node
    - *plain
    - *ready
    - *service
    - *serving
    - &change
      request: PATCH /api/v1/namespaces/$ns/services/web
      headers: *merge
      body: {metadata: {labels: {tier: back}}, spec: {ports: [{name: dns, port: 53, protocol: UDP}]}}
      only: []
    - {<<: *slices, until: {'body.items[*].ports[0].port': [53]}, only: ['items[*].metadata.labels', 'items[*].ports']}
    - {<<: *endpoints, until: {'body.subsets[0].ports[0].port': 53}, only: [metadata.labels, subsets]}
    - {request: DELETE /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices, only: []}
    - *serving
    - {<<: *change, body: {spec: {selector: {app: other}}}}
    - {<<: *unready, until: {'body.items[*].endpoints': [null]}}
    - {<<: *subsets, until: {body.subsets: null}}

- name: nodes-and-hints
  steps:
    - *node
    - *plain
    - *ready
    - {<<: *service, body: {metadata: {name: web}, spec: {<<: *spec, trafficDistribution: PreferClose}}}
    - *serving
    - *listed
    - {<<: *change, body: {spec: {trafficDistribution: PreferSameNode}}}
    - {<<: *unready, until: {'body.items[0].endpoints[0].hints.forNodes[0].name': node-$id}}

- name: a-pod-without-a-node
  steps:
    - {<<: *pod, body: {metadata: {name: a, labels: {app: web}}, spec: {<<: *runs, nodeName: ''}}}
    - *ready
    - *service
    - {<<: *unready, until: {'body.items[*].endpoints': [null]}}
    - request: GET /api/v1/namespaces/$ns/events
      query: {fieldSelector: reason=FailedToUpdateEndpointSlices}
      until: {'body.items[0].involvedObject.name': web}
      only: ['items[0].type', 'items[0].message', 'items[0].source']
    - {<<: *change, body: {spec: {publishNotReadyAddresses: true}}}
    - *serving

- name: mirrors-endpoints
  mask: *suffix
  steps:
    - {<<: *service, body: {metadata: {name: web, labels: {tier: front}}, spec: {ports: [{name: sql, port: 5432}]}}}
    - request: POST /api/v1/namespaces/$ns/endpoints
      body:
        metadata:
          name: web
          labels: {from: hand}
          annotations: {note: kept, kubectl.kubernetes.io/last-applied-configuration: '{}'}
        subsets:
          - addresses: [{ip: 192.0.2.1, hostname: one, nodeName: far, targetRef: {kind: Pod, name: p}}]
            ports: [{name: sql, port: 5432}]
      only: [metadata.uid]
    - *slices
    - &edit
      request: PATCH /api/v1/namespaces/$ns/endpoints/web
      headers: *merge
      body: {subsets: [{notReadyAddresses: [{ip: '2001:db8::1'}], ports: [{name: sql, port: 5433}]}]}
      only: []
    - {<<: *unready, until: {'body.items[*].addressType': [IPv6]}}
    - {<<: *edit, body: {metadata: {labels: {endpointslice.kubernetes.io/skip-mirror: 'true'}}}}
    - *none
