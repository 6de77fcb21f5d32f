- name: refused-fields
  steps:
    - &dry
      request: POST /api/v1/namespaces/$ns/services
      query: {dryRun: All}
      body:
        metadata:
          name: 1a
          annotations:
            service.kubernetes.io/topology-aware-hints: auto
            service.kubernetes.io/topology-mode: Disabled
        spec:
          selector: {'a b': 'c d'}
          ports:
            - {port: 0, protocol: ICMP, targetPort: A--, appProtocol: 'a b', nodePort: 5}
            - {name: A, port: 80, targetPort: 70000, nodePort: 6}
            - {name: A, port: 80, targetPort: '80', nodePort: 6}
          sessionAffinity: Sticky
          externalIPs: [x, 0.0.0.0, 127.0.0.1, 169.254.0.1, 224.0.0.1, '::', '::1', 'fe80::1', 'ff12::1', 224.0.1.1]
          loadBalancerSourceRanges: [' 192.0.2.0/24 ', 192.0.2.0]
          allocateLoadBalancerNodePorts: false
          loadBalancerClass: ''
          externalTrafficPolicy: Near
          internalTrafficPolicy: ''
          healthCheckNodePort: 7
          trafficDistribution: Far
    - <<: *dry
      body:
        metadata: {name: a, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: '192.0.2.0/24, x,'}}
        spec:
          type: Other
          externalTrafficPolicy: Local
          sessionAffinity: ClientIP
          sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}
    - <<: *dry
      body: {metadata: {name: a}, spec: {type: LoadBalancer, clusterIP: None, loadBalancerClass: 'a b'}}
    - <<: *dry
      body: {metadata: {name: a}, spec: {type: NodePort, clusterIP: None, ports: [{port: 80}]}}
    - <<: *dry
      body:
        metadata: {name: a}
        spec: {type: ExternalName, externalName: ., clusterIP: x, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}
    - <<: *dry
      body: {metadata: {name: a}, spec: {type: ExternalName, externalName: A.example.}}

- name: addresses-and-families
  steps:
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIPs: [x, y, z], ipFamilies: [IPv5, IPv4, IPv4], ipFamilyPolicy: ''}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: 192.0.2.1, clusterIPs: [192.0.2.2, 192.0.2.3], ipFamilies: [IPv6]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: None, clusterIPs: [None, 192.0.2.2]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: '2001:db8::1'}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: '2001:db8::1', ipFamilies: [IPv4]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: 192.0.2.1, clusterIPs: [192.0.2.1, '2001:db8::1']}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {ipFamilies: [IPv4, IPv6]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {ipFamilies: [IPv6], ipFamilyPolicy: RequireDualStack}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: None}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: None, ipFamilies: [IPv6], ipFamilyPolicy: PreferDualStack}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: None, selector: {a: b}}}}
    - request: POST /api/v1/namespaces/$ns/services
      body: {metadata: {name: a}, spec: {clusterIP: None}}
    - &patch
      request: PATCH /api/v1/namespaces/$ns/services/a
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {ipFamilies: [IPv4]}}
    - {<<: *patch, body: {spec: {selector: {a: b}}}}
    - {<<: *patch, body: {spec: {ipFamilyPolicy: SingleStack}}}
    - {<<: *patch, body: {spec: {clusterIP: 192.0.2.1, ports: [{port: 80}]}}}

- name: warnings
  steps:
    - <<: *dry
      body:
        metadata: {name: a, annotations: {service.kubernetes.io/topology-aware-hints: auto}}
        spec:
          clusterIP: None
          externalIPs: [192.0.2.01, '::ffff:192.0.2.1', '2001:DB8::1']
          loadBalancerIP: 192.0.02.1
          sessionAffinity: ClientIP
          externalName: a.example
          trafficDistribution: PreferClose
    - <<: *dry
      body:
        metadata: {name: a}
        spec: {type: ExternalName, externalName: a.example., externalIPs: [192.0.2.1], internalTrafficPolicy: Local}
    - <<: *dry
      body:
        metadata: {name: a}
        spec:
          type: LoadBalancer
          ports: [{port: 80}]
          loadBalancerIP: x
          trafficDistribution: PreferSameNode
          loadBalancerSourceRanges:
            [192.0.2.1/24, 192.0.02.0/24, 192.0.2.01/024, '::ffff:192.0.2.0/120', '2001:DB8::/32', '2001:DB8::1/32', ' 192.0.2.1/24']

- name: dry-run-allocates-nothing
  steps:
    - <<: *dry
      body:
        metadata: {name: a}
        spec:
          type: LoadBalancer
          externalTrafficPolicy: Local
          ports: [{name: a, port: 53}, {name: b, port: 54, nodePort: 80}, {name: c, port: 55}, {name: d, port: 53, protocol: UDP}]
    - <<: *dry
      body:
        metadata: {name: a}
        spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 7}, {name: b, port: 2, nodePort: 70}, {name: c, port: 3}]}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: 10.96.0.1, ports: [{port: 80}]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: 10.96.255.255, ports: [{port: 80}]}}}
    - {<<: *dry, body: {metadata: {name: a}, spec: {clusterIP: 192.0.2.1, ports: [{port: 80}]}}}

- name: an-address-is-held-by-an-object
  steps:
    - &create
      request: POST /api/v1/namespaces/$ns/services
      body: {metadata: {name: a}, spec: {ports: [{port: 80}]}}
      capture: {ip: spec.clusterIP}
    - &address {request: GET /apis/networking.k8s.io/v1/ipaddresses/$ip}
    - &ask
      request: POST /api/v1/namespaces/$ns/services
      body: {metadata: {name: b}, spec: {clusterIP: $ip, ports: [{port: 80}]}}
    - {<<: *patch, body: {spec: {clusterIP: 192.0.2.1}}}
    - {<<: *patch, body: {spec: {clusterIP: None}}}
    - {<<: *patch, body: {spec: {clusterIP: null, clusterIPs: null, ipFamilies: null, ipFamilyPolicy: null}}}
    - {<<: *patch, body: {spec: {type: ExternalName, externalName: a.example}}}
    - *address
    - {<<: *ask, body: {metadata: {name: b}, spec: {clusterIP: $ip}}}
    - {<<: *ask, body: {metadata: {name: a}, spec: {clusterIP: $ip, ports: [{port: 80}]}}}
    - *address
    - {<<: *patch, body: {spec: {type: ClusterIP, externalName: null, clusterIP: $ip}}}
    - *address
    - {request: DELETE /api/v1/namespaces/$ns/services/a, query: {dryRun: All}, only: [kind]}
    - {<<: *address, only: [spec]}
    - {request: DELETE /api/v1/namespaces/$ns/services/a, only: [kind]}
    - *address
    - {<<: *ask, body: {metadata: {name: b}, spec: {clusterIP: 10.96.0.0, ports: [{port: 80}]}}}
    - {<<: *ask, body: {metadata: {name: b}, spec: {clusterIP: 192.0.2.1, ports: [{port: 80}]}}}

- name: node-ports
  steps:
    - <<: *ask
      body:
        metadata: {name: a}
        spec:
          type: NodePort
          ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP, nodePort: 30071}, {name: c, port: 80}]
    - &second
      <<: *ask
      body: {metadata: {name: b}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30071}]}}
    - {<<: *second, query: {dryRun: All}}
    - {<<: *ask, body: {metadata: {name: b}, spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}}}
    - <<: *ask
      body:
        metadata: {name: b}
        spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30071, ports: [{port: 80}]}
    - {<<: *patch, body: {spec: {ports: [{name: a, port: 1, nodePort: 30071}, {name: b, port: 2, nodePort: 30071}]}}}
    - {<<: *patch, body: {spec: {ports: [{name: a, port: 1}, {name: c, port: 2, nodePort: 30071}]}}}
    - {<<: *patch, body: {spec: {ports: [{name: a, port: 1}]}}}
    - *second
    - {<<: *patch, body: {spec: {ports: [{name: a, port: 1, nodePort: 30071}]}}}
    - &release {request: DELETE /api/v1/namespaces/$ns/services, only: [kind]}

- name: changes-of-type
  steps:
    - <<: *ask
      body:
        metadata: {name: a}
        spec: {type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerClass: example.com/a, ports: [{port: 80}]}
    - &status
      <<: *patch
      request: PATCH /api/v1/namespaces/$ns/services/a/status
      body: {status: {loadBalancer: {ingress: [{ip: 192.0.2.01}, {hostname: a.example}]}}}
    - <<: *status
      body:
        status:
          conditions: [{type: 'a b', status: Maybe}]
          loadBalancer: {ingress: [{ip: x, ipMode: Other}, {hostname: 192.0.2.1, ipMode: VIP}, {hostname: A}]}
    - {<<: *patch, body: {spec: {loadBalancerClass: null, healthCheckNodePort: 30072}}}
    - {<<: *patch, body: {spec: {healthCheckNodePort: null, ports: [{port: 81}]}}}
    - {<<: *patch, body: {spec: {externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: false}}}
    - {<<: *patch, body: {spec: {ports: [{port: 81}]}}}
    - {<<: *patch, body: {spec: {type: NodePort}}}
    - {<<: *status, body: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}}
    - {<<: *patch, body: {spec: {type: ClusterIP, ports: [{port: 81, nodePort: 30073}]}}}
    - {<<: *patch, body: {spec: {type: ClusterIP}}}
    - {<<: *patch, body: {spec: {type: ExternalName, externalName: a.example}}}
    - {<<: *patch, body: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}}

- name: table-and-selectors
  mask: [^\d+s$]
  steps:
    - <<: *ask
      only: [kind]
      body:
        metadata: {name: a}
        spec:
          type: LoadBalancer
          externalIPs: [192.0.2.9]
          selector: {b: c, a.b: d, a: e}
          ports: [{name: a, port: 53, protocol: UDP, nodePort: 30074}, {name: b, port: 80, nodePort: 30075}]
    - {<<: *status, only: [kind], body: {status: {loadBalancer: {ingress: [{hostname: b.example}, {ip: 192.0.2.1}, {ip: 192.0.2.1}]}}}}
    - {<<: *ask, only: [kind], body: {metadata: {name: b}, spec: {type: ExternalName, externalName: a.example}}}
    - {<<: *ask, only: [kind], body: {metadata: {name: c}, spec: {clusterIP: None}}}
    - request: GET /api/v1/namespaces/$ns/services
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}
    - request: GET /api/v1/namespaces/$ns/services
      query: {fieldSelector: 'spec.clusterIP!=None,spec.type!=LoadBalancer'}
      only: ['items[*].metadata.name']
    - *release
