"""A controller that gives each order a receipt, and makes it again if it is changed or deleted."""

from pathlib import Path

import kubeling


def reconcile(kube, namespace, name):
    order = kube.cached("orders", name, namespace=namespace)
    if order is None:
        return  # The garbage collector removes its receipt.
    line = f"{order['spec']['quantity']} x {order['spec']['item']}"
    receipt = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}
    yield kube.apply(receipt | {"data": {"line": line}}, owner=order)
    if not order.get("status", {}).get("shipped"):
        shipped = {"status": {"shipped": True}}
        yield kube.patch("orders", name, shipped, namespace=namespace, subresource="status")
        yield kube.event(order, "Shipped", line)


receipts = kubeling.Controller("orders", reconcile, owns=["configmaps"])

if __name__ == "__main__":
    with kubeling.Cluster() as cluster:  # or kubeling.connect(), for a real one
        cluster.apply(Path(__file__).with_name("shop"))
        with cluster.install(receipts):
            for order in cluster.list("orders", namespace="shop"):
                name = order["metadata"]["name"]
                print(cluster.wait("configmap", name, "create", namespace="shop")["data"]["line"])
