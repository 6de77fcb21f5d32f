"""A schemaless custom resource on a real server, which gives back whatever it understood."""

import ssl
import time
from contextlib import contextmanager

import httpx
import yaml

GROUP = "things.example"
THINGS = f"/apis/{GROUP}/v1/namespaces/default/things"
_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_SCHEMA = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
_CRD = {
    "metadata": {"name": f"things.{GROUP}"},
    "spec": {
        "group": GROUP,
        "scope": "Namespaced",
        "names": {"plural": "things", "kind": "Thing"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": _SCHEMA}],
    },
}


@contextmanager
def serving_things(kubeconfig):
    """An httpx client for the server, once it serves things."""
    config = yaml.safe_load(kubeconfig.read_text())
    cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    with httpx.Client(
        base_url=cluster["server"],
        verify=ssl.create_default_context(cafile=cluster["certificate-authority"]),
        headers={"Authorization": f"Bearer {user['token']}"},
        trust_env=False,
        timeout=60,
    ) as client:
        assert client.post(_CRDS, json=_CRD).status_code in (201, 409)
        for _ in range(300):
            if client.get(THINGS).is_success:
                break
            time.sleep(0.1)
        yield client
