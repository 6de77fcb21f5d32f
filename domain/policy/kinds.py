"""The three kinds of policy."""

from typing import NamedTuple

from ..json_types import Object

GROUP, VERSION = "policy.kcloudlabs.io", "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"


class Kind(NamedTuple):
    name: str
    plural: str
    short_name: str
    rules: str  # the field of the spec that lists them
    namespaced: bool = False

    @property
    def resource(self) -> str:
        return f"{self.plural}.{GROUP}"


OVERRIDE = Kind("OverridePolicy", "overridepolicies", "op", "overrideRules", namespaced=True)
CLUSTER_OVERRIDE = Kind("ClusterOverridePolicy", "clusteroverridepolicies", "cop", "overrideRules")
VALIDATE = Kind("ClusterValidatePolicy", "clustervalidatepolicies", "cvp", "validateRules")
KINDS = {kind.name: kind for kind in (OVERRIDE, CLUSTER_OVERRIDE, VALIDATE)}


def is_policy(obj: Object) -> bool:
    kind = obj.get("kind")
    return obj.get("apiVersion") == API_VERSION and isinstance(kind, str) and kind in KINDS
