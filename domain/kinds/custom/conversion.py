"""The ConversionReview that a webhook is sent, and what is taken from its reply.

A webhook decides everything about an object but its metadata, of which it may change only the
labels and annotations.
"""

from collections.abc import Iterator, Sequence

from returns.result import Failure, Result, Success

from ...json_types import Json, Object
from ...objects.metadata import validate_annotations, validate_labels
from ...objects.paths import dig, with_metadata
from ...objects.wording import join_problems, quote
from .scale import GO_TYPES

REVIEW_VERSIONS = ("v1", "v1beta1")
_GROUP, _KIND = "apiextensions.k8s.io", "ConversionReview"
_FIXED = {"name": "name", "namespace": "namespace", "uid": "UID"}
_CHANGEABLE = {
    "labels": (validate_labels, "metadata.labels"),
    "annotations": (validate_annotations, "metadata.annotation"),
}


def review_of(webhook: Object, uid: str, objects: Sequence[Object], api_version: str) -> Object:
    version = next(name for name in webhook["conversionReviewVersions"] if name in REVIEW_VERSIONS)
    request = {"uid": uid, "desiredAPIVersion": api_version, "objects": objects}
    return {"kind": _KIND, "apiVersion": f"{_GROUP}/{version}", "request": request}


def converted_objects(review: Object, reply: Result[Object, str]) -> Result[list[Object], str]:
    """`reply` is the webhook's answer to `review`, or why there is none."""
    sent, wanted = review["request"]["objects"], review["request"]["desiredAPIVersion"]
    lead = f"conversion webhook for {_kind_of(sent[0])}"
    received = reply.bind(lambda answer: objects_in(review, answer))
    if isinstance(received, Failure):
        return Failure(f"{lead} failed: {received.failure()}")
    objects = received.unwrap()
    if len(objects) != len(sent):
        return Failure(f"{lead} returned {len(objects)} objects, expected {len(sent)}")
    for index, (before, after) in enumerate(zip(sent, objects, strict=True)):
        if problem := next(_problems(before, after, wanted, index), None):
            return Failure(f"{lead} returned invalid {problem}")
    return Success(list(map(_with_own_metadata, sent, objects)))


def _text(value: Json, *path: str) -> str:
    found = dig(value, *path)
    return found if type(found) is str else ""


def _kind_of(obj: Object) -> str:
    group, _, version = _text(obj, "apiVersion").rpartition("/")
    return f"{group}/{version}, Kind={_text(obj, 'kind')}"


def objects_in(review: Object, reply: Object) -> Result[list[Json], str]:
    """In v1beta1, a reply need not say what it is or which request it answers."""
    strict, response = review["apiVersion"].endswith("/v1"), reply.get("response")
    if strict and _kind_of(reply) != _kind_of(review):
        return Failure(f"expected webhook response of {_kind_of(review)}, got {_kind_of(reply)}")
    if type(response) is not dict:
        return Failure("no response provided")
    asked, answered = review["request"]["uid"], _text(response, "uid")
    if strict and asked != answered:
        return Failure(f"expected response.uid={quote(asked)}, got {quote(answered)}")
    if (outcome := _text(response, "result", "status")) != "Success":
        otherwise = f"response.result.status was '{outcome}', not 'Success'"
        return Failure(_text(response, "result", "message") or otherwise)
    objects = response.get("convertedObjects")
    return Success(objects if type(objects) is list else [])


def _problems(before: Object, after: Json, api_version: str, index: int) -> Iterator[str]:
    for key, label, wanted in (
        ("apiVersion", "groupVersion", api_version),
        ("kind", "kind", before["kind"]),
    ):
        if (found := _text(after, key)) != wanted:
            yield f"object at index {index}: invalid {label} (expected {wanted}, received {found})"
    for key, label in _FIXED.items():
        wanted, found = (_text(obj, "metadata", key) for obj in (before, after))
        if wanted != found:
            yield f"object: must have the same {label}: {wanted} != {found}"
    for problem in _metadata_problems(before["metadata"], after.get("metadata")):
        yield f"metadata: {problem}"


def _metadata_problems(before: Object, after: Json) -> Iterator[str]:
    if type(after) is not dict:
        yield "missing metadata in converted object"
    for key, (validate, path) in _CHANGEABLE.items():
        entries = after.get(key)
        if entries is None or entries == before.get(key):
            continue
        if type(entries) is not dict:
            yield f"invalid metadata.{key} of type {GO_TYPES[type(entries)]} in converted object"
        for name, value in entries.items():
            if type(value) is not str:
                found = GO_TYPES[type(value)]
                yield f"metadata.{key}[{name}] must be a string, but is {found} in converted object"
        if errors := validate(entries, path):
            yield join_problems(errors)


def _with_own_metadata(before: Object, after: Object) -> Object:
    changes = {key: after["metadata"].get(key) or None for key in _CHANGEABLE}
    return with_metadata(after | {"metadata": before["metadata"]}, **changes)
