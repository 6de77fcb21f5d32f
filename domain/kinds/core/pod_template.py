"""PodTemplate."""

from collections.abc import Callable, Iterable

from ...json_types import Object
from ...objects.paths import dig
from ..rules import Rules
from ..tables import NAME, Column, Table, labels_text
from ..workloads import is_new_generation, with_enabled_pod_fields
from .pods.changes import by_value
from .pods.defaults import POD_SPEC_DEFAULTS
from .pods.template import template_warnings, validate_pod_template


def _prepare(holder: Object, *_: object) -> Object:
    return with_enabled_pod_fields(holder, ("template",))


def _warnings(holder: Object, old: Object | None) -> Iterable[str]:
    changed = is_new_generation(holder, old)
    return template_warnings(holder["template"], "template") if changed else ()


def _of_containers(key: str) -> Callable[[Object, float], str]:
    return lambda holder, _: ",".join(
        container.get(key, "") for container in holder["template"]["spec"]["containers"]
    )


def _labels(holder: Object, _: float) -> str:
    return labels_text(dig(holder, "template", "metadata", "labels")) or "<none>"


V1 = Rules(
    defaults=POD_SPEC_DEFAULTS,
    prepare_create=_prepare,
    prepare_update=_prepare,
    generation=lambda holder: by_value(holder["template"]),
    name_on_update=False,
    validate=lambda holder: validate_pod_template(holder["template"], "template"),
    warnings=_warnings,
    returns_deleted=True,
    table=Table(
        (
            NAME,
            Column("Containers", _of_containers("name")),
            Column("Images", _of_containers("image")),
            Column("Pod Labels", _labels),
        )
    ),
)
