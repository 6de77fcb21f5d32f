apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: orders.shop.example
spec:
  group: shop.example
  scope: Namespaced
  names: {plural: orders, kind: Order}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Item, type: string, jsonPath: .spec.item}
        - {name: Quantity, type: integer, jsonPath: .spec.quantity}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [item]
              properties:
                item: {type: string}
                quantity: {type: integer, minimum: 1, default: 1}
            status:
              type: object
              properties:
                shipped: {type: boolean}
