"""Start a cluster, apply the shop, then change and watch it through the official client."""

import time
from pathlib import Path

from kubernetes import client, watch

import kubeling

started = time.perf_counter()
with kubeling.Cluster() as cluster:
    applied = cluster.apply(Path(__file__).parent / "shop")
    print(f"Started a cluster and applied the shop in {time.perf_counter() - started:.2f} s:")
    for obj in applied:
        print(f"  {obj['kind']} {obj['metadata']['name']}")

    address = cluster.get("svc", "web", namespace="shop")["spec"]["clusterIP"]
    quantity = cluster.get("order", "first", namespace="shop")["spec"]["quantity"]
    print(
        f"The server gave the service the address {address} and the order a quantity of {quantity}."
    )

    apps = client.AppsV1Api(cluster.api_client())
    original = apps.read_namespaced_deployment("web", "shop")
    apps.patch_namespaced_deployment_scale("web", "shop", {"spec": {"replicas": 5}})
    new_image = {"containers": [{"name": "web", "image": "shop.example/web:1.1"}]}
    apps.patch_namespaced_deployment("web", "shop", {"spec": {"template": {"spec": new_image}}})

    print("Writing back a stale copy is refused:")
    try:
        apps.replace_namespaced_deployment("web", "shop", original)
    except client.ApiException as error:
        print(f"  {error.status} {error.reason}")

    print("So is applying the manifests again, since someone else owns those fields now:")
    try:
        cluster.apply(Path(__file__).parent / "shop")
    except kubeling.ApiError as error:
        for cause in error.status["details"]["causes"]:
            print(f"  {cause['field']}: {cause['message']}")

    apps.delete_namespaced_deployment("web", "shop")

    print("A watch from the first version sees every change:")
    watcher, since = watch.Watch(), original.metadata.resource_version
    for event in watcher.stream(apps.list_namespaced_deployment, "shop", resource_version=since):
        spec = event["object"].spec
        image = spec.template.spec.containers[0].image
        print(f"  {event['type']:<8} replicas={spec.replicas} {image}")
        if event["type"] == "DELETED":
            watcher.stop()
