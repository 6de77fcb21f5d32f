"""Posting a review to the webhook that a `clientConfig` names, for admission and conversion."""

import ssl
from base64 import b64decode
from contextlib import suppress
from urllib.parse import quote as escape
from urllib.parse import urlsplit

import orjson
from returns.result import Failure, Result

from ...domain.admission.replies import read_reply
from ...domain.json_types import Object
from ...domain.objects.wording import quote
from ...ports.fetcher import Fetch
from .plane import Plane

_HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json, */*",
    "User-Agent": "kube-apiserver-admission",
}
_UNKNOWN_AUTHORITY = "certificate signed by unknown authority"
# By OpenSSL's verification code.
_CERTIFICATE_FAULTS = {
    **dict.fromkeys((2, 7, 18, 19, 20, 21), _UNKNOWN_AUTHORITY),
    **dict.fromkeys((9, 10), "certificate has expired or is not yet valid"),
}


def skips(plane: Plane, name: str) -> bool:
    """Whether to go on without calling the webhook `name`. If so, the response will say so."""
    if plane.outside.skips_webhooks:
        plane.outside.note_skipped(f"skipped webhook {quote(name)}")
    return plane.outside.skips_webhooks


def config_problem(client_config: Object) -> str | None:
    """Why no call can even be tried. The real server words this apart from a failed call."""
    bundle = b64decode(client_config.get("caBundle") or "")
    if bundle and b"-----BEGIN " not in bundle:
        return "unable to load root certificates: unable to parse bytes as PEM block"
    return None


def post_review(
    plane: Plane, client_config: Object, review: Object, timeout: int
) -> Result[Object, str]:
    """The JSON object that the webhook answers with, or why there is none. It may block."""
    query = f"?timeout={timeout}s"
    headers, server_name = _HEADERS, ""
    if service := client_config.get("service"):
        namespace, name, port = service["namespace"], service["name"], service.get("port", 443)
        server_name, path = f"{name}.{namespace}.svc", escape(service.get("path") or "/")
        shown = f"https://{server_name}:{port}{path}{query}"
        base = plane.outside.service_url(namespace, name, port)
        if base is None:
            return Failure(f"Post {quote(shown)}: {_unmapped(namespace, name)}")
        url, headers = base + path + query, headers | {"Host": f"{server_name}:{port}"}
    else:
        url = client_config["url"]
        url = shown = url + ("" if urlsplit(url).path else "/") + query
    request = Fetch(
        "POST",
        url,
        orjson.dumps(review),
        headers,
        timeout=timeout,
        ca_bundle=b64decode(client_config.get("caBundle") or ""),
        server_name=server_name,
    )
    try:
        reply = plane.outside.fetcher().fetch(request)
    except OSError as error:
        return Failure(f"Post {quote(shown)}: {_cause(error, url)}")
    return read_reply(reply.status, reply.headers.text("Content-Type"), reply.body)


def _unmapped(namespace: str, name: str) -> str:
    return (
        f"service {quote(name)} not found: tell Kubeling where it listens, with "
        f'Cluster(services={{"{namespace}/{name}": URL}}) or '
        f"kubeling serve --service {namespace}/{name}=URL"
    )


def _cause(error: OSError, url: str) -> str:
    if isinstance(error, TimeoutError):
        return "context deadline exceeded"
    if isinstance(error, ConnectionRefusedError):
        return f"dial tcp {urlsplit(url).netloc}: connect: connection refused"
    if isinstance(error, ssl.SSLCertVerificationError):
        fault = str(error)
        with suppress(AttributeError):  # only one that OpenSSL raised has a code
            fault = _CERTIFICATE_FAULTS.get(error.verify_code, error.verify_message)
        return f"tls: failed to verify certificate: x509: {fault}"
    if isinstance(error, ssl.SSLError) and "WRONG_VERSION_NUMBER" in str(error):
        return "http: server gave HTTP response to HTTPS client"
    return str(error) or type(error).__name__
