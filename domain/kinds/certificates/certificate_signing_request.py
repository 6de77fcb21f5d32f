"""CertificateSigningRequest. Approvers write through `approval`, and signers through `status`."""

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, forbidden, invalid
from ...objects.paths import put, without
from ...objects.wording import quote
from ..checks import each, one_of, present, repeated, required_one_of, unique
from ..rules import Facet, Occasion, Rules, text_at
from ..tables import AGE, NAME, Column, Table, human_duration
from .pem import certificate_problem, request_problem
from .signers import validate_signer_name

_DECISIONS = ("Approved", "Denied")
_FINAL = (*_DECISIONS, "Failed")
_CONDITIONS = ("status", "conditions")
_USAGES = (
    "any",
    "cert sign",
    "client auth",
    "code signing",
    "content commitment",
    "crl sign",
    "data encipherment",
    "decipher only",
    "digital signature",
    "email protection",
    "encipher only",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "key agreement",
    "key encipherment",
    "microsoft sgc",
    "netscape sgc",
    "ocsp signing",
    "s/mime",
    "server auth",
    "signing",
    "timestamping",
)


def _conditions(request: Object, type_: str | None = None) -> list[Object]:
    return [c for c in request["status"].get("conditions", ()) if type_ in (None, c["type"])]


def _name_the_requestor(request: Object, occasion: Occasion) -> Object:
    asked = without(request["spec"], "username", "uid", "groups", "extra")
    return {**request, "spec": asked | occasion.user.as_object()}


def _timed(condition: Object, old: Object, now: str) -> Object:
    earlier = (c for c in _conditions(old, condition["type"]) if c["status"] == condition["status"])
    since = next((c["lastTransitionTime"] for c in earlier if c["lastTransitionTime"]), now)
    return {
        **condition,
        "lastUpdateTime": condition["lastUpdateTime"] or now,
        "lastTransitionTime": condition["lastTransitionTime"] or since,
    }


def _prepare_approval(new: Object, old: Object, occasion: Occasion) -> Object:
    conditions = [_timed(condition, old, occasion.now) for condition in _conditions(new)]
    return put({**new, "status": old["status"]}, _CONDITIONS, conditions or None)


def _prepare_status(new: Object, old: Object, occasion: Occasion) -> Object:
    """A signer's edits to a decision are undone."""
    stored = {
        type_: iter(_conditions(old, type_))
        for type_ in _DECISIONS
        if len(_conditions(old, type_)) == len(_conditions(new, type_))
    }
    kept = [next(stored[c["type"]]) if c["type"] in stored else c for c in _conditions(new)]
    return put(new, _CONDITIONS, [_timed(c, old, occasion.now) for c in kept] or None)


def _validate(request: Object) -> Errors:
    spec = request["spec"]
    if problem := request_problem(spec["request"]):
        yield invalid("spec.request", spec["request"], problem)
    yield from present("spec.usages", spec.get("usages"))
    for at, usage in each("spec.usages", spec.get("usages")):
        yield from one_of(at, usage, _USAGES)
    yield from unique("spec.usages", spec.get("usages"))
    if (signer := spec["signerName"]) == "kubernetes.io/legacy-unknown":
        detail = "the legacy signerName is not allowed via this API version"
        yield invalid("spec.signerName", signer, detail)
    yield from validate_signer_name(signer, "spec.signerName")
    if (seconds := spec.get("expirationSeconds", 600)) < 600:
        detail = "may not specify a duration less than 600 seconds (10 minutes)"
        yield invalid("spec.expirationSeconds", seconds, detail)


def _validate_conditions(new: Object, old: Object) -> Errors:
    seen: set[Json] = set()
    for at, condition in each("status.conditions", _conditions(new)):
        type_ = condition["type"]
        yield from present(f"{at}.type", type_)
        statuses = ("True",) if type_ in _FINAL else ("False", "True", "Unknown")
        yield from required_one_of(f"{at}.status", condition["status"], statuses)
        if repeated(seen, type_):
            yield duplicate(f"{at}.type", type_)
        if type_ in _DECISIONS and seen.issuperset(_DECISIONS):
            detail = "Approved and Denied conditions are mutually exclusive"
            yield invalid("status.conditions", type_, detail)
    for type_ in _FINAL:
        if len(_conditions(new, type_)) < len(_conditions(old, type_)):
            detail = f"updates may not remove a condition of type {quote(type_)}"
            yield forbidden("status.conditions", detail)


def _validate_status(new: Object, old: Object) -> Errors:
    yield from _validate_conditions(new, old)
    for type_ in _DECISIONS:
        if len(_conditions(new, type_)) > len(_conditions(old, type_)):
            detail = f"updates may not add a condition of type {quote(type_)}"
            yield forbidden("status.conditions", detail)
    certificate, issued = new["status"].get("certificate"), old["status"].get("certificate")
    if certificate == issued:
        return
    if certificate and (problem := certificate_problem(certificate)):
        yield invalid("status.certificate", "<certificate data>", problem)
    if issued:
        yield forbidden("status.certificate", "updates may not modify existing certificate content")


def _duration(request: Object, _: float) -> str:
    seconds = request["spec"].get("expirationSeconds")
    return "<none>" if seconds is None else human_duration(seconds)


def _state(request: Object, _: float) -> str:
    types = [condition["type"] for condition in _conditions(request)]
    decision = next((type_ for type_ in reversed(_DECISIONS) if type_ in types), "Pending")
    failed = ",Failed" if "Failed" in types else ""
    return decision + failed + (",Issued" if "certificate" in request["status"] else "")


V1 = Rules(
    name=names.path_segment,
    prepare_create=_name_the_requestor,
    prepare_update=lambda new, old, _: {**new, "spec": old["spec"]},
    unowned=(("spec",),),
    validate=_validate,
    validate_update=lambda new, old: (),
    facets={
        "status": Facet(
            prepare=_prepare_status,
            validate=_validate_status,
            unowned=(("spec",), _CONDITIONS),
        ),
        "approval": Facet(
            prepare=_prepare_approval,
            validate=_validate_conditions,
            unowned=(("spec",), ("status", "certificate")),
        ),
    },
    selectable={"spec.signerName": text_at("spec", "signerName")},
    table=Table(
        (
            NAME,
            AGE,
            Column("SignerName", lambda request, _: request["spec"]["signerName"]),
            Column("Requestor", lambda request, _: request["spec"].get("username", "")),
            Column("RequestedDuration", _duration),
            Column("Condition", _state),
        )
    ),
)
