"""Pod templates, as workloads hold them."""

from collections.abc import Iterable

from ....json_types import Object
from ....objects.field_errors import Errors, forbidden
from ....objects.metadata import validate_annotations, validate_labels
from .spec import validate_pod_spec
from .warnings import pod_warnings


def validate_pod_template(template: Object, path: str) -> Errors:
    metadata, spec = template["metadata"], template["spec"]
    yield from validate_labels(metadata.get("labels"), f"{path}.labels")
    if annotations := metadata.get("annotations"):
        from .annotations import validate_pod_annotations, validate_profiles_agree

        yield from validate_annotations(annotations, f"{path}.annotations")
        yield from validate_pod_annotations(annotations, spec, f"{path}.annotations")
    yield from validate_pod_spec(spec, f"{path}.spec")
    if annotations:
        yield from validate_profiles_agree(annotations, spec, f"{path}.spec")
    if "ephemeralContainers" in spec:
        detail = "ephemeral containers not allowed in pod template"
        yield forbidden(f"{path}.spec.ephemeralContainers", detail)


def template_warnings(template: Object, path: str) -> Iterable[str]:
    return pod_warnings(template, f"{path}.")
