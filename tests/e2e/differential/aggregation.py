"""Stands in for the controller-manager that the reference runs without.

Kubeling fills a ClusterRole that has an `aggregationRule` at once. The reference is given the same
rules in the way that its controller would give them, so that all else can still be compared.
Which rules those should be is tested in test_access.py.
"""

from .steps import MEDIA

_MANAGER = "clusterrole-aggregation-controller"


def catch_up(real, ours, path):
    behind, ahead = (server.ask({"request": f"GET {path}"}).body for server in (real, ours))
    if "aggregationRule" not in behind or "aggregationRule" not in ahead:
        return
    differs = behind["rules"] != ahead["rules"]
    # An apply that gathers nothing still starts the record of who owns what.
    if differs or ("managedFields" in ahead["metadata"]) > ("managedFields" in behind["metadata"]):
        keys = ("apiVersion", "kind", "rules") if differs else ("apiVersion", "kind")
        body = {key: ahead[key] for key in keys if ahead[key]}
        real.ask(
            {
                "request": f"PATCH {path}",
                "query": {"fieldManager": _MANAGER, "force": "true"},
                "headers": {"Content-Type": MEDIA["apply"]},
                "body": body | {"metadata": {"name": ahead["metadata"]["name"]}},
            }
        )
