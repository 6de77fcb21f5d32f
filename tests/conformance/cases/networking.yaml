- name: ingress
  mask: [^\d+s$]
  steps:
    - &ingress
      request: POST /apis/networking.k8s.io/v1/namespaces/$ns/ingresses
      body: {metadata: {name: a}}
    - <<: *ingress
      body:
        metadata: {name: a, annotations: {kubernetes.io/ingress.class: b}}
        spec:
          ingressClassName: A
          defaultBackend: {}
          tls: [{hosts: ['', '*', '*.a.example'], secretName: A}]
          rules:
            - {host: 192.0.2.1, http: {}}
            - host: a.*.example
              http:
                paths:
                  - {path: a}
                  - {path: 'a//./../%2f%2F/..', pathType: Prefix, backend: {service: {}}}
                  - {pathType: Exact, backend: {service: {name: 1a, port: {name: a, number: 1}}}}
                  - {path: a//, pathType: ImplementationSpecific, backend: {service: {name: a, port: {name: '-'}}}}
                  - {path: a, pathType: '', backend: {service: {name: a, port: {number: -1}}}}
                  - {path: /., pathType: Exact, backend: {service: {}, resource: {}}}
                  - {pathType: ImplementationSpecific, backend: {resource: {apiGroup: '', name: a/b}}}
    - <<: *ingress
      body:
        metadata: {name: a, annotations: {kubernetes.io/ingress.class: b}}
        spec: {tls: [{}], rules: [{host: a.example}, {}, {host: b.example}, {host: c.example}, {host: d.example}]}
    - &patch
      request: PATCH /apis/networking.k8s.io/v1/namespaces/$ns/ingresses/a
      headers: {Content-Type: application/merge-patch+json}
      body: {spec: {ingressClassName: c}}
    - &ingress-status
      <<: *patch
      request: PATCH /apis/networking.k8s.io/v1/namespaces/$ns/ingresses/a/status
      body: {status: {loadBalancer: {ingress: [{ip: x, hostname: A}, {hostname: 192.0.2.1}]}}}
    - {<<: *ingress-status, body: {status: {loadBalancer: {ingress: [{hostname: a.example}, {ip: 192.0.2.01}]}}}}
    - &table
      request: GET /apis/networking.k8s.io/v1/namespaces/$ns/ingresses
      query: {includeObject: None}
      headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}

- name: ingress-class
  mask: [^\d+s$]
  steps:
    - &class
      request: POST /apis/networking.k8s.io/v1/ingressclasses
      body: {metadata: {name: a$id}, spec: {parameters: {apiGroup: A, name: .., scope: Namespace}}}
    - {<<: *class, body: {metadata: {name: a$id}, spec: {controller: a, parameters: {kind: A, name: a, namespace: a}}}}
    - {<<: *class, body: {metadata: {name: a$id}, spec: {controller: 'A/b c', parameters: {kind: A, name: a, scope: ''}}}}
    - {<<: *class, body: {metadata: {name: a$id}, spec: {controller: 'a/b c', parameters: {kind: A, name: a, scope: Namespace, namespace: ''}}}}
    - {<<: *class, body: {metadata: {name: a$id}, spec: {controller: a.example/b, parameters: {apiGroup: a.example, kind: A, name: a}}}}
    - {<<: *patch, request: PATCH /apis/networking.k8s.io/v1/ingressclasses/a$id, body: {spec: {controller: a.example/c}}}
    - {<<: *table, request: GET /apis/networking.k8s.io/v1/ingressclasses/a$id}

- name: network-policy
  mask: [^\d+s$]
  steps:
    - &policy
      request: POST /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies
      body:
        metadata: {name: a}
        spec:
          podSelector: {matchExpressions: [{key: a, operator: In}]}
          policyTypes: [Ingress, Other]
          ingress:
            - ports:
                - {protocol: '', port: 0}
                - {endPort: 1}
                - {port: A, endPort: 1}
                - {port: 2, endPort: 0}
              from: [{}, {podSelector: {matchLabels: {a: 'b c'}}, ipBlock: {}}]
          egress:
            - to:
                - ipBlock: {cidr: x, except: [y]}
                - ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/24, 198.51.100.0/25, '2001:db8::/64', y, '', z]}
                - ipBlock: {cidr: '::ffff:192.0.2.0/120', except: [192.0.2.0/25, '::ffff:192.0.2.0/121']}
    - {<<: *policy, body: {metadata: {name: a}, spec: {policyTypes: [a, b, c]}}}
    - <<: *policy
      body:
        metadata: {name: a}
        spec:
          podSelector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: NotIn, values: [e, d]}]}
          egress: [{ports: [{}], to: [{ipBlock: {cidr: 192.0.2.1/24, except: [192.0.02.0/25]}}]}]
    - {<<: *policy, body: {metadata: {name: b}}}
    - {<<: *table, request: GET /apis/networking.k8s.io/v1/namespaces/$ns/networkpolicies}

- name: ip-address
  mask: [^\d+s$]
  steps:
    - &address
      request: POST /apis/networking.k8s.io/v1/ipaddresses
      body: {metadata: {name: x}}
    - {<<: *address, body: {metadata: {name: 192.0.2.01}, spec: {parentRef: {}}}}
    - {<<: *address, body: {metadata: {name: '::ffff:192.0.2.1'}, spec: {parentRef: {group: A, resource: a/b, namespace: ., name: '%'}}}}
    - {<<: *address, body: {metadata: {name: '2001:DB8::1'}, spec: {parentRef: {resource: a, name: a}}}}
    - {<<: *address, body: {metadata: {name: '2001:db8::71'}, spec: {parentRef: {group: a.example, resource: As, name: a}}}}
    - {<<: *patch, request: 'PATCH /apis/networking.k8s.io/v1/ipaddresses/2001:db8::71', body: {spec: {parentRef: {name: b}}}}
    - {<<: *table, request: 'GET /apis/networking.k8s.io/v1/ipaddresses/2001:db8::71'}

- name: service-cidr
  mask: ['^\d+[smhd](\d+[smh])?$']
  steps:
    - &cidr
      request: POST /apis/networking.k8s.io/v1/servicecidrs
      query: {dryRun: All}
      body: {metadata: {name: a}}
    - {<<: *cidr, body: {metadata: {name: a}, spec: {cidrs: [a, b, c]}}}
    - {<<: *cidr, body: {metadata: {name: a}, spec: {cidrs: [192.0.2.1/24, 192.0.02.0/24]}}}
    - {<<: *cidr, body: {metadata: {name: a}, spec: {cidrs: ['2001:DB8::/64', x]}}}
    - {<<: *cidr, body: {metadata: {name: a}, spec: {cidrs: ['::ffff:192.0.2.0/120']}}}
    - {<<: *cidr, body: {metadata: {name: a}, spec: {cidrs: ['2001:db8::/64', 192.0.2.0/24]}, status: {conditions: [{type: a}]}}}
    - &change-cidr
      <<: *patch
      request: PATCH /apis/networking.k8s.io/v1/servicecidrs/kubernetes
      query: {dryRun: All}
      body: {spec: {cidrs: [192.0.2.0/24]}}
    - {<<: *change-cidr, body: {spec: {cidrs: null}}}
    - {<<: *change-cidr, body: {spec: {cidrs: [10.96.0.0/16, 192.0.2.0/24]}}}
    - {<<: *change-cidr, body: {spec: {cidrs: [10.96.0.0/16, '2001:db8::/64']}}}
    - {<<: *change-cidr, body: {status: {conditions: [{type: a}]}}}
    - <<: *change-cidr
      request: PATCH /apis/networking.k8s.io/v1/servicecidrs/kubernetes/status
      body: {metadata: {labels: {a: b}}, spec: {cidrs: [x]}, status: {conditions: [{type: 'a b'}]}}
    - {<<: *table, request: GET /apis/networking.k8s.io/v1/servicecidrs/kubernetes}

- name: endpoints
  mask: [^\d+s$]
  steps:
    - &endpoints
      request: POST /api/v1/namespaces/$ns/endpoints
      body:
        metadata: {name: a}
        subsets:
          - ports: [{port: 0, protocol: ICMP}, {name: A, port: 1, appProtocol: 'a b'}]
          - addresses: [{ip: x, hostname: a.b, nodeName: ''}]
            notReadyAddresses: [{ip: 127.0.0.1}]
    - <<: *endpoints
      body:
        metadata: {name: a}
        subsets:
          - {addresses: [{ip: '2001:db8::1'}, {ip: 192.0.2.01}], ports: [{name: b, port: 2}, {name: a, port: 1}]}
          - {addresses: [{ip: 192.0.2.3}]}
    - {<<: *endpoints, body: {metadata: {name: b}, subsets: [{notReadyAddresses: [{ip: 192.0.2.3}]}]}}
    - {<<: *endpoints, request: PUT /api/v1/namespaces/$ns/endpoints/c, body: {metadata: {name: c}}}
    - {<<: *table, request: GET /api/v1/namespaces/$ns/endpoints}

- name: endpoint-slice
  mask: [^\d+s$]
  steps:
    - &slice
      request: POST /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices
      body:
        metadata: {name: a}
        addressType: IPv4
        ports: [{port: 0}, {protocol: ICMP, appProtocol: 'a b'}, {name: A}]
        endpoints:
          - {hostname: '', nodeName: A, zone: 'a b'}
          - addresses: [x, '::1', 127.0.0.1, '::ffff:192.0.2.1']
            hints: {forZones: [{name: 'a b'}, {name: 'a b'}], forNodes: [{name: A}, {name: A}]}
          - addresses: [192.0.2.1]
            hints: {forZones: [{}, {}, {}, {}, {}, {}, {}, {}, {}], forNodes: [{}]}
    - <<: *slice
      body:
        metadata: {name: a}
        addressType: IPv6
        endpoints: [{addresses: [x, 192.0.2.1, 127.0.0.1, 192.0.2.01, '2001:DB8::1', 'fe80::1', '::ffff:192.0.2.1', '0::1']}]
    - {<<: *slice, body: {metadata: {name: a}, addressType: FQDN, endpoints: [{addresses: ['', a, A.b, a.b., 192.0.2.1]}]}}
    - {<<: *slice, body: {metadata: {name: a}, addressType: IP, endpoints: [{addresses: [x]}]}}
    - {<<: *slice, body: {metadata: {name: a}}}
    - {<<: *slice, body: {metadata: {name: b}, addressType: FQDN}}
    - <<: *slice
      body:
        metadata: {name: a}
        addressType: IPv4
        ports: [{}, {name: a}, {name: b, port: 1}, {name: c, port: 2}]
        endpoints:
          - {addresses: [192.0.2.01, 192.0.2.2], deprecatedTopology: {kubernetes.io/hostname: a}}
          - {addresses: [192.0.2.3, 192.0.2.4], hints: {forNodes: [{name: a}]}}
    - &change-slice
      <<: *patch
      request: PATCH /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices/a
      body: {metadata: {labels: {a: b}}}
    - {<<: *change-slice, body: {metadata: {annotations: {a: b}}}, only: [metadata.generation]}
    - {<<: *change-slice, body: {addressType: IPv6}}
    - <<: *change-slice
      headers: {Content-Type: application/json-patch+json}
      body: [{op: add, path: /endpoints/0/deprecatedTopology, value: {a: b}}]
    - {<<: *table, request: GET /apis/discovery.k8s.io/v1/namespaces/$ns/endpointslices}
