- name: numbers-formats-and-types
  steps:
    - &define
      request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: ws.$group}
        spec:
          group: $group
          scope: Namespaced
          names: {plural: ws, kind: W}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties:
                        i32: {type: integer, format: int32}
                        f: {type: number, format: float, minimum: 0.5, maximum: 10000000.0, multipleOf: 0.1}
                        m: {type: integer, multipleOf: 0.5}
                        big: {type: number, maximum: 123456.5, minimum: -1.0e+21}
                        short: {type: string, format: k8s-short-name}
                        d: {type: string, format: date}
                        idate: {type: integer, format: date}
                        ios: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: ^a, format: date}
                        ios2: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                        mp: {type: object, minProperties: 2, required: [z], additionalProperties: {type: integer}}
                        xp: {type: object, maxProperties: 0, additionalProperties: {type: integer}}
                        'no': {type: object, additionalProperties: false}
                        'yes': {type: object, additionalProperties: true}
                        en: {type: integer, enum: [1, 2]}
                        ne: {type: string, nullable: true, enum: [a]}
                        ne2: {type: string, nullable: true, enum: [a, null]}
                        eo: {type: object, x-kubernetes-preserve-unknown-fields: true, enum: [{a: 1}]}
                        all: {type: integer, allOf: [{minimum: 5}, {maximum: 3}]}
                        not: {type: string, not: {enum: [x]}}
                        any:
                          type: object
                          properties: {a: {type: integer}, b: {type: string}}
                          anyOf: [{required: [c]}, {properties: {a: {minimum: 5}}}, {properties: {a: {minimum: 6}, b: {minLength: 4}}}]
                        set:
                          type: array
                          x-kubernetes-list-type: set
                          items: {type: object, x-kubernetes-map-type: atomic, x-kubernetes-preserve-unknown-fields: true}
                        ml:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [k, j]
                          items: {type: object, properties: {k: {type: string}, j: {type: integer, default: 1}}, required: [k]}
                        e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                        em:
                          type: object
                          additionalProperties: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                        replicas: {x-kubernetes-preserve-unknown-fields: true}
                        free: {x-kubernetes-preserve-unknown-fields: true}
                        u: {type: string, maxLength: 2}
                    status:
                      type: object
                      properties:
                        replicas: {type: integer}
                        p: {type: string, enum: [a]}
                        q: {type: integer, minimum: 1}
                        sel: {x-kubernetes-preserve-unknown-fields: true}
                      required: [p]
                      not: {required: [replicas, q]}
              additionalPrinterColumns:
                - {name: c0, type: string, jsonPath: .spec.free}
                - {name: c1, type: string, jsonPath: '.spec.free.l[*].a'}
                - {name: c2, type: string, jsonPath: '.spec.free.l[?(@.a=="y")].b'}
                - {name: c3, type: integer, jsonPath: '.spec.free.l[-1].b'}
                - {name: c4, type: integer, jsonPath: .spec.free.f}
                - {name: c5, type: string, jsonPath: .spec.free.f}
                - {name: c6, type: string, jsonPath: .spec.free.big}
                - {name: c7, type: string, jsonPath: .spec.free.n}
                - {name: c8, type: boolean, jsonPath: .spec.free.t}
                - {name: c9, type: string, jsonPath: .spec.free.t}
                - {name: c10, type: date, jsonPath: '.spec.free.l[0].a'}
                - {name: c11, type: string, jsonPath: .metadata.labels.a\.b/c}
                - {name: c12, type: string, jsonPath: '.metadata.labels[''x'']'}
                - {name: c13, type: string, jsonPath: .spec..b}
                - {name: c14, type: string, jsonPath: '.spec.free.l[5]'}
                - {name: c15, type: number, jsonPath: '.spec.free.l[?(@.b>1)].b'}
                - {name: c16, type: string, jsonPath: '.spec.free.l[?(@.b==''1'')].a'}
                - {name: c17, type: string, jsonPath: '.spec.free.l[?(@.c)].a'}
                - {name: c18, type: string, jsonPath: '.spec.free.l[0:2].a'}
                - {name: c19, type: string, jsonPath: '.spec.free.l[?(@.a == "x")].a'}
                - {name: c20, type: string, jsonPath: .spec.free.t .spec.free.f}
                - {name: c22, type: string, jsonPath: '.metadata.labels["x"]'}
                - {name: c23, type: string, jsonPath: .metadata.name}
              subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.sel}}
      only: []
    - &ready
      request: GET /apis/$group/v1/namespaces/$ns/ws
      until: {code: 200}
      only: []
    - &try
      request: POST /apis/$group/v1/namespaces/$ns/ws
      query: {dryRun: All}
      body: &w {apiVersion: $group/v1, kind: W, metadata: {name: z}}
    - <<: *try
      body: {<<: *w, spec: {i32: 1099511627776, f: 0.25, m: 3, big: 1000000000.5}}
    - <<: *try
      body: {<<: *w, spec: {f: 100000000.5, big: -1.0e+22, i32: 1.5}}
    - <<: *try
      body: {<<: *w, spec: {i32: 1.0e+30, f: 0}}
    - <<: *try
      body: {<<: *w, spec: {f: 0.7}}
    - <<: *try
      body: {<<: *w, spec: {f: 1.1, big: 200000}}
    - <<: *try
      body: {<<: *w, spec: {short: A_b}}
    - <<: *try
      body: {<<: *w, spec: {d: 1}}
    - <<: *try
      body: {<<: *w, spec: {d: {}}}
    - <<: *try
      body: {<<: *w, spec: {idate: x}}
    - <<: *try
      body: {<<: *w, spec: {idate: true}}
    - <<: *try
      body: {<<: *w, spec: {ios: b}}
    - <<: *try
      body: {<<: *w, spec: {ios: 1}}
    - <<: *try
      body: {<<: *w, spec: {ios: 1.5}}
    - <<: *try
      body: {<<: *w, spec: {ios2: true}}
    - <<: *try
      body: {<<: *w, spec: {ios2: {}}}
    - <<: *try
      body: {<<: *w, spec: {u: ééé}}
    - <<: *try
      body: {<<: *w, spec: {u: éé}}

- name: maps-enums-and-junctors
  steps:
    - *define
    - *ready
    - <<: *try
      body: {<<: *w, spec: {mp: {a: x}}}
    - <<: *try
      body: {<<: *w, spec: {xp: {a: x}}}
    - <<: *try
      body: {<<: *w, spec: {'no': {a: 1}}}
    - <<: *try
      body: {<<: *w, spec: {'yes': {a: {b: 1}}}}
    - <<: *try
      body: {<<: *w, spec: {en: 3}}
    - <<: *try
      body: {<<: *w, spec: {en: 1.5}}
    - <<: *try
      body: {<<: *w, spec: {en: '1'}}
    - <<: *try
      body: {<<: *w, spec: {ne: null}}
    - <<: *try
      body: {<<: *w, spec: {ne2: null}}
    - <<: *try
      body: {<<: *w, spec: {ne2: b}}
    - <<: *try
      body: {<<: *w, spec: {eo: {b: 1, a: 2}}}
    - <<: *try
      body: {<<: *w, spec: {eo: {a: 1}}}
    - <<: *try
      body: {<<: *w, spec: {all: 4, not: x}}
    - <<: *try
      body: {<<: *w, spec: {all: 6}}
    - <<: *try
      body: {<<: *w, spec: {any: {a: 1}}}
    - <<: *try
      body: {<<: *w, spec: {any: {a: 1, b: x}}}
    - <<: *try
      body: {<<: *w, spec: {any: {b: 1, a: 1}}}

- name: list-types-and-embedded-resources
  steps:
    - *define
    - *ready
    - <<: *try
      body: {<<: *w, spec: {set: [{a: 1}, {a: 1}, {a: 1}]}}
    - <<: *try
      body: {<<: *w, spec: {ml: [{k: a}, {k: a}, {k: a}, {}, {}]}}
    - <<: *try
      body: {<<: *w, spec: {ml: [1, 1]}}
    - <<: *try
      body: {<<: *w, spec: {ml: [null, null]}}
    - <<: *try
      body: {<<: *w, spec: {e: {}}}
    - <<: *try
      body: {<<: *w, spec: {e: {apiVersion: '', kind: '', metadata: null}}}
    - <<: *try
      body: {<<: *w, spec: {e: {apiVersion: a/b/c, kind: a_b, metadata: {name: a/b, namespace: A, labels: {a b: c}, generateName: '%'}}}}
    - <<: *try
      body: {<<: *w, spec: {e: {apiVersion: v1, kind: A, metadata: null}}}
    - <<: *try
      body: {<<: *w, spec: {e: {apiVersion: v1, kind: A, metadata: {junk: 1, creationTimestamp: null}}}}
    - <<: *try
      body: {<<: *w, spec: {em: {x: {kind: 1}}}}
    - <<: *try
      body: {<<: *w, spec: {em: {x: {kind: a}}}}
    - <<: *try
      body: {<<: *w, spec: {e: {apiVersion: v1, kind: A, metadata: 3}}}

- name: identity-and-finalizers
  steps:
    - *define
    - *ready
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: X, metadata: {name: a}, spec: {en: 9}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}, spec: 3}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      query: {dryRun: All}
      body: {apiVersion: $group/v1, kind: W, metadata: {name: f, finalizers: [b, a, orphan, x.y/z, a.b]}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body:
        apiVersion: $group/v1
        kind: W
        metadata: {name: a, labels: {a.b/c: d, x: y}}
        spec: {free: {l: [{a: x, b: 1}, {a: y, b: 2, c: false}], f: 1.5, big: 1.0e+21, n: null, t: true, h: <}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      body: {kind: X}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      body: {apiVersion: x/v1}
      headers: {Content-Type: application/merge-patch+json}

- name: columns
  steps:
    - *define
    - *ready
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body:
        apiVersion: $group/v1
        kind: W
        metadata: {name: a, labels: {a.b/c: d, x: y}}
        spec: {free: {l: [{a: x, b: 1}, {a: y, b: 2, c: false}], f: 1.5, big: 1.0e+21, n: null, t: true, h: <}}
    - request: GET /apis/$group/v1/namespaces/$ns/ws
      headers: {Accept: application/json;as=Table;v=v1;g=meta.k8s.io}

- name: scale-and-status
  steps:
    - *define
    - *ready
    - <<: *try
      body: {<<: *w, spec: {replicas: x}}
    - <<: *try
      body: {<<: *w, spec: {replicas: -1}}
    - <<: *try
      body: {<<: *w, spec: {replicas: 2147483648}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body:
        apiVersion: $group/v1
        kind: W
        metadata: {name: a, labels: {a.b/c: d, x: y}}
        spec: {free: {l: [{a: x, b: 1}, {a: y, b: 2, c: false}], f: 1.5, big: 1.0e+21, n: null, t: true, h: <}}
    - request: GET /apis/$group/v1/namespaces/$ns/ws/a/scale
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      body: {metadata: {labels: {a: b}}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      body: {spec: {replicas: -1}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      body: {spec: {replicas: 2}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: x, force: 'true'}
      body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 3}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      headers: {Content-Type: application/strategic-merge-patch+json}
      body: {spec: {replicas: 2}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: {q: 0, replicas: -1, sel: 1}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: 3}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: {p: b}}
      headers: {Content-Type: application/merge-patch+json}

- name: paths-and-methods
  steps:
    - *define
    - *ready
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body:
        apiVersion: $group/v1
        kind: W
        metadata: {name: a, labels: {a.b/c: d, x: y}}
        spec: {free: {l: [{a: x, b: 1}, {a: y, b: 2, c: false}], f: 1.5, big: 1.0e+21, n: null, t: true, h: <}}
    - request: GET /apis/$group/v1/namespaces/$ns/ws/a/nope
    - request: GET /apis/$group/v1/namespaces/$ns/ws/a/status/more
    - request: POST /apis/$group/v1/namespaces/$ns/ws/a
      body: {apiVersion: $group/v1, kind: W, metadata: {name: q}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}}
    - request: DELETE /apis/$group/v1/namespaces/$ns/ws/a/status
    - request: PUT /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws
      body: {}
      headers: {Content-Type: application/merge-patch+json}
    - request: GET /apis/$group/v1/ws/a
    - request: POST /apis/$group/v1/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}}
    - request: DELETE /apis/$group/v1/ws
      query: {dryRun: All}
    - request: PUT /apis/$group/v1/ws/a
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}}
    - request: GET /apis/$group/v2/ws
    - request: GET /apis/$group/v2
    - request: GET /apis/$group/v1/nope
    - request: GET /apis/$group
    - request: GET /apis/$group/v1/namespaces/$ns/ws/
    - request: OPTIONS /apis/$group/v1/namespaces/$ns/ws
    - request: GET /apis/$group/v1/namespaces/$ns/ws
      query: {fieldSelector: spec.x=1}

- name: ratcheting-and-rules
  steps:
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: ws.$group}
        spec:
          group: $group
          scope: Namespaced
          names: {plural: ws, kind: W}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties:
                        n: {type: integer}
                        o: {type: integer}
                        l: {type: array, items: {type: integer}}
                        ml:
                          type: array
                          items: {type: object, properties: {k: {type: string}, v: {type: integer}}, required: [k]}
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [k]
                        m: {type: object, additionalProperties: {type: integer}}
                        set: {type: array, items: {type: integer}}
                        c: {type: integer}
                        cl: {type: array, items: {type: integer}}
                        t: {type: integer}
                        any: {type: object, properties: {a: {type: integer}, b: {type: integer}}}
                        req: {type: object, properties: {a: {type: integer}, b: {type: integer}}}
                        free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                        replicas: {type: integer}
                    status: {type: object, properties: {n: {type: integer}, o: {type: integer}, c: {type: integer}}}
              subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.o}}
      only: []
    - *ready
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body:
        apiVersion: $group/v1
        kind: W
        metadata: {name: a}
        spec: {n: 5, l: [5], ml: [{k: a, v: 5}, {k: b, v: 5}], m: {a: 5}, set: [1, 1], c: 5, cl: [5], t: 5, any: {a: 5}, req: {a: 1}, replicas: 1}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: b}, spec: {free: {a: 1, b: 2}}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: bad}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      query: {fieldManager: sc}
      body: {spec: {replicas: 2}}
      headers: {Content-Type: application/merge-patch+json}
    - request: GET /apis/$group/v1/namespaces/$ns/ws/a
    - request: PUT /apis/$group/v1/namespaces/$ns/ws/a/scale
      query: {fieldManager: sc2}
      body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 4}}
    - request: GET /apis/$group/v1/namespaces/$ns/ws/a
    - request: PUT /apis/$group/v1/namespaces/$ns/ws/b/scale
      query: {fieldManager: sc2}
      body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: b}, spec: {}}
    - request: GET /apis/$group/v1/namespaces/$ns/ws/b
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: {n: 5, c: 5}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/apiextensions.k8s.io/v1/customresourcedefinitions/ws.$group
      body:
        spec:
          group: $group
          scope: Namespaced
          names: {plural: ws, kind: W}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties:
                        n: {type: integer, maximum: 1}
                        o: {type: integer}
                        l: {type: array, items: {type: integer, maximum: 1}}
                        ml:
                          type: array
                          items: {type: object, properties: {k: {type: string}, v: {type: integer, maximum: 1}}, required: [k]}
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [k]
                        m: {type: object, additionalProperties: {type: integer, maximum: 1}}
                        set: {type: array, items: {type: integer}, x-kubernetes-list-type: set}
                        c: {type: integer, x-kubernetes-validations: [{rule: self<2}]}
                        cl: {type: array, items: {type: integer, x-kubernetes-validations: [{rule: self<2}]}, maxItems: 5}
                        t: {type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue() || self==1, optionalOldSelf: true}]}
                        any: {type: object, properties: {a: {type: integer}, b: {type: integer}}, allOf: [{properties: {a: {maximum: 1}}}]}
                        req: {type: object, properties: {a: {type: integer}, b: {type: integer}}, required: [b]}
                        free: {type: object, x-kubernetes-preserve-unknown-fields: true, maxProperties: 1}
                        replicas: {type: integer}
                        r:
                          type: object
                          properties:
                            a: {type: integer}
                            m: {type: object, additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self!=7}]}}
                            x.y: {type: integer}
                            ios: {x-kubernetes-int-or-string: true}
                          x-kubernetes-validations:
                            - {rule: self.a!=1, reason: FieldValueDuplicate, fieldPath: .m.foo}
                            - {rule: self.a!=1, reason: FieldValueRequired, fieldPath: '[''x.y'']', message: ' hi '}
                            - {rule: self.a!=1, messageExpression: ''' '''}
                            - {rule: self.a!=1, messageExpression: string(self.m.zz), message: fb}
                            - {rule: self.a!=1, messageExpression: '''a\nb'''}
                            - {rule: '!has(self.ios) || self.ios > 1'}
                        mm: {type: object, additionalProperties: {type: integer}, x-kubernetes-validations: [{rule: 'false', fieldPath: .k}]}
                        big: {type: array, items: {type: integer}, maxItems: 1200, x-kubernetes-validations: [{rule: 'self.all(a,self.all(b,true))'}]}
                    status:
                      type: object
                      properties: {n: {type: integer, maximum: 1}, o: {type: integer}, c: {type: integer, x-kubernetes-validations: [{rule: self<2}]}}
                  x-kubernetes-validations: [{rule: self.metadata.name!='bad'}, {rule: self.metadata.name!='bad', fieldPath: .spec.o}]
              subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.o}}
      headers: {Content-Type: application/merge-patch+json}
      only: []
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {n: 6}}
      headers: {Content-Type: application/merge-patch+json}
      until: {code: 422}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {o: 1}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {l: [5, 0]}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {ml: [{k: b, v: 5}, {k: c, v: 5}, {k: a, v: 5}]}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {m: {b: 5}}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {set: [2, 2]}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {c: 6}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {cl: [5, 0]}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {any: {b: 1}}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {req: {a: 2}}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      query: {dryRun: All}
      body: {spec: {t: 9}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/b
      body: {spec: {o: 1}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/b
      body: {metadata: {labels: {a: b}}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/bad
      body: {}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: {o: 1}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: {n: 6}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/status
      body: {status: {c: 6}}
      headers: {Content-Type: application/merge-patch+json}
    - <<: *try
      body: {<<: *w, spec: {t: 2}}
    - <<: *try
      body: {<<: *w, spec: {r: {a: 1, m: {q: 7}, ios: x}}}
    - <<: *try
      body: {<<: *w, spec: {mm: {}}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      query: {dryRun: All}
      body: {apiVersion: $group/v1, kind: W, metadata: {name: bad}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: ''}}
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: A}, spec: {c: 5}}

- name: applied-nulls-and-scales
  steps:
    - *define
    - *ready
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: one}
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}, spec: {u: null}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: one}
      body: {apiVersion: $group/v1, kind: W, metadata: {name: a}, spec: {mp: {z: 1, y: 1}, replicas: 1}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: two}
      body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 1}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: two}
      body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 2}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a/scale
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: two, force: 'true'}
      body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: a}, spec: {replicas: 2}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/a
      only: ['metadata.managedFields[0].manager']
      body: {metadata: {managedFields: []}}
      headers: {Content-Type: application/merge-patch+json}

- name: defaults-of-other-versions
  steps:
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: ws.$group}
        spec:
          group: $group
          scope: Namespaced
          names: {plural: ws, kind: W, shortNames: [s, t], categories: [all]}
          versions:
            - name: v1
              served: true
              storage: true
              schema:
                openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: string, default: one}, both: {type: string}}}}}
            - name: v2
              served: true
              storage: false
              schema:
                openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {b: {type: string, default: two}, both: {type: string}}}}}
              deprecated: true
            - {name: v3, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
            - name: v1alpha1
              served: true
              storage: false
              schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              deprecated: true
              deprecationWarning: 'no'
      only: []
    - *ready
    - request: POST /apis/$group/v2/namespaces/$ns/ws
      body: {apiVersion: $group/v2, kind: W, metadata: {name: a}, spec: {both: x}}
    - request: GET /apis/$group/v1/namespaces/$ns/ws/a
    - request: GET /apis/$group/v2/namespaces/$ns/ws/a
    - request: PATCH /apis/$group/v2/namespaces/$ns/ws/a
      body: {spec: {both: y}}
      headers: {Content-Type: application/merge-patch+json}
    - request: PATCH /apis/$group/v2/namespaces/$ns/ws/a
      body: {}
      headers: {Content-Type: application/merge-patch+json}
    - request: POST /apis/$group/v2/namespaces/$ns/ws
      query: {dryRun: All}
      body: {apiVersion: $group/v2, kind: W, metadata: {name: d}, spec: {}}
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/c
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: m}
      body: {apiVersion: $group/v1, kind: W, metadata: {name: c}, spec: {a: '1', both: '1'}}
    - request: PATCH /apis/$group/v2/namespaces/$ns/ws/c
      headers: {Content-Type: application/apply-patch+yaml}
      query: {fieldManager: n}
      body: {apiVersion: $group/v2, kind: W, metadata: {name: c}, spec: {both: '2'}}
