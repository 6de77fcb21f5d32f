apiVersion: shop.example/v1
kind: Order
metadata:
  name: first
  namespace: shop
spec:
  item: teapot
