"""The admission plug-ins, in the order in which kube-apiserver runs them.

A plug-in is a module of this package with `mutate(attempt) -> Object`, `validate(attempt) -> None`
or both, and refuses by raising `Refused`. It is imported when a request first concerns it. No lock
is held while it runs. Mutating webhooks and installed functions come after the table.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ....domain.json_types import Object
from ..in_use import InUse
from ..plane import Plane, load_part
from .attempt import Attempt


class _Plugin(NamedTuple):
    module: str
    # Such as `pods` or `deployments.apps/scale`; none means all.
    resources: tuple[str, ...] = ()
    # A collection: while it is empty, the plug-in has nothing to do.
    configured_by: str = ""
    needs_controllers: bool = False


MUTATING_WEBHOOKS = "mutatingwebhookconfigurations.admissionregistration.k8s.io"
VALIDATING_WEBHOOKS = "validatingwebhookconfigurations.admissionregistration.k8s.io"
POLICIES = "validatingadmissionpolicies.admissionregistration.k8s.io"
POLICY_BINDINGS = "validatingadmissionpolicybindings.admissionregistration.k8s.io"
QUOTAS = "resourcequotas"
_FREE = nullcontext()
_TEMPLATED = (
    "podtemplates",
    "replicationcontrollers",
    "daemonsets.apps",
    "deployments.apps",
    "replicasets.apps",
    "statefulsets.apps",
    "cronjobs.batch",
    "jobs.batch",
)
_RBAC = tuple(
    f"{plural}.rbac.authorization.k8s.io"
    for plural in ("roles", "rolebindings", "clusterroles", "clusterrolebindings")
)
_PLUGINS = (
    _Plugin("namespace_lifecycle"),
    _Plugin("limit_ranger", ("pods", "pods/resize", "persistentvolumeclaims"), "limitranges"),
    # Without controllers no namespace has a default account, so no pod could be made.
    _Plugin("service_account", ("pods", "pods/ephemeralcontainers"), needs_controllers=True),
    _Plugin("taint_nodes_by_condition", ("nodes",)),
    _Plugin("pod_security", ("namespaces", "pods", "pods/ephemeralcontainers", *_TEMPLATED)),
    _Plugin("priority", ("pods", "priorityclasses.scheduling.k8s.io")),
    _Plugin("default_toleration_seconds", ("pods",)),
    _Plugin("default_storage_class", ("persistentvolumeclaims",), "storageclasses.storage.k8s.io"),
    _Plugin(
        "storage_object_in_use_protection",
        ("persistentvolumes", "persistentvolumeclaims", "volumeattributesclasses.storage.k8s.io"),
    ),
    _Plugin("persistent_volume_claim_resize", ("persistentvolumeclaims",)),
    _Plugin("runtime_class", ("pods",)),
    _Plugin(
        "certificate_signers",
        (
            "certificatesigningrequests.certificates.k8s.io/approval",
            "certificatesigningrequests.certificates.k8s.io/status",
        ),
    ),
    _Plugin("certificate_subject_restriction", ("certificatesigningrequests.certificates.k8s.io",)),
    _Plugin(
        "default_ingress_class",
        ("ingresses.networking.k8s.io",),
        "ingressclasses.networking.k8s.io",
    ),
    _Plugin("param_access", (POLICIES, POLICY_BINDINGS)),
    _Plugin("validating_policies", configured_by=POLICY_BINDINGS),
    _Plugin("validating_webhooks", configured_by=VALIDATING_WEBHOOKS),
    # Stays last, so that it judges what all others have made of the object.
    _Plugin("escalation", _RBAC),
)


@lru_cache(maxsize=1024)
def _concerned(resource: str, subresource: str) -> tuple[_Plugin, ...]:
    path = f"{resource}/{subresource}" if subresource else resource
    return tuple(each for each in _PLUGINS if not each.resources or path in each.resources)


@cache
def _step(module: str, phase: str) -> Any:
    return getattr(load_part(f"admission.{module}"), phase, None)


def _steps(attempt: Attempt, phase: str) -> list[Any]:
    call = attempt.call
    return [
        step
        for plugin in _concerned(call.type.resource, call.subresource)
        if not plugin.configured_by or call.plane.store.has_any(plugin.configured_by)
        if not plugin.needs_controllers or call.plane.has_controllers
        if (step := _step(plugin.module, phase))
    ]


def calls_out(plane: Plane) -> bool:
    """Whether admitting a write could run code that is not the server's own."""
    validates = bool(plane.outside.validators) or plane.store.has_any(VALIDATING_WEBHOOKS)
    return validates or _calls_mutators(plane)


def _calls_mutators(plane: Plane) -> bool:
    return bool(plane.outside.mutators) or plane.store.has_any(MUTATING_WEBHOOKS)


def mutate(attempt: Attempt) -> Object:
    obj = _mutate_built_in(attempt)
    if not (attempt.call.type.mutators or _calls_mutators(attempt.call.plane)):
        return obj
    return _step("mutation", "mutate")(attempt.about(obj), _mutate_built_in)


def _mutate_built_in(attempt: Attempt) -> Object:
    for step in _steps(attempt, "mutate"):
        attempt = attempt.about(step(attempt))
    return attempt.object


def validate(attempt: Attempt) -> None:
    for step in _steps(attempt, "validate"):
        step(attempt)
    call = attempt.call
    for validator in (*call.type.validators, *call.plane.outside.validators.values()):
        validator(_step("inquiry", "Inquiry")(attempt))
    if call.plane.has_controllers:
        call.plane.part(InUse).note(call.type.collection)


def within_quota(attempt: Attempt) -> AbstractContextManager[None]:
    """The last plug-in. It encloses the write, and must enclose no foreign code."""
    call = attempt.call
    if not (call.namespace and call.plane.store.has_any(QUOTAS)):
        return _FREE
    charged: AbstractContextManager[None] = _step("resource_quota", "charged")(attempt)
    return charged
