"""Overriders as they may be logged."""

import re

from ..json_types import Object
from ..objects.paths import dig, put, without

_MASK = "***"
_HTTP = ("template", "valueRef", "http")


def masked(overriders: Object) -> Object:
    """Without anything that could carry a credential to another server."""
    shown = without(overriders, "renderedCue")
    if "processing" in shown.get("cue", ""):
        shown["cue"] = _MASK
    http = dig(shown, *_HTTP)
    return shown if http is None else put(shown, _HTTP, _masked_request(http))


def _masked_request(http: Object) -> Object:
    shown = http | {
        key: dict.fromkeys(http[key], _MASK) for key in ("header", "params", "auth") if key in http
    }
    if "url" in http:
        shown["url"] = re.sub(r"(?s)(?<=//)[^/?#]*(?=@)|(?<=\?).+", _MASK, http["url"])
    return shown | ({"body": _MASK} if "body" in http else {})
