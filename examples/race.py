"""A controller with a race, the search that finds it, and its cure.

Two workers book orders into one ledger. Each reads the ledger, adds a line and writes it back, so
one can overwrite what the other has just booked.
"""

from pathlib import Path

import kubeling

LEDGER = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ledger"}, "data": {}}


def booking(careful):
    def reconcile(kube, namespace, name):
        ledger = yield kube.get("configmap", "ledger")
        booked = {*ledger.get("data", {}).get("orders", "").split(), name}
        patch = {"data": {"orders": " ".join(sorted(booked))}}
        if (
            careful
        ):  # A ledger that has changed since is then a conflict, and the round is repeated.
            patch["metadata"] = {"resourceVersion": ledger["metadata"]["resourceVersion"]}
        yield kube.patch("configmap", "ledger", patch)

    return kubeling.Controller("orders", reconcile, workers=2, name="bookkeeper")


def every_order_is_booked(sim, careful=False):
    sim.apply([Path(__file__).with_name("shop") / "orders.yaml", LEDGER])
    sim.install(booking(careful))
    for item in ("tea", "milk"):
        order = {"apiVersion": "shop.example/v1", "kind": "Order", "spec": {"item": item}}
        sim.create(order | {"metadata": {"name": item}})
    sim.settle()
    booked = sim.get("configmap", "ledger")["data"]["orders"]
    assert booked == "milk tea", f"the ledger has only {booked}"


if __name__ == "__main__":
    try:
        kubeling.explore(every_order_is_booked, seeds=100, controllers=False)
    except kubeling.SeedFailed as failure:
        print(failure)
    kubeling.explore(lambda sim: every_order_is_booked(sim, careful=True), 100, controllers=False)
    print("With a conditional write, all seeds pass.")
