Service:
  apiVersion: v1
  selectable: [spec.clusterIP, spec.type]
  bases:
    plain: {spec: {selector: {app: web}, ports: &ports [{name: http, port: 80}]}}
    sticky: {spec: {sessionAffinity: ClientIP, externalIPs: [192.0.2.1], ipFamilyPolicy: PreferDualStack, ports: [{name: a, port: 53, protocol: UDP, targetPort: dns}, {name: b, port: 53}]}}
    headless: {spec: {clusterIP: None, selector: {app: web}}}
    bare: {spec: {clusterIP: None, ports: *ports}}
    node-port: {spec: {type: NodePort, selector: {app: web}, ports: *ports}}
    balanced: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24], ports: *ports}}
    local: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, allocateLoadBalancerNodePorts: false, loadBalancerClass: example.com/one, ports: *ports}}
    external: {spec: {type: ExternalName, externalName: db.example.com}}

Endpoints:
  few rules: true
  apiVersion: v1
  bases:
    plain:
      subsets:
        - addresses: [{ip: 192.0.2.9, hostname: a, nodeName: node-1, targetRef: {kind: Pod, name: a}}]
          notReadyAddresses: [{ip: 192.0.2.3}]
          ports: [{name: http, port: 80}, {name: dns, port: 53, protocol: UDP}]

EndpointSlice:
  apiVersion: discovery.k8s.io/v1
  bases:
    four: {addressType: IPv4, ports: *ports, endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}, nodeName: node-1, hints: {forZones: [{name: a}]}}]}
    six: {addressType: IPv6, endpoints: [{addresses: ["2001:db8::1"], hostname: a}]}
    named: {addressType: FQDN, endpoints: [{addresses: [a.example.com]}]}

Ingress:
  apiVersion: networking.k8s.io/v1
  bases:
    fallback: {spec: {defaultBackend: &backend {service: {name: web, port: {number: 80}}}}}
    routed:
      spec:
        ingressClassName: nginx
        tls: [{hosts: [a.example.com], secretName: keys}]
        rules:
          - host: a.example.com
            http:
              paths:
                - {path: /, pathType: Prefix, backend: *backend}
                - {pathType: ImplementationSpecific, backend: {resource: {apiGroup: example.com, kind: Bucket, name: a}}}

IngressClass:
  apiVersion: networking.k8s.io/v1
  bases:
    plain: {spec: {controller: example.com/ingress}}
    tuned: {spec: {controller: example.com/ingress, parameters: {apiGroup: example.com, kind: Config, name: a, scope: Namespace, namespace: a}}}

NetworkPolicy:
  apiVersion: networking.k8s.io/v1
  bases:
    closed: {spec: {podSelector: {}}}
    both:
      spec:
        podSelector: {matchLabels: {app: web}}
        ingress: [{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: db}}}], ports: [{port: http}]}]
        egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/28]}}], ports: [{port: 80, endPort: 90, protocol: UDP}]}]

IPAddress:
  apiVersion: networking.k8s.io/v1
  bases:
    plain: {metadata: {name: $ip}, spec: {parentRef: {group: example.com, resource: things, namespace: a, name: b}}}

ServiceCIDR:
  apiVersion: networking.k8s.io/v1
  stores: nothing
  bases:
    single: {spec: {cidrs: [192.0.2.0/24]}}
    dual: {spec: {cidrs: [192.0.2.0/24, "2001:db8::/112"]}}
