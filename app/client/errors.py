"""A refusal, as the library's users meet it."""

from contextlib import closing, suppress

import orjson

from ...domain.json_types import Json, Object
from ...domain.objects.status import Status
from ...ports.kube_api import Response
from ..log import logger


class ApiError(Exception):
    """The server refused a request. `status` is the whole `Status` object that it sent."""

    def __init__(self, status: Object) -> None:
        if not isinstance(status, dict):
            raise TypeError(f'ApiError takes a dict like {{"code": 409}}, not {status!r}')
        super().__init__(status)
        self.status = status
        self.code: int = status.get("code", 0)
        self.reason: str = status.get("reason", "")

    def __str__(self) -> str:
        label = f"{self.code} {self.reason}".strip()
        return f"{label}: {self.status.get('message', '')}"


def check(response: Response) -> Response:
    """Log the response's warnings, and raise if it is a refusal."""
    for warning in response.headers.get_all("Warning"):
        logger().warning("%s", warning_text(warning))
    if response.status < 300:
        return response
    body = None
    with suppress(orjson.JSONDecodeError):
        body = orjson.loads(response.body)
    if isinstance(body, dict) and body.get("kind") == "Status":
        raise ApiError(body)
    reason = "NotFound" if response.status == 404 else ""
    text = response.body.decode(errors="replace").strip()
    raise ApiError(Status(response.status, reason, text).as_object())


def answer(response: Response) -> Json:
    body = check(response).body
    if response.stream is not None:
        with closing(response.stream):
            body = b"".join(response.stream)
    is_json = "json" in response.headers.text("Content-Type")
    return orjson.loads(body) if is_json else body.decode(errors="replace")


def warning_text(header: str) -> str:
    """The text of a header such as `299 - "text"`."""
    quoted = header.partition('"')[2].removesuffix('"')
    return "\\".join(part.replace('\\"', '"') for part in quoted.split("\\\\"))
