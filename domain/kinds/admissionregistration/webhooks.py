"""What the two kinds of webhook configuration share, which is all but `reinvocationPolicy`."""

from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, invalid, required
from ...objects.names import dns1035_label, dns_subdomain
from ..checks import each, named, one_of, repeated
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table
from . import criteria
from .client_config import validate_client_config

_SIDE_EFFECTS = ("None", "NoneOnDryRun")
_REVIEW_VERSIONS = ("v1", "v1beta1")
_COUNT = Column("Webhooks", lambda obj, _: len(obj.get("webhooks", ())), "integer")


def webhook_rules(webhook_type: str, **more_defaults: Json) -> Rules:
    defaults = criteria.MATCH_ALL | {"failurePolicy": "Fail", "timeoutSeconds": 10}
    return Rules(
        defaults={
            **criteria.DEFAULTS,
            "admissionregistration.v1.ServiceReference": {"port": 443},
            f"admissionregistration.v1.{webhook_type}": defaults | more_defaults,
        },
        generation=lambda obj: obj.get("webhooks"),
        validate=_validate,
        strict_finalizers=False,
        as_sent=(("webhooks",),),
        update_needs_version=True,
        table=Table((NAME, _COUNT, AGE)),
    )


def _validate(configuration: Object) -> Errors:
    seen: set[Json] = set()
    for at, hook in each("webhooks", configuration.get("webhooks")):
        yield from _validate_webhook(hook, at)
        versions = hook["admissionReviewVersions"]
        yield from _validate_versions(versions, f"{at}.admissionReviewVersions")
        if hook["name"] and repeated(seen, hook["name"]):
            yield duplicate(f"{at}.name", hook["name"])


def _validate_name(name: str, path: str) -> Errors:
    if not name:
        yield required(path)
    elif problems := dns_subdomain(name):
        yield invalid(path, name, ",".join(problems))
    elif name.count(".") < 2:
        detail = "should be a domain with at least three segments separated by dots"
        yield invalid(path, name, detail)


def _validate_webhook(hook: Object, path: str) -> Errors:
    yield from _validate_name(hook["name"], f"{path}.name")
    for at, rule in each(f"{path}.rules", hook.get("rules")):
        yield from criteria.validate_rule(rule, at)
    yield from one_of(f"{path}.failurePolicy", hook["failurePolicy"], criteria.FAILURE_POLICIES)
    yield from one_of(f"{path}.matchPolicy", hook["matchPolicy"], criteria.MATCH_POLICIES)
    if hook["sideEffects"] is None:
        yield required(f"{path}.sideEffects", f"must specify one of {', '.join(_SIDE_EFFECTS)}")
    yield from one_of(f"{path}.sideEffects", hook["sideEffects"], _SIDE_EFFECTS)
    if not 1 <= hook["timeoutSeconds"] <= 30:
        detail = "the timeout value must be between 1 and 30 seconds"
        yield invalid(f"{path}.timeoutSeconds", hook["timeoutSeconds"], detail)
    yield from criteria.validate_selectors(hook, path)
    reinvocation = hook.get("reinvocationPolicy")
    yield from one_of(f"{path}.reinvocationPolicy", reinvocation, ("IfNeeded", "Never"))
    yield from validate_client_config(hook["clientConfig"], f"{path}.clientConfig")
    if conditions := hook.get("matchConditions"):
        yield from criteria.validate_conditions(conditions, f"{path}.matchConditions", params=False)


def _validate_versions(versions: list[str] | None, path: str) -> Errors:
    known = ", ".join(_REVIEW_VERSIONS)
    if not versions:
        yield required(path, f"must specify one of {known}")
        return
    seen: set[Json] = set()
    for at, version in each(path, versions):
        if repeated(seen, version):
            yield invalid(at, version, "duplicate version")
        else:
            yield from named(at, version, dns1035_label)
    if seen.isdisjoint(_REVIEW_VERSIONS):
        yield invalid(path, versions, f"must include at least one of {known}")
