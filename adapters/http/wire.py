"""What every adapter adds to a Response to make it an HTTP one."""

from http import HTTPStatus

from ...ports.kube_api import Response

_FRAMING = frozenset({"content-length", "transfer-encoding", "connection"})
_BODILESS = frozenset({204, 304})
_PHRASES = {status.value: status.phrase for status in HTTPStatus} | {
    # Python 3.13 renamed these, and clients show them in their errors.
    413: "Request Entity Too Large",
    422: "Unprocessable Entity",
}


def reason_phrase(status: int) -> str:
    return _PHRASES.get(status) or f"status code {status}"


def _framed_headers(response: Response) -> list[tuple[str, str]]:
    """The response's headers, with a length that is true for the body as it is here."""
    pairs = [pair for pair in response.headers.pairs if pair[0].lower() not in _FRAMING]
    if response.stream is None and response.status not in _BODILESS:
        pairs.append(("Content-Length", str(len(response.body))))
    return pairs


def as_answer_to(method: str, response: Response) -> tuple[list[tuple[str, str]], Response]:
    """The headers to send, and the response without its body where HTTP allows none."""
    headers = _framed_headers(response)
    if method != "HEAD" and response.status not in _BODILESS:
        return headers, response
    if response.stream is not None:
        response.stream.close()
    return headers, Response(response.status)
