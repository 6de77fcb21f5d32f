"""How a node keeps pods away: its taints, and two older annotations that hold JSON."""

from collections.abc import Iterable, Mapping

import orjson

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, FieldError, duplicate, invalid, required
from ...objects.paths import dig, put
from ..checks import each, named, repeated, required_one_of
from .pods.tolerations import TAINT_EFFECTS

_TAINTS = "scheduler.alpha.kubernetes.io/taints"
_NOT_READY = {"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}
_AVOID = "scheduler.alpha.kubernetes.io/preferAvoidPods"


def tainted_not_ready(node: Object) -> Object:
    taints = node["spec"].get("taints", [])
    if any(_NOT_READY.items() <= taint.items() for taint in taints):
        return node
    return put(node, ("spec", "taints"), [*taints, dict(_NOT_READY)])


def validate_taints(taints: Iterable[Object], path: str) -> Errors:
    seen: set[Json] = set()
    for at, taint in each(path, taints):
        key, value, effect = taint["key"], taint.get("value", ""), taint["effect"]
        yield from named(f"{at}.key", key, names.qualified_name)
        if problems := names.label_value(value):
            yield invalid(f"{at}.value", value, ";".join(problems))
        yield from required_one_of(f"{at}.effect", effect, TAINT_EFFECTS)
        if repeated(seen, (key, effect)):
            shown = {"Key": key, "Value": value, "Effect": effect}
            twice = duplicate(at, shown | {"TimeAdded": taint.get("timeAdded")})
            detail = "taints must be unique by key and effect pair"
            yield FieldError(twice.reason, at, f"{twice.message}: {detail}")


def validate_scheduling_annotations(annotations: Mapping[str, str]) -> Errors:
    for key, check in ((_TAINTS, _validate_listed_taints), (_AVOID, _validate_avoided_pods)):
        if text := annotations.get(key):
            path = f"metadata.annotations.{key}"
            try:
                yield from check(orjson.loads(text), path)
            except ValueError as error:
                field = "metadata.annotations" + (".AvoidPods" if key == _AVOID else "")
                yield invalid(field, key, str(error))


def _objects(value: Json) -> list[Object]:
    items = [] if value is None else value
    if type(items) is not list or any(type(item) is not dict for item in items):
        raise ValueError("expected a list of objects")
    return items


def _validate_listed_taints(value: Json, path: str) -> Errors:
    taints = [{k: t.get(k) or "" for k in ("key", "value", "effect")} for t in _objects(value)]
    if any(type(text) is not str for taint in taints for text in taint.values()):
        raise ValueError("a taint's key, value and effect are strings")
    return validate_taints(taints, path)


def _validate_avoided_pods(value: Json, path: str) -> Errors:
    if value is not None and type(value) is not dict:
        raise ValueError("expected an object")
    for at, entry in each(path, _objects(dig(value, "preferAvoidPods"))):
        owner = dig(entry, "podSignature", "podController")
        if owner is None:
            yield required(f"{at}.PodSignature")
        elif dig(owner, "controller") is not True:
            at += ".PodSignature.PodController.Controller"
            yield invalid(at, False, "must point to a controller")
