"""AdmissionReview: what a webhook is asked, and what its answer comes to."""

import binascii
from base64 import b64decode
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ..codec.json import decode_json
from ..json_types import Json, Object
from ..objects.status import Status
from ..objects.wording import quote
from ..schema.reading import Mismatch

_VERSIONS = ("v1", "v1beta1")
_KIND = "AdmissionReview"
_STATUS = {"message": str, "reason": str, "code": int, "details": dict}
_RESPONSE = {
    "uid": str,
    "allowed": bool,
    "status": _STATUS,
    "patch": str,
    "patchType": str,
    "auditAnnotations": dict,
    "warnings": list,
}
_GO_NAMES = {str: "string", bool: "bool", int: "int32", list: "[]string"}


class Verdict(NamedTuple):
    refusal: Status | None
    warnings: list[str]
    patch: bytes = b""
    patch_type: str = ""


def review_of(request: Object, uid: str, webhook: Object) -> Object:
    """In the first version that the webhook lists and the server knows."""
    version = next(v for v in webhook["admissionReviewVersions"] if v in _VERSIONS)
    names = {"kind": _KIND, "apiVersion": f"admission.k8s.io/{version}"}
    return names | {"request": {"uid": uid} | request}


def verdict_of(reply: Object, review: Object, name: str, *, mutating: bool) -> Result[Verdict, str]:
    """A failure is a failed call, which the webhook's failure policy decides on."""
    try:
        _check_types(reply, {"apiVersion": str, "kind": str, "response": _RESPONSE}, _KIND)
        response = reply.get("response")
        patch = _patch_of(response or {})
    except Mismatch as mismatch:
        return Failure(f"failed to call webhook: {mismatch}")
    if problem := _other_kind(reply, review):
        return Failure(f"failed to call webhook: {problem}")
    lenient = review["apiVersion"].endswith("v1beta1")
    problem = "webhook response was absent" if response is None else None
    if response is not None and not lenient:
        problem = _mismatched(reply, review) or _misplaced_patch(response, patch, mutating)
    if problem or response is None:
        return Failure(f"received invalid webhook response: {problem}")
    refusal = None if response.get("allowed") else denial(name, response.get("status") or {})
    warnings = [text or "" for text in response.get("warnings") or ()]
    patch_type = "JSONPatch" if lenient else response.get("patchType") or ""
    return Success(Verdict(refusal, warnings, patch if mutating else b"", patch_type))


def _check_types(value: Object, fields: Object, struct: str) -> None:
    for key, wanted in fields.items():
        found = value.get(key)
        try:
            if type(found) is dict and type(wanted) is dict:
                _check_types(found, wanted, "Status" if key == "status" else "AdmissionResponse")
            elif found is not None and type(found) is not wanted:
                known = None if type(wanted) is dict else _GO_NAMES.get(wanted)
                raise Mismatch.of(found, known or ("v1.Status" if key == "status" else "object"))
            for item in found if type(found) is list else ():
                if not isinstance(item, str | None):
                    raise Mismatch.of(item, "string")
        except Mismatch as mismatch:
            mismatch.struct, mismatch.path = mismatch.struct or struct, [key, *mismatch.path]
            raise


def _patch_of(response: Object) -> bytes:
    text = (response.get("patch") or "").replace("\n", "").replace("\r", "")
    try:
        return b64decode(text.encode(), validate=True)
    except binascii.Error:
        raise Mismatch("illegal base64 data in response.patch") from None


def _other_kind(reply: Object, review: Object) -> str | None:
    wanted = review["apiVersion"]
    api_version, kind = reply.get("apiVersion") or wanted, reply.get("kind") or _KIND
    if (api_version, kind) == (wanted, _KIND):
        return None
    version = api_version.removeprefix("admission.k8s.io/")
    if version in _VERSIONS and kind in (_KIND, "Status"):
        into = f"{wanted.rpartition('/')[2]}.{_KIND}"
        return f"converting ({version}.{kind}) to ({into}): unknown conversion"
    return f"no kind {quote(kind)} is registered for version {quote(api_version)}"


def _kind_text(obj: Object) -> str:
    group, _, version = (obj.get("apiVersion") or "").rpartition("/")
    return f"{group}/{version}, Kind={obj.get('kind') or ''}"


def _mismatched(reply: Object, review: Object) -> str | None:
    sent, got = review["request"]["uid"], reply["response"].get("uid") or ""
    if got != sent:
        return f"expected response.uid={quote(sent)}, got {quote(got)}"
    if _kind_text(reply) != _kind_text(review):
        return f"expected webhook response of {_kind_text(review)}, got {_kind_text(reply)}"
    return None


def _misplaced_patch(response: Object, patch: bytes, mutating: bool) -> str | None:
    patch_type = response.get("patchType")
    if not mutating and (patch or patch_type is not None):
        return f"validating webhook may not return response.{'patch' if patch else 'patchType'}"
    if patch and patch_type is None:
        return "webhook returned response.patch but not response.patchType"
    if not patch and patch_type is not None:
        return "webhook returned response.patchType but not response.patch"
    return 'webhook returned invalid response.patchType of ""' if patch_type == "" else None


def denial(name: str, given: Object) -> Status:
    why = given.get("message") or given.get("reason")
    message = f"admission webhook {quote(name)} denied the request"
    message += f": {why}" if why else " without explanation"
    code = max(given.get("code") or 0, 400)
    code = code if code <= 999 else 500  # HTTP has three digits
    return Status(code, given.get("reason") or "", message, given.get("details"))


def operations_of(verdict: Verdict) -> Result[list[Json], str]:
    """The JSON patch of an allowing verdict. A failure is a failed call."""
    if not verdict.patch:
        return Success([])
    decoded = decode_json(verdict.patch)
    lead = "received undecodable patch in webhook response"
    if isinstance(decoded, Failure):
        return Failure(f"{lead}: {decoded.failure()}")
    operations = decoded.unwrap().value
    if not isinstance(operations, list | None):
        return Failure(f"{lead}: {Mismatch.of(operations, 'jsonpatch.Patch')}")
    for operation in operations or ():
        if not isinstance(operation, dict | None):
            return Failure(f"{lead}: {Mismatch.of(operation, 'jsonpatch.Operation')}")
    if operations and verdict.patch_type != "JSONPatch":
        return Failure(f"unsupported patch type {quote(verdict.patch_type)}")
    return Success(operations or [])
