- name: roots-and-metadata
  steps:
    - &try
      request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      query: {dryRun: All}
      body: &definition
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: ws.$group}
        spec: &spec
          group: $group
          scope: Namespaced
          names: {plural: ws, kind: W}
          versions: [&v1 {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {description: x}}}]}}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: string}}}]}}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: string}}, subresources: {status: {}}}]}}
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, nullable: true, additionalProperties: {type: string}}}}]}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, $schema: x}}}]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  id: x
                  $ref: y
                  definitions: {a: {uniqueItems: true}}
                  patternProperties: {a: {}}
                  additionalItems: false
                  dependencies: {a: [b], c: {uniqueItems: true}}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, default: {a: 1}}}}]}}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, default: {}}}}]}}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-embedded-resource: true}}}]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: integer}}, x-kubernetes-embedded-resource: true}}}]
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}}]}}
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {x-kubernetes-int-or-string: true}}}]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    metadata: {type: object, properties: {name: {type: string, default: a}, labels: {type: object}}}
                    kind: {type: integer}
                    apiVersion: {type: string, default: v}
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {metadata: {type: object, description: x}}}}}]}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties: {metadata: {type: object, properties: {name: {type: string, pattern: a}, generateName: {type: integer}}}}
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {metadata: {type: object, default: {}}}}}}]}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {metadata: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}]
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {metadata: {type: object, example: 1, required: [name]}}}}}]
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {kind: {type: string, default: a b}}}}}]}

- name: structure
  steps:
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: 'null'}
                    b: {type: foo}
                    c: {type: array, items: {}}
                    d: {type: array}
                    e: {type: array, items: [{type: string}]}
                    g: {type: array, items: {type: string}, uniqueItems: true}
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: []}}}}}]}
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: true}}}}}]}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, x-kubernetes-preserve-unknown-fields: false}}}}}]
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema: {type: object, properties: {a: {type: string, properties: {b: {type: string}}}, b: {type: integer, items: {type: string}}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}
                    b: {type: string, x-kubernetes-embedded-resource: true}
                    c: {type: object, x-kubernetes-embedded-resource: true, additionalProperties: {type: string}}
                    d:
                      type: object
                      properties:
                        metadata:
                          type: object
                          properties:
                            x: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                            labels: {type: object, additionalProperties: {type: string, default: a}}
                        kind: {type: integer}
                      x-kubernetes-embedded-resource: true
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: string, pattern: (a}
                    b: {type: string, pattern: a**}
                    c: {type: string, pattern: '(?=a)'}
                    d: {type: string, pattern: \1}
                    e: {type: string, pattern: '[z-a]'}
                    g: {type: string, pattern: a)}
                    h: {type: string, pattern: 'a{2000}'}
                    i: {type: string, pattern: '\p{Foo}'}
                    j: {type: string, pattern: \C}
                    k: {type: string, pattern: '[a'}
                    l: {type: string, pattern: '*'}
                    m: {type: string, pattern: '(?<!a)b'}
                    n: {type: string, pattern: \u0041}
                    o: {type: string, pattern: '(?<n>a)'}
                    p: {type: string, pattern: '[\w-.]'}
                    q: {type: string, pattern: '^[\p{L}\p{N}]{1,1000}$'}
                    s: {type: string, pattern: '(a{100}){100}'}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a:
                      type: object
                      anyOf:
                        - type: string
                          description: d
                          title: t
                          default: 1
                          nullable: true
                          additionalProperties: true
                          properties: {metadata: {}, b: {type: string}}
                          items: {pattern: (}
                          x-kubernetes-list-type: set
                          x-kubernetes-map-type: atomic
                          x-kubernetes-list-map-keys: [a]
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations: [{rule: 'true'}]
                          x-kubernetes-embedded-resource: true
                          x-kubernetes-preserve-unknown-fields: true
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, anyOf: [{additionalProperties: false}]}}}}}]
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, anyOf: [{additionalProperties: {minimum: 1}}]}}}}}]
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties: {a: {type: object, properties: {b: {type: string}}}}
                  oneOf: [{properties: {z: {}, a: {properties: {y: {}}, items: {}}}}]
                  not: {allOf: [{properties: {q: {}}}]}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: object, oneOf: [{properties: {z: {}}}]}}}}}]
    - <<: *try
      only: []
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema: {type: object, properties: {a: {type: string, format: float}, b: {type: integer, format: uint8}, c: {type: string, format: date}}}
    - <<: *try
      query: {dryRun: All, fieldValidation: Strict}
      only: [spec.versions]
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: {type: string, junk: 1}}}}}}]

- name: list-types
  steps:
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {anyOf: [{type: integer}, {type: string}]}
                    b: {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}, {maxLength: 1}]}
                    c: {x-kubernetes-int-or-string: true, anyOf: [{type: string}, {type: integer}]}
                    d: {type: string, x-kubernetes-int-or-string: true}

- name: defaults
  steps:
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: string, x-kubernetes-map-type: x}
                    b: {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-list-type: y, x-kubernetes-list-map-keys: [a]}
                    c: {type: array, items: {type: object}, x-kubernetes-list-type: set}
                    d: {type: array, items: {type: array, items: {type: string}, x-kubernetes-list-type: set}, x-kubernetes-list-type: set}
                    e: {type: array, items: {type: string, nullable: true}, x-kubernetes-list-type: map}
                    g:
                      type: array
                      items: {type: object, properties: {a: {type: object}, b: {type: string, nullable: true}}}
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [a, b, b, c]
                    h: {type: array, items: {type: string}, x-kubernetes-list-map-keys: [a]}
                    i: {type: array, items: {type: object, x-kubernetes-map-type: granular}, x-kubernetes-list-type: set}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: object, properties: {b: {type: integer, maximum: 1}}, default: {b: 2, c: 1}}
                    b: {type: array, items: {type: string, default: 1}}
                    c: {type: object, additionalProperties: {type: integer, default: x}}
                    d: {type: object, properties: {b: {type: integer, default: 1}}, required: [b], default: {}}
                    e: {type: integer, default: 1, x-kubernetes-validations: [{rule: self>1}]}
                    g: {type: integer, default: 1, x-kubernetes-validations: [{rule: self>oldSelf}]}
                    h: {type: array, items: {type: integer}, default: [x]}
                    i: {type: string, enum: [a], default: b}
                    j: {type: object, properties: {b: {type: integer}}, default: {b: null}}
                    k: {type: array, items: {type: integer}, default: [1, 1], x-kubernetes-list-type: set}
                    l: {type: integer, default: 1, not: {enum: [1]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, default: {kind: A}}
                    b: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, default: {kind: 1}}
                    c:
                      type: object
                      properties:
                        kind: {type: string, default: a b}
                        metadata: {type: object, properties: {name: {type: string, default: a/b}, x: {type: string, default: y}}}
                      x-kubernetes-embedded-resource: true
                    d:
                      type: object
                      x-kubernetes-embedded-resource: true
                      x-kubernetes-preserve-unknown-fields: true
                      default: {apiVersion: v1, kind: A, metadata: {x: 1, labels: {a b: c}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a:
                      type: object
                      x-kubernetes-embedded-resource: true
                      x-kubernetes-preserve-unknown-fields: true
                      default: {apiVersion: v1, kind: A, metadata: {labels: 1}}
      message: not compared
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema: {openAPIV3Schema: {type: object, properties: {a: {type: integer, default: 1, x-kubernetes-validations: [{rule: self.x}]}}}}

- name: rules-and-their-cost
  steps:
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a:
                      type: object
                      properties: {b: {type: integer}}
                      x-kubernetes-validations:
                        - {rule: ''}
                        - {rule: 'true', message: ' '}
                        - {rule: 'true', message: "a\nb"}
                        - {rule: "true &&\ntrue"}
                        - {rule: 'true', messageExpression: ' ', reason: x, fieldPath: ' '}
                        - {rule: 'true', fieldPath: .c}
                        - {rule: 'true', fieldPath: b}
                        - {rule: 'true', fieldPath: ".b\n"}
                        - {rule: 'true', fieldPath: '[''b'']'}
                        - {rule: 'true', fieldPath: '.b[0]'}
                        - {rule: 'true', reason: ''}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema: {type: object, properties: {a: {type: integer, x-kubernetes-validations: [{rule: "true &&\ntrue", messageExpression: '''a'''}]}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a:
                      type: integer
                      x-kubernetes-validations:
                        - {rule: self}
                        - {rule: self.x}
                        - {rule: 'true', messageExpression: '1'}
                        - {rule: 'true', messageExpression: x}
                        - {rule: 'true', optionalOldSelf: false}
                        - {rule: oldSelf==1, optionalOldSelf: true}
                        - {rule: '''a''.matches(''('')'}
                        - {rule: 'true', messageExpression: string(oldSelf)}
                        - {rule: x, messageExpression: y}
                        - {rule: '1', messageExpression: y}
                    b: {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: 'true'}]}
                    c: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: self}]}
                    d: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}, x-kubernetes-validations: [{rule: 'true'}]}
                    e: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: self.a==1}]}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: array, items: {type: string, x-kubernetes-validations: [{rule: self.matches('a+')}]}}
                    b:
                      type: array
                      items: {type: string}
                      x-kubernetes-validations: [{rule: 'self.all(x,self.all(y,x==y))'}, {rule: 'true', messageExpression: 'self.map(x,x+x).join('''')'}]
                    c:
                      type: array
                      items: {type: array, items: {type: integer, x-kubernetes-validations: [{rule: self==oldSelf}]}, maxItems: 1}
                      maxItems: 1
                    d: {type: object, additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self==oldSelf}]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a:
                      type: array
                      items:
                        type: string
                        maxLength: 1000
                        x-kubernetes-validations:
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                          - {rule: self.contains('a')}
                      maxItems: 10000

- name: versions
  steps:
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: []}}
      message: not compared
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - {name: V, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: V, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: string}}}
            - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: integer}}}
            - {name: v3, served: true, storage: false}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}, deprecationWarning: x}
            - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}, deprecated: true, deprecationWarning: ''}
            - name: v3
              served: true
              storage: false
              schema: {openAPIV3Schema: {type: object}}
              deprecated: true
              deprecationWarning: "é\txxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}
              selectableFields: [{jsonPath: .a}]
            - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}
              selectableFields: [{jsonPath: .a}]
            - name: v2
              served: true
              storage: false
              schema: {openAPIV3Schema: {type: object, properties: {b: {type: string}}}}
              selectableFields: [{jsonPath: .a}]
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    a: {type: string}
                    o: {type: object}
                    m: {type: object, additionalProperties: {type: string}}
                    metadata: {type: object, properties: {name: {type: string}}}
              selectableFields:
                - {jsonPath: ''}
                - {jsonPath: .a}
                - {jsonPath: .a}
                - {jsonPath: a}
                - {jsonPath: .o}
                - {jsonPath: .z}
                - {jsonPath: '[''a'']'}
                - {jsonPath: .metadata.name}
                - {jsonPath: .}
                - {jsonPath: .a.b}
                - {jsonPath: .m.k0}
                - {jsonPath: .m.k1}
                - {jsonPath: .m.k2}
                - {jsonPath: .m.k3}
                - {jsonPath: .m.k4}
                - {jsonPath: .m.k5}
                - {jsonPath: .m.k6}
                - {jsonPath: .m.k7}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions:
            - <<: *v1
              subresources: {scale: {specReplicasPath: a, statusReplicasPath: .spec.a, labelSelectorPath: .x}}
              additionalPrinterColumns: [{}, {name: a, type: x, format: y, jsonPath: z, priority: -1}]
    - <<: *try
      body: {<<: *definition, spec: {<<: *spec, versions: [{<<: *v1, subresources: {scale: {}}}]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, anyOf: [{}], x-kubernetes-map-type: atomic}}, subresources: {status: {}}}]
      message: not compared

- name: names-and-groups
  steps:
    - <<: *try
      body:
        <<: *definition
        metadata: {name: A.$group}
        spec:
          <<: *spec
          scope: x
          names: {plural: A, kind: a b, singular: B, listKind: a b, shortNames: ['', X], categories: [Y]}
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
    - <<: *try
      body:
        <<: *definition
        metadata: {name: .$group}
        spec:
          <<: *spec
          scope: ''
          names: {plural: '', kind: ''}
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.nodot, annotations: {}}
        spec: {<<: *spec, group: nodot, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.a.k8s.io, annotations: {}}
        spec: {<<: *spec, group: a.k8s.io, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.k8s.io, annotations: {api-approved.kubernetes.io: x}}
        spec: {<<: *spec, group: k8s.io, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.a.kubernetes.io, annotations: {api-approved.kubernetes.io: unapproved}}
        spec:
          <<: *spec
          group: a.kubernetes.io
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.a.k8s.io, annotations: {api-approved.kubernetes.io: 'https://a.example/b'}}
        spec: {<<: *spec, group: a.k8s.io, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.xk8s.io, annotations: {}}
        spec: {<<: *spec, group: xk8s.io, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body:
        <<: *definition
        metadata: {name: ws.$group, finalizers: [a]}
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body:
        <<: *definition
        status: {storedVersions: [x], acceptedNames: {plural: A}}
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
    - <<: *try
      body: {<<: *definition, spec: {}}

- name: conversion
  steps:
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
          preserveUnknownFields: true
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: integer, default: 1}}}}}]
          preserveUnknownFields: true
          conversion: {strategy: x}
    - <<: *try
      body:
        <<: *definition
        spec: {<<: *spec, versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}], conversion: {}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
          conversion: {strategy: None, webhook: {clientConfig: {}, conversionReviewVersions: [v1]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1]}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [x, x, A], clientConfig: {}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'http://u:p@127.0.0.1:1/a?b#c'}}}
    - <<: *try
      body:
        <<: *definition
        spec:
          <<: *spec
          versions: [{<<: *v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [], clientConfig: {service: {name: '', namespace: '', port: 0, path: a//B}}}}

- name: a-name-waits-until-it-is-free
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
    - request: GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/ws.$group
      until: {'body.status.conditions[type=Established].status': 'True'}
      only: [status]
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: xs.$group}
        spec:
          group: $group
          scope: Namespaced
          names: {plural: xs, kind: X, shortNames: [t, s, u]}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
      only: []
    - request: GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/xs.$group
      until: {'body.status.conditions[type=NamesAccepted].status': 'False'}
      only: [status]
    - request: GET /apis/$group/v1/xs
    - request: PATCH /apis/apiextensions.k8s.io/v1/customresourcedefinitions/ws.$group
      body: {spec: {names: {shortNames: null, listKind: Lot}}}
      headers: {Content-Type: application/merge-patch+json}
      only: []
    - request: GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/xs.$group
      until: {'body.status.conditions[type=Established].status': 'True'}
      only: [status]

- name: finalizers-of-objects-hold-the-definition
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
    - request: GET /apis/$group/v1/namespaces/$ns/ws
      until: {code: 200}
      only: []
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: f, finalizers: [a/b]}}
    - request: DELETE /apis/apiextensions.k8s.io/v1/customresourcedefinitions/ws.$group
      only: []
    - request: GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/ws.$group
      until: {'body.status.conditions[type=Terminating].reason': InstanceDeletionInProgress}
      only: [status]
    - request: POST /apis/$group/v1/namespaces/$ns/ws
      body: {apiVersion: $group/v1, kind: W, metadata: {name: n}}
      until: {code: 403}
    - request: GET /apis/$group/v1
      until: {'body.resources[name=ws].verbs': [delete, deletecollection, get, list, watch]}
      only: ['resources[name=ws].verbs']
    - request: PATCH /apis/$group/v1/namespaces/$ns/ws/f
      body: {metadata: {finalizers: null}}
      headers: {Content-Type: application/merge-patch+json}
    - request: GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions/ws.$group
      until: {code: 404}
      patience: 20

- name: plurals-that-are-words-of-paths
  steps:
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: namespaces.$group}
        spec:
          group: $group
          scope: Cluster
          names: {plural: namespaces, kind: N}
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              subresources: {status: {}}
      only: []
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: watch.$group}
        spec:
          group: $group
          scope: Cluster
          names: {plural: watch, kind: Wa}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
      only: []
    - request: POST /apis/apiextensions.k8s.io/v1/customresourcedefinitions
      body:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: status.$group}
        spec:
          group: $group
          scope: Namespaced
          names: {plural: status, kind: St}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
      only: []
    - request: GET /apis/$group/v1/status
      until: {code: 200}
      only: [items]
    - request: GET /apis/$group/v1/namespaces
      until: {code: 200}
      only: [items]
    - request: GET /apis/$group/v1/namespaces/a
    - request: GET /apis/$group/v1/watch/a
    - request: GET /apis/$group/v1/namespaces/$ns/status
