"""The HTTP requests of references and of CUE, and what their replies are read as.

No message here repeats a URL, a header's value or a body, since any may hold a credential.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from urllib.parse import quote, urlencode

from ..codec.json import decode_json, encode_json
from ..json_types import Json, Object
from ..objects.durations import parse_duration
from ..objects.paths import dig
from .needs import Credentials, HttpCall, HttpReply, Pairs
from .outcomes import RuleError
from .paths import Filler

METHODS = ("GET", "POST")
_JSON = ("Content-Type", "application/json")
_TOKEN = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"
_CONTROL = r"[\x00-\x08\x0a-\x1f\x7f]"
_CUE_SECONDS = 3


def origin_of(url: str) -> str | None:
    """All of `url` before its path, if that is plain text with a scheme and a host."""
    found = re.match(r"(?i)https?://[^/?#]+", url)
    return found[0] if found and "{{" not in found[0] else None


def credentials_of(http: Object, confined: bool) -> Credentials | None:
    auth = http.get("auth", {})
    if auth.get("staticToken") or not auth.get("authUrl"):
        return None
    nanoseconds = parse_duration(auth.get("expireDuration") or "0").value_or(None)
    login = auth.get("username", ""), auth.get("password", "")
    return Credentials(
        auth["authUrl"], *login, nanoseconds / 1e9 if nanoseconds else None, confined
    )


def of_reference(http: Object, subject: Object, confined: bool) -> HttpCall | None:
    """None if the subject lacks a field that the request names."""
    if origin_of(http["url"]) is None:
        raise RuleError("a URL starts with http:// or https:// and a host, with no {{…}} in them")
    filler = Filler(subject)
    url = filler.fill(http["url"], _percent_encoded).partition("#")[0]
    params = [(name, filler.fill(text)) for name, text in sorted(http.get("params", {}).items())]
    if filler.lacks_a_field:
        return None
    if params:
        url += ("&" if "?" in url else "?") + urlencode(params, quote_via=quote)
    headers, body = tuple(_fields(http.get("header", {}))), b""
    if "body" in http:
        body = encode_json(http["body"])
        if not any(name.lower() == "content-type" for name, _ in headers):
            headers += (_JSON,)
    token = (dig(http, "auth", "staticToken") or "").strip()
    if re.search(_CONTROL, token):
        raise RuleError("auth.staticToken has a control character")
    method, credentials = http.get("method") or "GET", credentials_of(http, confined)
    return HttpCall(
        method, url, headers, body, confined=confined, token=token, credentials=credentials
    )


def _percent_encoded(text: str) -> str:
    """Dots alone would be taken for a step up the path."""
    return quote(text, safe="") if text.strip(".") else "%2E" * len(text)


def of_processing(http: Json, confined: bool) -> HttpCall:
    """The request that CUE describes in `processing.http`."""
    method, url = _text(http, "method").upper() or "GET", _text(http, "url")
    if not re.fullmatch(_TOKEN, method):
        raise RuleError("processing.http.method is no HTTP method")
    if origin_of(url) is None or re.search(_CONTROL, url):
        raise RuleError("processing.http.url is no http or https URL")
    header, trailer, body = (dig(http, "request", key) for key in ("header", "trailer", "body"))
    return HttpCall(
        method,
        url,
        (_JSON,) if header is None else tuple(_fields(header)),
        _content(body, is_bytes=dig(http, "bodyIsBytes") is True),
        trailers=tuple(_fields(trailer or {})),
        timeout=_CUE_SECONDS,
        confined=confined,
        ca=_text(http, "tls_config", "ca"),
        client_certificate=_text(http, "tls_config", "client_crt"),
        client_key=_text(http, "tls_config", "client_key"),
    )


def _content(body: Json, *, is_bytes: bool) -> bytes:
    if type(body) is not str:
        return b"" if body is None else encode_json(body)
    try:
        return b64decode(body) if is_bytes else body.encode()
    except ValueError:
        raise RuleError("processing.http.request.body is unreadable") from None


def _text(http: Json, *path: str) -> str:
    value = dig(http, *path)
    if not isinstance(value, str | None):
        raise RuleError(f"processing.http.{'.'.join(path)} must be a string")
    return value or ""


def _fields(given: Json) -> Iterator[tuple[str, str]]:
    if type(given) is not dict:
        raise RuleError("headers and trailers are maps of strings")
    for name, values in sorted(given.items()):
        if not re.fullmatch(_TOKEN, name):
            raise RuleError("a header's name has a character that HTTP does not allow there")
        for value in values if type(values) is list else [values]:
            if type(value) is not str or re.search(_CONTROL, value):
                raise RuleError(f"the header {name} must be one line of text")
            yield name, value


def body_of(reply: HttpReply) -> Object:
    if not 200 <= reply.status < 300:
        raise RuleError(f"the HTTP call was answered with status {reply.status}")
    body = decode_json(reply.body).map(lambda document: document.value).value_or(None)
    if type(body) is not dict:
        raise RuleError("the HTTP reply is no JSON object")
    return body


def as_source(reply: HttpReply) -> Object:
    named = {"header": _by_name(reply.headers), "trailer": _by_name(reply.trailers)}
    return {"body": body_of(reply)} | named


def _by_name(pairs: Pairs) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, value in pairs:
        fields.setdefault("-".join(map(str.capitalize, name.split("-"))), []).append(value)
    return fields
