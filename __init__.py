"""Kubeling: a Kubernetes control plane that lives inside a Python process."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .app.client.errors import ApiError as ApiError
    from .app.cluster import Client as Client
    from .app.cluster import Cluster as Cluster
    from .app.components.allocator.allocator import UidAllocator as UidAllocator
    from .app.components.capabilities import CapabilityDetector as CapabilityDetector
    from .app.components.capabilities import DetectionError as DetectionError
    from .app.components.capabilities import detect_capabilities as detect_capabilities
    from .app.components.catalog.catalog import SchemaCatalog as SchemaCatalog
    from .app.components.policy.errors import InvalidPolicy as InvalidPolicy
    from .app.components.policy.errors import PolicyError as PolicyError
    from .app.runtime.controller import Controller as Controller
    from .app.runtime.controller import Kube as Kube
    from .app.server.admission.functions import AdmissionRequest as AdmissionRequest
    from .app.server.admission.functions import Mutator as Mutator
    from .app.server.admission.functions import Validator as Validator
    from .app.server.coded.resource import Resource as Resource
    from .app.server.coded.subresources import Subresource as Subresource
    from .app.server.coded.subresources import SubresourceRequest as SubresourceRequest
    from .app.simulation.faults import Fault as Fault
    from .app.simulation.unsettled import Unsettled as Unsettled
    from .app.wiring.connection import connect as connect
    from .app.wiring.policies import Policies as Policies
    from .app.wiring.policies import PolicyEngine as PolicyEngine
    from .app.wiring.simulation import SeedFailed as SeedFailed
    from .app.wiring.simulation import Simulation as Simulation
    from .app.wiring.simulation import explore as explore
    from .domain.capabilities.flags import Capabilities as Capabilities
    from .domain.capabilities.flags import Capability as Capability
    from .domain.capabilities.versions import Version as Version
    from .ports.clock import Clock as Clock
    from .ports.cue import CueEvaluator as CueEvaluator
    from .ports.entropy import Entropy as Entropy
    from .ports.fetcher import Fetch as Fetch
    from .ports.fetcher import Fetcher as Fetcher
    from .ports.journal import Change as Change
    from .ports.journal import Journal as Journal
    from .ports.journal import Key as Key
    from .ports.journal import Snapshot as Snapshot
    from .ports.kube_api import KubeApi as KubeApi
    from .ports.kube_api import Request as Request
    from .ports.kube_api import Response as Response
    from .ports.kube_api import Stream as Stream

# Each name is imported when it is first used, so that `import kubeling` costs next to nothing.
_HOMES = {
    "AdmissionRequest": ".app.server.admission.functions",
    "ApiError": ".app.client.errors",
    "Capabilities": ".domain.capabilities.flags",
    "Capability": ".domain.capabilities.flags",
    "CapabilityDetector": ".app.components.capabilities",
    "Change": ".ports.journal",
    "Client": ".app.cluster",
    "Clock": ".ports.clock",
    "Cluster": ".app.cluster",
    "Controller": ".app.runtime.controller",
    "CueEvaluator": ".ports.cue",
    "DetectionError": ".app.components.capabilities",
    "Entropy": ".ports.entropy",
    "Fault": ".app.simulation.faults",
    "Fetch": ".ports.fetcher",
    "Fetcher": ".ports.fetcher",
    "InvalidPolicy": ".app.components.policy.errors",
    "Journal": ".ports.journal",
    "Key": ".ports.journal",
    "Kube": ".app.runtime.controller",
    "KubeApi": ".ports.kube_api",
    "Mutator": ".app.server.admission.functions",
    "Policies": ".app.wiring.policies",
    "PolicyEngine": ".app.wiring.policies",
    "PolicyError": ".app.components.policy.errors",
    "Request": ".ports.kube_api",
    "Resource": ".app.server.coded.resource",
    "Response": ".ports.kube_api",
    "SchemaCatalog": ".app.components.catalog.catalog",
    "SeedFailed": ".app.wiring.simulation",
    "Simulation": ".app.wiring.simulation",
    "Snapshot": ".ports.journal",
    "Stream": ".ports.kube_api",
    "Subresource": ".app.server.coded.subresources",
    "SubresourceRequest": ".app.server.coded.subresources",
    "UidAllocator": ".app.components.allocator.allocator",
    "Unsettled": ".app.simulation.unsettled",
    "Validator": ".app.server.admission.functions",
    "Version": ".domain.capabilities.versions",
    "connect": ".app.wiring.connection",
    "detect_capabilities": ".app.components.capabilities",
    "explore": ".app.wiring.simulation",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return value


def __dir__() -> list[str]:
    return list(__all__)
