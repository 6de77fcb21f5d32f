"""What a policy's CUE is given, and how its outputs are read."""

from ..codec.yaml_scalars import json_number
from ..json_types import Json, Object
from ..nesting import MAX_DEPTH, nests_deeper
from . import requests
from .needs import Asking, CueRun
from .outcomes import RuleError
from .patches import patched
from .references import Context
from .values import type_name

# Unlike a test for its presence, this fails if the request is there but incomplete.
# JSON has bytes only as base64, so a body that is bytes is marked.
_REQUESTS = """[for name, value in processing if name == "http" {
    value
    if (value.request.body & __bytes) != _|_ {bodyIsBytes: true}
}]"""


def _output(source: str, name: str, context: Context) -> Asking[Json]:
    data: Object = {"object": context.subject}
    if context.old is not None:
        data["oldObject"] = context.old
    if "processing" in source:
        for http in (yield CueRun(source, data | {"processing": {}}, _REQUESTS)):
            reply = yield requests.of_processing(http, bool(context.home))
            data["processing"] = {"output": requests.body_of(reply)}
    return (yield CueRun(source, data, name))


def apply_cue(source: str, context: Context) -> Asking[Object]:
    patches = yield from _output(source, "patches", context)
    if type(patches) is not list:
        raise RuleError(f"patches is {type_name(patches)}, not a list")
    if nests_deeper(patches, MAX_DEPTH):
        raise RuleError(f"patches nests more than {MAX_DEPTH} levels deep")
    return patched(context.subject, _with_integers(patches))


def _with_integers(value: Json) -> Json:
    """In CUE 4 / 2 is 2.0, which a server refuses where it wants an integer."""
    if type(value) is dict:
        return {key: _with_integers(each) for key, each in value.items()}
    if type(value) is list:
        return list(map(_with_integers, value))
    return json_number(value) if type(value) is float else value


def cue_refusal(source: str, context: Context) -> Asking[str | None]:
    """The message, if the subject is refused."""
    verdict = yield from _output(source, "validate", context)
    if type(verdict) is not dict:
        raise RuleError(f"validate is {type_name(verdict)}, not a struct")
    valid, reason = verdict.get("valid", True), verdict.get("reason", "")
    if type(valid) is not bool or type(reason) is not str:
        raise RuleError("validate.valid must be a boolean, and validate.reason a string")
    return None if valid else reason
