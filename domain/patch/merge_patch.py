"""JSON merge patch (RFC 7386), as kube-apiserver applies it."""

from ..json_types import Json


def apply_merge_patch(document: Json, patch: Json) -> Json:
    """The patched document, which shares with `document` whatever the patch leaves alone."""
    if not isinstance(document, dict):
        return _without_nulls(patch)
    if not isinstance(patch, dict):
        return patch
    merged = dict(document)
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = apply_merge_patch(document.get(key), value)
    return merged


def _without_nulls(value: Json) -> Json:
    """Beyond the RFC, the server also drops null members of the objects inside a list."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_without_nulls(each) for each in value]
    return value
