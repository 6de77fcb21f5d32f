# Shapes that a server publishes otherwise than they were written.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: oddities.catalog.example}
spec:
  group: catalog.example
  scope: Namespaced
  names: {plural: oddities, kind: Oddity, listKind: Oddments}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata:
              type: object
              properties: {name: {type: string, maxLength: 20}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              required: [count, maybe, optionalValues, ghost]
              oneOf: [{required: [port]}, {required: [ratio]}]
              properties:
                count: {type: integer, format: int32, default: 1}
                ratio: {type: number}
                port: {x-kubernetes-int-or-string: true}
                amount:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                anything: {x-kubernetes-preserve-unknown-fields: true}
                empty: {type: object, properties: {}}
                open: {type: object, additionalProperties: true}
                closed: {type: object, additionalProperties: false}
                maybe:
                  type: object
                  nullable: true
                  properties: {inner: {type: string}}
                maybeList: {type: array, nullable: true, items: {type: string}}
                optionalValues:
                  type: object
                  additionalProperties: {type: string, nullable: true}
                partly:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {known: {type: boolean}}
                looseList:
                  type: array
                  x-kubernetes-preserve-unknown-fields: true
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                example.com/dotted:
                  type: object
                  properties: {properties: {type: string}, $ref: {type: string}}
                grid:
                  type: array
                  items:
                    type: object
                    additionalProperties:
                      type: object
                      properties: {cell: {type: string, format: date-time}}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
                templates:
                  type: array
                  items:
                    type: object
                    x-kubernetes-embedded-resource: true
                    properties:
                      metadata: {type: object, properties: {name: {type: string}}}
                      spec: {type: string}
    - name: v2alpha1
      served: true
      storage: false
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v0
      served: false
      storage: false
      schema:
        openAPIV3Schema: {type: object}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blanks.deep.catalog-two.example}
spec:
  group: deep.catalog-two.example
  scope: Cluster
  names: {plural: blanks, kind: Blank}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object}
