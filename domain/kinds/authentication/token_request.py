"""TokenRequest."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid
from ..rules import Rules


def _default(spec: Object) -> Object:
    return spec if spec.get("expirationSeconds") is not None else spec | {"expirationSeconds": 3600}


def _validate(request: Object) -> Errors:
    path, seconds = "spec.expirationSeconds", request["spec"]["expirationSeconds"]
    if seconds < 600:
        yield invalid(path, seconds, "may not specify a duration less than 10 minutes")
    if seconds > 2**32:
        yield invalid(path, seconds, "may not specify a duration larger than 2^32 seconds")


V1 = Rules(defaults={"authentication.v1.TokenRequestSpec": _default}, validate=_validate)
