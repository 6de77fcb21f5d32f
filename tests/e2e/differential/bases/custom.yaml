# An entry with a `definition` is a custom kind. A schema's `example` is a value that fits it.

Bounded:
  selectable: [spec.color, spec.size]
  definition: &bounded
    group: $group
    scope: Namespaced
    names: {plural: boundeds, kind: Bounded}
    versions:
      - name: v1
        served: true
        storage: true
        subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}
        selectableFields: [{jsonPath: .spec.color}, {jsonPath: .spec.size}]
        additionalPrinterColumns:
          - {name: Size, type: integer, jsonPath: .spec.size}
          - {name: Ratio, type: number, jsonPath: .spec.ratio, priority: 1}
          - {name: Tags, type: string, jsonPath: .spec.tags}
          - {name: Since, type: date, jsonPath: .spec.formats.moment}
        schema:
          openAPIV3Schema:
            type: object
            required: [spec]
            properties:
              spec:
                type: object
                required: [name]
                properties:
                  name: {type: string, minLength: 2, maxLength: 10, pattern: "^[a-z]+$"}
                  size: {type: integer, format: int32, minimum: 0, maximum: 100, default: 1}
                  ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 50, multipleOf: 0.5}
                  color: {type: string, enum: [red, green], default: red}
                  note: {type: string, nullable: true}
                  port: {x-kubernetes-int-or-string: true}
                  tags: {type: array, minItems: 1, maxItems: 3, items: {type: string, maxLength: 5}}
                  limits: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: integer, minimum: 1}}
                  source:
                    type: object
                    properties: {git: {type: string}, disk: {type: string}}
                    oneOf: [{required: [git]}, {required: [disk]}]
                  level: {type: integer, anyOf: [{maximum: 2}, {minimum: 10}], not: {enum: [1]}, allOf: [{minimum: 0}]}
                  formats:
                    type: object
                    properties:
                      moment: {type: string, format: date-time}
                      day: {type: string, format: date}
                      span: {type: string, format: duration}
                      blob: {type: string, format: byte}
                      id: {type: string, format: uuid}
                      mail: {type: string, format: email}
                      machine: {type: string, format: hostname}
                      link: {type: string, format: uri}
                      four: {type: string, format: ipv4}
                      six: {type: string, format: ipv6}
                      range: {type: string, format: cidr}
                      card: {type: string, format: mac}
              status:
                type: object
                properties:
                  size: {type: integer, minimum: 0}
                  selector: {type: string, example: app=web}
                  phase: {type: string, enum: [Up, Down]}
  bases:
    plain: {spec: {name: web}}
    full: {spec: {name: web, size: 3, ratio: 1.5, color: green, note: null, port: http, tags: [a, b], limits: {a: 1}, source: {git: a}, formats: {moment: "2020-01-02T03:04:05Z"}}}

Nested:
  few rules: true
  definition: &nested
    group: $group
    scope: Cluster
    names: {plural: nesteds, singular: nested, kind: Nested}
    versions:
      - name: v1beta1
        served: true
        storage: false
        deprecated: true
        schema: &nested-schema
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                default: {}
                properties:
                  set: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                  whole: {type: array, items: {type: object, properties: {name: {type: string}, size: {type: integer, default: 2}}}}
                  keyed:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name, protocol]
                    items:
                      type: object
                      required: [name]
                      properties: {name: {type: string}, protocol: {type: string, default: TCP}, size: {type: integer, maximum: 50}}
                  atomic: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}
                  groups: {type: object, additionalProperties: {type: object, nullable: true, properties: {enabled: {type: boolean, default: true}}}}
                  options: {type: object, default: {}, properties: {depth: {type: integer, default: 3}, hint: {type: string, nullable: true, default: a}}}
                  free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: object, properties: {size: {type: integer}}}}}
                  any: {x-kubernetes-preserve-unknown-fields: true}
                  inner:
                    type: object
                    x-kubernetes-embedded-resource: true
                    x-kubernetes-preserve-unknown-fields: true
                    example: &inner {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b}}, data: {a: b}}
              status: {type: object, properties: {phase: {type: string}}}
      - {name: v1, served: true, storage: true, schema: *nested-schema}
  bases:
    empty: {}
    lists: {spec: {set: [a, b], whole: [{name: a}], keyed: [{name: a, size: 1}, {name: a, protocol: UDP}]}}
    maps: {spec: {atomic: {a: b}, groups: {a: {}, b: null}, free: {a: {b: [1]}, known: {size: 1}}, inner: *inner}}

Ruled:
  definition: &ruled
    group: $group
    scope: Namespaced
    names: {plural: ruleds, kind: Ruled}
    versions:
      - name: v1
        served: true
        storage: true
        subresources: {status: {}}
        schema:
          openAPIV3Schema:
            type: object
            x-kubernetes-validations: [{rule: "self.metadata.name.size() < 40"}]
            properties:
              spec:
                type: object
                x-kubernetes-validations:
                  - {rule: "self.low <= self.high", message: low is above high, fieldPath: .low}
                  - {rule: "!(has(self.name) && has(self.link))", messageExpression: "'not both, given ' + self.name", reason: FieldValueForbidden}
                properties:
                  low: {type: integer, default: 0}
                  high: {type: integer, default: 10}
                  name: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
                  size: {type: integer, x-kubernetes-validations: [{rule: "!oldSelf.hasValue() || self >= oldSelf.value()", optionalOldSelf: true}]}
                  link: {type: string, maxLength: 100, example: "https://a.invalid", x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https'"}]}
                  memory: {type: string, maxLength: 20, example: 1Gi, x-kubernetes-validations: [{rule: "quantity(self).isLessThan(quantity('2Gi'))"}]}
                  ip: {type: string, maxLength: 50, x-kubernetes-validations: [{rule: "cidr('192.0.2.0/24').containsIP(self)"}]}
                  span: {type: string, format: duration, x-kubernetes-validations: [{rule: "self <= duration('1h')"}]}
                  share: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: "type(self) == int ? self < 10 : self.endsWith('%')"}]}
                  weights: {type: object, maxProperties: 5, additionalProperties: {type: integer}, x-kubernetes-validations: [{rule: "self.all(k, v, v > 0)"}]}
                  steps:
                    type: array
                    maxItems: 5
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name]
                    x-kubernetes-validations: [{rule: "self.map(s, s.size).isSorted()"}]
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string, maxLength: 10}
                        size: {type: integer, default: 5, x-kubernetes-validations: [{rule: "self >= oldSelf"}]}
              status:
                type: object
                properties:
                  size: {type: integer, x-kubernetes-validations: [{rule: "self % 2 == 0", reason: FieldValueInvalid}]}
  bases:
    plain: {spec: {name: web, size: 2}}
    full: {spec: {low: 1, high: 5, link: "https://a.invalid", memory: 1Gi, share: 5%, weights: {a: 1}, steps: [{name: a, size: 1}, {name: b}]}}

CustomResourceDefinition:
  apiVersion: apiextensions.k8s.io/v1
  stores: bases
  bases:
    bounded: {metadata: {name: boundeds.$group}, spec: *bounded}
    nested: {metadata: {name: nesteds.$group}, spec: *nested}
    ruled: {metadata: {name: ruleds.$group}, spec: *ruled}
    small:
      metadata: {name: things.$group}
      spec:
        group: $group
        scope: Namespaced
        names: {plural: things, kind: Thing, listKind: Things, shortNames: [$id], categories: [$id-all]}
        conversion: {strategy: None}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {name: {type: string}, size: {type: integer}}}}}}
