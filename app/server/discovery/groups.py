"""Discovery documents: the legacy ones, one for each level, and the aggregated one."""

from ....domain.json_types import Object
from ..catalog.catalog import Catalog
from ..catalog.group_version import GroupVersion
from ..catalog.resource_type import ResourceType


def _by_group(catalog: Catalog) -> dict[str, list[GroupVersion]]:
    groups: dict[str, list[GroupVersion]] = {}
    for served in catalog.group_versions():
        groups.setdefault(served.api_version.rpartition("/")[0], []).append(served)
    return groups


def _version_name(served: GroupVersion) -> str:
    return served.api_version.rpartition("/")[2]


def _group(name: str, members: list[GroupVersion]) -> Object:
    versions = [
        {"groupVersion": each.api_version, "version": _version_name(each)} for each in members
    ]
    return {"name": name, "versions": versions, "preferredVersion": versions[0]}


def core_versions(host: str) -> Object:
    addresses = [{"clientCIDR": "0.0.0.0/0", "serverAddress": host}]
    return {"kind": "APIVersions", "versions": ["v1"], "serverAddressByClientCIDRs": addresses}


def group_list(catalog: Catalog) -> Object:
    groups = [_group(name, members) for name, members in _by_group(catalog).items() if name]
    return {"kind": "APIGroupList", "apiVersion": "v1", "groups": groups}


def group(catalog: Catalog, name: str) -> Object | None:
    members = _by_group(catalog).get(name)
    return {"kind": "APIGroup", "apiVersion": "v1"} | _group(name, members) if members else None


def resource_list(catalog: Catalog, api_version: str) -> Object | None:
    served = catalog.offered(api_version)
    if served is None:
        return None
    entries = [entry for type_ in served.types.values() for entry in type_.entries]
    names = {"kind": "APIResourceList"} | ({"apiVersion": "v1"} if "/" in api_version else {})
    return names | {"groupVersion": api_version, "resources": entries}


def _response_kind(type_: ResourceType, entry: Object) -> Object:
    group, version = (type_.group, type_.version) if type_.definition else ("", "")
    return {
        "group": entry.get("group", group),
        "version": entry.get("version", version),
        "kind": entry["kind"],
    }


def _aggregated_resource(type_: ResourceType) -> Object:
    entry = type_.entries[0]
    subresources = [
        {"subresource": name, "responseKind": _response_kind(type_, each), "verbs": each["verbs"]}
        for name, each in type_.subresources.items()
    ]
    return {
        "resource": type_.plural,
        "responseKind": _response_kind(type_, entry),
        "scope": "Namespaced" if type_.namespaced else "Cluster",
        "singularResource": entry["singularName"],
        **{key: entry[key] for key in ("verbs", "shortNames", "categories") if key in entry},
        **({"subresources": subresources} if subresources else {}),
    }


def aggregated(catalog: Catalog, *, core: bool) -> Object:
    items = [
        {
            "metadata": {"name": name} if name else {},
            "versions": [
                {
                    "version": _version_name(served),
                    "resources": [_aggregated_resource(type_) for type_ in served.types.values()],
                    "freshness": "Current",
                }
                for served in members
            ],
        }
        for name, members in _by_group(catalog).items()
        if core == (not name)
    ]
    names = {"kind": "APIGroupDiscoveryList", "apiVersion": "apidiscovery.k8s.io/v2"}
    return names | {"metadata": {}, "items": items}
