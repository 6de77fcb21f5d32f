"""Short ways to make catalogs and views, and to ask what they hold."""

import re

from kubeling.domain.catalog.access import rights_of, view_of
from kubeling.domain.catalog.discovery import in_resource_list
from kubeling.domain.objects.user import User

VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"]
PLAIN_TYPES = {"json", "string", "boolean", "int", "float", "intOrString"}


def discovered(api_version, *resources):
    entries = [{"kind": "Widget", "namespaced": True, "verbs": VERBS} | each for each in resources]
    return list(in_resource_list({"groupVersion": api_version, "resources": entries}))


def having(**properties):
    return {"type": "object", "properties": properties}


def reference(name):
    return {"$ref": f"#/definitions/{name}"}


def tied(definition, *kinds):
    """Each kind is like `apps/v1/Deployment`."""
    names = ("group", "version", "kind")
    entries = [dict(zip(names, kind.split("/"), strict=True)) for kind in kinds]
    return definition | {"x-kubernetes-group-version-kind": entries}


def types_in(schema):
    return {name: field["type"] for name, field in schema["resourceFields"].items()}


def dangling(schemas):
    """The ids that fields name and that are not among `schemas`."""
    schemas = list(schemas)
    named = {
        re.sub(r"^(array\[|map\[)+|\]+$", "", type_)
        for schema in schemas
        for type_ in types_in(schema).values()
    }
    return named - PLAIN_TYPES - {schema["id"] for schema in schemas}


def view_for(catalog, name, groups, objects):
    """`objects` are roles and bindings."""
    bindings = [obj for obj in objects if "roleRef" in obj]
    roles = [obj for obj in objects if "roleRef" not in obj]
    return view_of(catalog, rights_of(User(name, tuple(groups)), bindings, roles))


def aggregated_api(group="metrics.example"):
    """An APIService whose Service does not exist."""
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 100}
    spec |= {"service": {"namespace": "default", "name": "absent"}, "insecureSkipTLSVerify": True}
    identity = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService"}
    return identity | {"metadata": {"name": f"v1.{group}"}, "spec": spec}
