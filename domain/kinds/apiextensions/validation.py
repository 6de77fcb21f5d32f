"""Checking a CustomResourceDefinition: on create, on update, and its status."""

from collections.abc import Iterator

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden, immutable, invalid, required
from ...objects.paths import dig
from ...objects.wording import quote
from ...schema.extensions import kind_problems
from ..checks import each, repeated, required_one_of
from ..conditions import holds
from ..custom.conversion import REVIEW_VERSIONS
from . import versions
from .approval import approval_errors
from .lifecycle import ESTABLISHED, bundle_problem
from .serving import schema_of
from .subschemas import every_schema

_FULL_NAME = 'must be spec.names.plural+"."+spec.group'


def validate(definition: Object) -> Errors:
    spec, metadata = definition["spec"], definition["metadata"]
    for key in ("generateName", "name"):
        if metadata.get(key) not in (None, f"{spec['names']['plural']}.{spec['group']}"):
            yield invalid(f"metadata.{key}", metadata[key], _FULL_NAME)
    yield from _spec_errors(spec)
    yield from _whole_errors(definition)


def validate_update(new: Object, old: Object) -> Errors:
    spec, established = new["spec"], holds(old, ESTABLISHED)
    yield from _spec_errors(spec)
    if established and not bundle_problem(old) and (problem := bundle_problem(new)):
        bundle = dig(spec, "conversion", "webhook", "clientConfig", "caBundle")
        yield invalid("spec.conversion.webhookClientConfig.caBundle", bundle, problem)
    for path in (*(("scope", "names.kind") if established else ()), "group", "names.plural"):
        keys = path.split(".")
        yield from immutable(f"spec.{path}", dig(spec, *keys), dig(old["spec"], *keys))
    yield from _whole_errors(new, old)


def validate_status(new: Object, _: Object | None = None) -> Errors:
    return _name_errors(new["status"]["acceptedNames"], "status.acceptedNames")


def _whole_errors(definition: Object, old: Object | None = None) -> Errors:
    yield from validate_status(definition)
    yield from _stored_version_errors(definition)
    yield from approval_errors(definition, old)
    if definition["spec"].get("preserveUnknownFields"):
        yield invalid(
            "spec.preserveUnknownFields",
            True,
            "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in "
            "spec.versions[*].schema instead",
        )


def _spec_errors(spec: Object) -> Errors:
    declared = spec["versions"] or []
    yield from _group_errors(spec["group"])
    yield from required_one_of("spec.scope", spec["scope"], ("Cluster", "Namespaced"))
    for path, version in each("spec.versions", declared):
        if "openAPIV3Schema" not in version.get("schema", ()):
            yield required(f"{path}.schema.openAPIV3Schema")
    if spec.get("preserveUnknownFields") and any("default" in node for node in _schemas(spec)):
        detail = "must be false in order to use defaults in the schema"
        yield invalid("spec.preserveUnknownFields", True, detail)
    yield from versions.own_errors(declared)
    for key in ("plural", "singular", "kind", "listKind"):
        if not spec["names"].get(key):
            yield required(f"spec.names.{key}")
    yield from _name_errors(spec["names"], "spec.names")
    yield from versions.shared_errors(declared)
    strategy = spec["conversion"]["strategy"]
    if strategy != "None" and spec.get("preserveUnknownFields"):
        detail = "must be None if spec.preserveUnknownFields is true"
        yield invalid("spec.conversion.strategy", strategy, detail)
    yield from _conversion_errors(strategy, spec["conversion"].get("webhook", {}))


def _group_errors(group: str) -> Errors:
    if not group:
        yield required("spec.group")
    elif problems := names.dns_subdomain(group):
        yield invalid("spec.group", group, ",".join(problems))
    elif "." not in group:
        yield invalid("spec.group", group, "should be a domain with at least one dot")


def _name_errors(given: Object, path: str) -> Errors:
    for key in ("plural", "singular"):
        if given.get(key):
            yield from versions.label_errors(f"{path}.{key}", given[key])
    for key in ("kind", "listKind"):
        if kind := given.get(key):
            yield from (invalid(f"{path}.{key}", kind, why) for why in kind_problems(kind))
    for at, name in each(f"{path}.shortNames", given.get("shortNames")):
        yield from versions.label_errors(at, name)
    if given["kind"] and given["kind"] == given.get("listKind"):
        yield invalid(f"{path}.listKind", given["kind"], "kind and listKind may not be the same")
    for at, name in each(f"{path}.categories", given.get("categories")):
        yield from versions.label_errors(at, name)


def _conversion_errors(strategy: str, webhook: Object) -> Errors:
    config, reviews = webhook.get("clientConfig"), webhook.get("conversionReviewVersions")
    at_config = "spec.conversion.webhookClientConfig"
    at_reviews = "spec.conversion.conversionReviewVersions"
    yield from required_one_of("spec.conversion.strategy", strategy, ("None", "Webhook"))
    if strategy != "Webhook":
        for path, given in ((at_config, config), (at_reviews, reviews)):
            if given is not None:
                yield forbidden(path, "should not be set when strategy is not set to Webhook")
        return
    if config is None:
        yield required(at_config, "required when strategy is set to Webhook")
    else:
        from ..admissionregistration.client_config import validate_client_config

        yield from validate_client_config(config, at_config)
    yield from _review_version_errors(reviews, at_reviews) if reviews else [required(at_reviews)]


def _review_version_errors(reviews: list[str], path: str) -> Errors:
    seen: set[Json] = set()
    for at, name in each(path, reviews):
        problems = ["duplicate version"] if repeated(seen, name) else names.dns1035_label(name)
        yield from (invalid(at, name, problem) for problem in problems)
    if seen.isdisjoint(REVIEW_VERSIONS):
        yield invalid(path, reviews, f"must include at least one of {', '.join(REVIEW_VERSIONS)}")


def _stored_version_errors(definition: Object) -> Errors:
    path, stored = "status.storedVersions", definition["status"]["storedVersions"]
    if not stored:
        yield invalid(path, stored, "must have at least one stored version")
        return
    unmatched = {name: at for at, name in each(path, stored)}
    for version in definition["spec"]["versions"] or ():
        if not unmatched.pop(version["name"], None) and version["storage"]:
            yield invalid(path, stored, f"must have the storage version {version['name']}")
    for name, at in unmatched.items():
        yield invalid(
            at,
            name,
            f"missing from spec.versions; {name} was previously a storage version, and must "
            "remain in spec.versions until a storage migration ensures no data remains "
            f"persisted in {name} and removes {name} from status.storedVersions",
        )


def _schemas(spec: Object) -> Iterator[Object]:
    for version in spec["versions"] or ():
        yield from every_schema(schema_of(version))


def _unknown_formats(spec: Object) -> list[str]:
    texts = [n["format"] for n in _schemas(spec) if "format" in n and n.get("type") == "string"]
    if not texts:
        return []
    from ...schema.formats import is_known_format

    return [name for name in dict.fromkeys(texts) if not is_known_format(name)]


def warnings(new: Object, old: Object | None) -> list[str]:
    unknown = _unknown_formats(new["spec"])
    known = _unknown_formats(old["spec"]) if unknown and old else ()
    return [f"unrecognized format {quote(name)}" for name in unknown if name not in known]
