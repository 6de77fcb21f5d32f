"""Finishes the follow-ups that a crash, a failed write or a person's edit has left undone."""

from typing import TYPE_CHECKING

from ....domain.kinds.apiextensions import DEFINITIONS
from ...log import logger
from ..plane import Plane, load_part

if TYPE_CHECKING:
    from ..store.durable import DurableStore

_API_SERVICES = "apiservices.apiregistration.k8s.io"
# By keeper, the resources whose writes can leave it work.
_CONCERNS = {
    "definitions": (DEFINITIONS, _API_SERVICES),
    "api_services": (_API_SERVICES,),
    "service_cidrs": ("servicecidrs.networking.k8s.io",),
    "services": ("services", "ipaddresses.networking.k8s.io"),
    "cluster_roles": ("clusterroles.rbac.authorization.k8s.io",),
    "flow_control": (
        "flowschemas.flowcontrol.apiserver.k8s.io",
        "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io",
    ),
}


def mend(plane: Plane, store: "DurableStore") -> None:
    for name in store.named_namespaces if plane.has_namespaces else ():
        if not store.get("namespaces", "", name):
            _add_namespace(plane, name)
    if not store.has_failed:
        store.named_namespaces = []
        store.note_hybrid(not plane.has_namespaces)
    for module, resources in _CONCERNS.items():
        if not store.written.isdisjoint(resources):
            try:
                plane.part(load_part(f"keepers.{module}").KEEPER).mend()
            except Exception:  # one bad file must not keep the rest from being served
                logger().exception("could not bring %s up to date", resources[0])


def _add_namespace(plane: Plane, name: str) -> None:
    """Objects that a person or a hybrid has put there could not be changed without it."""
    from ....domain.kinds import preparation
    from ....domain.kinds.rules import Occasion
    from ....domain.objects.names import dns_label
    from ....domain.objects.user import API_SERVER
    from .housekeeping import insert

    if not dns_label(name):
        type_, occasion = plane.catalog.type("v1", "namespaces"), Occasion(plane.now(), API_SERVER)
        obj = type_.reader(type_.blank | {"metadata": {"name": name}}, [])
        insert(plane, type_, preparation.prepare_create(type_.rules, obj, type_.blank, occasion))
