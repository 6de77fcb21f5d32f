"""The kinds under test: their hand-written bases, and what the reference says about them."""

from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path

import yaml

from .shapes import Shape

HERE = Path(__file__).parent


def read_yaml(path):
    return yaml.load(path.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def entries():
    """What `bases/` says, by label. Labels that start with a dot only hold YAML anchors."""
    files = sorted((HERE / "bases").glob("*.yaml"))
    found = {label: entry for file in files for label, entry in read_yaml(file).items()}
    return {label: entry for label, entry in found.items() if not label.startswith(".")}


def group_path(api_version):
    return "/api/v1" if api_version == "v1" else f"/apis/{api_version}"


class Catalog:
    """Discovery and OpenAPI documents of the reference, each fetched once."""

    def __init__(self, server):
        self._server = server
        self._documents = {}

    def _fetch(self, path):
        if path not in self._documents:
            answer = self._server.ask({"request": f"GET {path}"})
            if answer.code != 200:
                raise LookupError(f"the reference answers {answer.code} for {path}")
            self._documents[path] = answer.body
        return self._documents[path]

    def resources(self, api_version):
        return self._fetch(group_path(api_version))["resources"]

    def resource(self, api_version, kind):
        for resource in self.resources(api_version):
            if resource["kind"] == kind and "/" not in resource["name"]:
                return resource
        raise LookupError(f"the reference does not serve {kind} in {api_version}")

    def definitions(self, api_version):
        return self._fetch(f"/openapi/v3{group_path(api_version)}")["components"]["schemas"]

    def shape(self, api_version, kind):
        definitions = self.definitions(api_version)
        version = api_version.rpartition("/")[2]
        name = next(name for name in definitions if name.endswith(f".{version}.{kind}"))
        return Shape({"$ref": name}, definitions)

    def kinds(self, patterns="*"):
        """The kinds whose label, or whose group's name, matches a comma-separated glob."""
        globs = [glob.strip() for glob in patterns.lower().split(",")]
        kinds = [
            (CustomKind if "definition" in entry else Kind)(label, entry, self)
            for label, entry in entries().items()
        ]
        return [
            kind
            for kind in kinds
            if any(
                fnmatchcase(kind.label.lower(), glob) or glob == kind.group.partition(".")[0]
                for glob in globs
            )
        ]


class Kind:
    """A built-in kind.

    An entry's `stores` says what may really be written without changing how the server treats
    anyone else: `anything`, the unchanged `bases` alone, or `nothing`. The rest is dry-run.
    """

    definition = None

    def __init__(self, label, entry, catalog):
        self.label, self.entry, self.catalog = label, entry, catalog
        self.name = label.partition(".")[0]
        self.api_version = entry["apiVersion"]
        self.group = self.api_version.rpartition("/")[0] or "core"
        self.stores = entry.get("stores", "anything")
        self.headers = entry.get("headers", {})

    @cached_property
    def bases(self):
        head = {"apiVersion": self.api_version, "kind": self.name, "metadata": None}
        return {
            variant: head | base | {"metadata": {"name": "$id"} | base.get("metadata", {})}
            for variant, base in self.entry["bases"].items()
        }

    @cached_property
    def resource(self):
        return self.catalog.resource(self.api_version, self.name)

    @cached_property
    def subresources(self):
        prefix = self.resource["name"] + "/"
        names = [resource["name"] for resource in self.catalog.resources(self.api_version)]
        return [name.removeprefix(prefix) for name in names if name.startswith(prefix)]

    @cached_property
    def shape(self):
        return self.catalog.shape(self.api_version, self.name)

    @property
    def collection(self):
        scope = "/namespaces/$ns" if self.resource["namespaced"] else ""
        return f"{group_path(self.api_version)}{scope}/{self.resource['name']}"


class CustomKind(Kind):
    """A kind that its entry's `definition` brings into being."""

    def __init__(self, label, entry, catalog):
        spec = entry["definition"]
        self._version = spec["versions"][0]
        super().__init__(label, entry | {"apiVersion": f"$group/{self._version['name']}"}, catalog)
        self.group = "custom"
        self.resource = {"name": spec["names"]["plural"], "namespaced": spec["scope"] != "Cluster"}
        self.subresources = list(self._version.get("subresources", {}))
        self.definition = {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{spec['names']['plural']}.$group"},
            "spec": spec,
        }

    @cached_property
    def shape(self):
        schema = self._version["schema"]["openAPIV3Schema"]
        metadata = {"metadata": {"$ref": "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}}
        schema = schema | {"properties": schema.get("properties", {}) | metadata}
        return Shape(schema, self.catalog.definitions("coordination.k8s.io/v1"))
