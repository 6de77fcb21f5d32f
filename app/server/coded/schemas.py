"""A resource's schema is held to all that a definition's is."""

from returns.result import Failure

from ....domain.json_types import Object
from ....domain.kinds.apiextensions.schemas import schema_errors
from ....domain.kinds.apiextensions.serving import schema_of
from ....domain.kinds.custom.in_code import Outline, definition_of
from ....domain.schema.reading import read
from ..catalog.catalog import Catalog


def checked_schema(catalog: Catalog, outline: Outline, schema: Object) -> Object:
    """The schema as a definition would store it. Raises `ValueError` with all that is wrong."""
    lead = f"the schema of {outline.resource} is invalid: "
    reader = catalog.type("apiextensions.k8s.io/v1", "customresourcedefinitions").reader
    reading = read(reader, definition_of(outline, schema, ""))
    if isinstance(reading, Failure):
        raise ValueError(lead + reading.failure())
    definition, unknown = reading.unwrap().object, reading.unwrap().unknown_fields
    found = [f"schema{path.partition('openAPIV3Schema')[2]}: unknown keyword" for path in unknown]
    kept = schema_of(definition["spec"]["versions"][0])
    found += map(str, schema_errors(kept, "schema", has_status=outline.status))
    if found:
        raise ValueError(lead + "; ".join(found))
    return kept
