"""Derive the packaged schema digests from a freshly started kube-apiserver and its program file.

    python tools/derive_digests.py KUBECONFIG KUBE_APISERVER OUTPUT_FOLDER

docs/architecture.md describes what is written.
"""

import json
import re
import ssl
import sys
import urllib.request
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import yaml
from go_types import Program

from kubeling.domain.rbac.aggregation import MANAGER, gathered_rules

Json = Any
Get = Callable[[str], Json]

# Types that write their own JSON, so their Go fields say nothing about it.
OPAQUE = re.compile(r"\.(Quantity|IntOrString|RawExtension|Time|MicroTime|FieldsV1|JSON|Patch)$")
# What the real server keeps about its own process, or makes up on each read.
NOT_STARTUP_OBJECTS = {"leases", "componentstatuses", "events", "configmaps"}
CLUSTER_ROLES = "clusterroles.rbac.authorization.k8s.io"
VOLATILE_METADATA = {"uid", "resourceVersion", "creationTimestamp"}


def connect(kubeconfig: Path) -> Get:
    config = yaml.safe_load(kubeconfig.read_text())
    cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    tls = ssl.create_default_context(cafile=cluster["certificate-authority"])
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
    )
    opener.addheaders = [
        ("Authorization", f"Bearer {user['token']}"),
        ("Accept", "application/json"),
    ]

    def get(path: str) -> Json:
        with opener.open(cluster["server"] + path, timeout=60) as response:
            return json.load(response)

    return get


def without_prose(value: Json) -> Json:
    if isinstance(value, list):
        return [without_prose(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: without_prose(item)
        for key, item in value.items()
        if not (key == "description" and isinstance(item, str))
    }


def openapi_name(package: str, name: str) -> str:
    host, _, rest = package.partition("/")
    return ".".join([*reversed(host.split(".")), *rest.split("/"), name])


def short_name(name: str) -> str:
    """`io.k8s.api.apps.v1.Deployment` is `apps.v1.Deployment`."""
    parts = name.split(".")
    return ".".join(parts[-3:] if re.fullmatch(r"v\d+", parts[-2]) else parts[-2:])


def describe_fields(program: Program, address: int, reached: list[int]) -> list[Json]:
    described = []
    for field in program.fields(address):
        name, *options = field.tags.get("json", "-").split(",")
        if name == "-":
            continue
        wrappers, core = program.unwrap(field.type_address)
        go_names = program.type_names(field.type_address)
        plain = go_names[:-1] if isinstance(core, int) else go_names
        is_named = any(re.match(r"(map\[)?\w+\.", go_name) for go_name in plain)
        if isinstance(core, int):
            reached.append(core)
            core = short_name(openapi_name(*program.struct_name(core)))
        number = int(field.tags["protobuf"].split(",")[1]) if "protobuf" in field.tags else 0
        omit = next((option for option in ("omitzero", "omitempty") if option in options), "")
        row = [name, number, (wrappers + core).replace("[]byte", "bytes"), omit]
        described.append([*row, go_names] if is_named else row)
    return described


def derive_types(program: Program, schemas: dict[str, Json]) -> dict[str, Json]:
    """Every served schema and every struct that is inlined in one, by OpenAPI name."""
    types: dict[str, Json] = {name: {"schema": schema} for name, schema in schemas.items()}
    pending = [a for a in program.structs if openapi_name(*program.struct_name(a)) in schemas]
    while pending:
        address = pending.pop()
        name = openapi_name(*program.struct_name(address))
        if OPAQUE.search(name) or "JSONSchemaPropsOr" in name or name.endswith(".WatchEvent"):
            continue
        if "fields" not in types.setdefault(name, {}):
            types[name]["fields"] = describe_fields(program, address, pending)
    return types


def startup_objects(get: Get, prefixes: dict[str, str], resources: Json) -> dict[str, list[Json]]:
    def steady(value: Json) -> Json:
        text = json.dumps(value)
        return json.loads(re.sub(r'"\d{4}-\d\d-\d\dT[\d:]{8}Z"', '"$now"', text))

    found: dict[str, list[Json]] = {}
    for version, prefix in prefixes.items():
        for resource in resources[version]:
            if "list" not in resource["verbs"] or resource["name"] in NOT_STARTUP_OBJECTS:
                continue
            for item in get(f"{prefix}/{resource['name']}")["items"]:
                metadata = {k: v for k, v in item["metadata"].items() if k not in VOLATILE_METADATA}
                item |= {"apiVersion": version, "kind": resource["kind"], "metadata": metadata}
                if resource["kind"] == "Service":
                    item["spec"]["ports"][0]["targetPort"] = 6443
                key = f"{resource['name']}.{version.rpartition('/')[0]}".rstrip(".")
                found.setdefault(key, []).append(steady(item))
    return found | {CLUSTER_ROLES: aggregated(found[CLUSTER_ROLES])}


def aggregated(roles: list[Json]) -> list[Json]:
    """The ClusterRoles as a controller-manager would leave them."""

    def filled(role: Json) -> Json:
        if (rules := gathered_rules(role, roles)) in ([], role["rules"]):
            return role
        made = role["metadata"]["managedFields"][-1]
        applied = made | {"manager": MANAGER, "operation": "Apply", "fieldsV1": {"f:rules": {}}}
        metadata = role["metadata"] | {"managedFields": [applied, made]}
        return role | {"metadata": metadata, "rules": rules}

    after = list(map(filled, roles))
    return roles if after == roles else aggregated(after)


def compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def lines(opening: str, rows: Iterable[str], closing: str) -> str:
    """One row on each line, so that a new release gives a readable diff."""
    return opening + "\n" + ",\n".join(rows) + "\n" + closing


def table(rows: dict[str, list[Json]]) -> str:
    blocks = (lines(f"{compact(key)}:[", map(compact, items), "]") for key, items in rows.items())
    return lines("{", blocks, "}")


def page_schemas(get: Get) -> str:
    """Of what discovery and `/version` answer. No resource has these types."""
    schemas: dict[str, Json] = {}
    for page in ("api", "apis", "version", "api/v1"):
        found = without_prose(get(f"/openapi/v3/{page}")["components"]["schemas"])
        schemas |= {k: v for k, v in found.items() if page != "api/v1" or ".APIResource" in k}
    return lines(
        "{", (f"{compact(name)}:{compact(schemas[name])}" for name in sorted(schemas)), "}"
    )


def derive(get: Get, program: Program) -> dict[str, str]:
    """The text of each digest, by file name."""
    prefixes = {"v1": "/api/v1"} | {
        version["groupVersion"]: f"/apis/{version['groupVersion']}"
        for group in get("/apis")["groups"]
        for version in group["versions"]
    }
    resources = {version: get(prefix)["resources"] for version, prefix in prefixes.items()}
    schemas: dict[str, Json] = {}
    for prefix in prefixes.values():
        schemas |= without_prose(get(f"/openapi/v3{prefix}")["components"]["schemas"])

    packages: dict[str, dict[str, Json]] = {}
    for name, entry in sorted(derive_types(program, schemas).items()):
        packages.setdefault(name.rpartition(".")[0], {})[name.rpartition(".")[2]] = entry
    files = {
        short_name(f"{package}.").rstrip("."): lines(
            f'{{"package":"{package}","types":{{',
            (f"{compact(name)}:{compact(entry)}" for name, entry in types.items()),
            "}}",
        )
        for package, types in packages.items()
    }
    files["pages"] = page_schemas(get)
    files["version"] = compact(get("/version"))
    files["resources"] = table(resources)
    files["startup"] = table(startup_objects(get, prefixes, resources))
    return {f"{name}.json": text + "\n" for name, text in files.items()}


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    kubeconfig, binary, folder = map(Path, sys.argv[1:])
    files = derive(connect(kubeconfig), Program(binary))
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    print(f"wrote {len(files)} digests to {folder}")


if __name__ == "__main__":
    main()
