"""Hold Kubeling's schema catalog against that of a real server, which this starts and stops.

    python tools/compare_catalogs.py FOLDER

Every CustomResourceDefinition in the manifests below FOLDER is installed on both. The catalogs
must then have the same schemas, resources and fields; descriptions may differ.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import kubeling
from kubeling.adapters.file.manifests import read_manifests
from kubeling.domain.codec.manifests import Manifest

REAL_CLUSTER = Path(__file__).with_name("real-cluster")
PATIENCE = 120

Object = dict[str, Any]


def definitions_below(folder: Path) -> list[Object]:
    objects = (each.object for each in read_manifests(folder) if isinstance(each, Manifest))
    return [obj for obj in objects if obj["kind"] == "CustomResourceDefinition"]


def settled_schemas(client: kubeling.Client) -> list[Object]:
    """A real server's OpenAPI lags behind its definitions, and the catalog waits that out."""
    deadline = time.monotonic() + PATIENCE
    with kubeling.SchemaCatalog(client.api) as catalog:
        while catalog.failures:
            if time.monotonic() > deadline:
                raise TimeoutError(f"the catalog stays incomplete: {catalog.failures}")
            time.sleep(0.2)
        return catalog.schemas()


def _facts(schemas: list[Object]) -> dict[str, object]:
    facts: dict[str, object] = {}
    for schema in schemas:
        facts[schema["id"]] = schema.get("pluralName"), schema["attributes"]
        for name, field in schema["resourceFields"].items():
            facts[f"{schema['id']}, field {name}"] = field["type"], field["required"]
    return facts


def differences(real: list[Object], own: list[Object]) -> Iterator[str]:
    theirs, ours = _facts(real), _facts(own)
    for key in sorted(theirs.keys() | ours.keys()):
        if theirs.get(key) != ours.get(key):
            yield f"FAIL {key}: the real server has {theirs.get(key)}, Kubeling {ours.get(key)}"


def _install(client: kubeling.Client, definitions: list[Object]) -> None:
    """A real server takes far longer to apply a large definition than to create it."""
    by_name = {definition["metadata"]["name"]: definition for definition in definitions}
    for definition in by_name.values():
        client.create(definition)
    for name in by_name:
        client.wait("customresourcedefinitions", name, "Established", timeout=PATIENCE)


def _real_schemas(definitions: list[Object]) -> list[Object]:
    with TemporaryDirectory() as home:
        try:
            kubeconfig = subprocess.check_output([REAL_CLUSTER, "up", home], text=True).strip()
            with kubeling.connect(kubeconfig) as real:
                _install(real, definitions)
                return settled_schemas(real)
        finally:
            subprocess.run([REAL_CLUSTER, "down", home], check=True)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    definitions = definitions_below(Path(sys.argv[1]))
    if not definitions:
        sys.exit(f"there is no CustomResourceDefinition below {sys.argv[1]}")
    real = _real_schemas(definitions)
    with kubeling.Cluster() as cluster:
        _install(cluster, definitions)
        failures = list(differences(real, settled_schemas(cluster)))
    fields = sum(len(schema["resourceFields"]) for schema in real)
    summary = f"{len(definitions)} definitions, {len(real)} schemas, {fields} fields"
    print(*failures, f"{summary}: {len(failures)} differences", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
