"""A webhook's HTTP reply as a JSON object, or as the real server's words for what is wrong."""

from returns.result import Failure, Result, Success

from ..codec.json import decode_json
from ..json_types import Json, Object
from ..objects.paths import dig
from ..objects.wording import quote

_MOST_QUOTED = 2048
# The body of the reply stands in for the braces.
_BY_CODE = {
    400: "the server rejected our request for an unknown reason",
    401: "the server has asked for the client to provide credentials",
    403: "{}",
    404: "the server could not find the requested resource",
    405: "the server does not allow this method on the requested resource",
    406: "the server was unable to respond with a content type that the client supports",
    409: "the server reported a conflict",
    415: "{}",
    422: "the server rejected our request due to an error in our request",
    429: "the server has received too many requests and has asked us to try again later",
    503: "the server is currently unable to handle the request",
    504: "the server was unable to return a response in the time allotted, "
    "but may still be processing the request",
}


def read_reply(code: int, content_type: str, body: bytes) -> Result[Object, str]:
    decoded = _decoded(body)
    value = decoded.value_or(None)
    if not 200 <= code <= 206:
        if (dig(value, "kind"), dig(value, "status")) == ("Status", "Failure"):
            return Failure(str(dig(value, "message") or ""))
        return Failure(_unwelcome(code, content_type, body))
    if not body:
        return Failure(
            f"0-length response with status code: {code} and content type: {content_type}"
        )
    if type(value) is not dict:
        why = decoded.failure() if isinstance(decoded, Failure) else "the reply is not an object"
        return Failure(f"couldn't get version/kind; json parse error: {why}")
    return Success(value)


def _decoded(body: bytes) -> Result[Json, str]:
    if body.lstrip().startswith(b"{"):
        return decode_json(body).map(lambda document: document.value)
    from ..codec.yaml import read_yaml

    return read_yaml(body).map(lambda document: document.value).alt(lambda error: error.message)


def _unwelcome(code: int, content_type: str, body: bytes) -> str:
    is_text = not content_type or content_type.lower().startswith("text/")
    said = body[:_MOST_QUOTED].decode(errors="replace").strip() if is_text else "unknown"
    if code in _BY_CODE:
        return _BY_CODE[code].format(said)
    if code >= 500:
        return f"an error on the server ({quote(said)}) has prevented the request from succeeding"
    return f"the server responded with the status code {code} but did not return more information"
