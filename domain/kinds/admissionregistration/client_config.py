"""Where a webhook is: at a URL, or behind a Service."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, required
from ...objects.names import dns_subdomain
from ...objects.wording import quote
from ...schema.formats import Uri, escape_fault, parse_request_uri
from ..checks import between_message, present

_FORM = "; desired format: https://host[/path]"


def validate_client_config(config: Object, path: str) -> Errors:
    if ("url" in config) == ("service" in config):
        return [required(path, "exactly one of url or service is required")]
    if "url" in config:
        return _validate_url(config["url"], f"{path}.url")
    return _validate_service(config["service"], f"{path}.service")


def _parse(address: str) -> Uri | str:
    """Unlike the target of a request, this may be relative."""
    if address.startswith("//") and not address.startswith("///"):
        parsed = parse_request_uri(f"x:{address}")
        return parsed if isinstance(parsed, str) else parsed._replace(scheme="")
    parsed = parse_request_uri(address)
    if parsed not in ("empty url", "invalid URI for request"):
        return parsed
    if ":" in address.partition("?")[0].partition("/")[0]:
        return "first path segment in URL cannot contain colon"
    return parse_request_uri(f"/{address}")


def _validate_url(url: str, path: str) -> Errors:
    address, _, fragment = url.partition("#")
    uri = _parse(address)
    if isinstance(uri, str) or escape_fault(fragment):
        text, why = (address, uri) if isinstance(uri, str) else (url, escape_fault(fragment))
        yield required(path, f"url must be a valid URL: parse {quote(text)}: {why}{_FORM}")
        return
    if uri.scheme != "https":
        yield invalid(path, uri.scheme, f"'https' is the only allowed URL scheme{_FORM}")
    if not uri.host:
        yield invalid(path, uri.host, f"host must be specified{_FORM}")
    if uri.user or "://@" in address:
        yield invalid(path, uri.user, "user information is not permitted in the URL")
    if fragment:
        yield invalid(path, fragment, "fragments are not permitted in the URL")
    if uri.query:
        yield invalid(path, uri.query, "query parameters are not permitted in the URL")


def _validate_service(service: Object, path: str) -> Errors:
    # The real server reports each of these two under the other's name.
    yield from present(f"{path}.name", service["namespace"])
    yield from present(f"{path}.namespace", service["name"])
    if not 1 <= service["port"] <= 65535:
        detail = f"port is not valid: {between_message(1, 65535)}"
        yield invalid(f"{path}.port", service["port"], detail)
    given, at = service.get("path", ""), f"{path}.path"
    if given in ("", "/"):
        return
    if not given.startswith("/"):
        yield invalid(at, given, "must start with a '/'")
    for index, segment in enumerate(given[1:].removesuffix("/").split("/")):
        if not segment:
            yield invalid(at, given, f"segment[{index}] may not be empty")
        for problem in dns_subdomain(segment) if segment else ():
            yield invalid(at, given, f"segment[{index}]: {problem}")
