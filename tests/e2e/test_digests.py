"""The packaged digests, and the protobuf decoder that rests on them, against the real server."""

import subprocess
import sys

import pytest

from kubeling.adapters.file.schemas import PACKAGED
from kubeling.app.server.catalog.built_in import built_ins_of
from kubeling.domain.codec.protobuf import decode_protobuf, open_envelope
from kubeling.domain.routing.negotiation import PROTOBUF
from kubeling.domain.routing.target import prefix_of
from support.real_things import serving_things
from support.serving import PROJECT

BUILT_INS = built_ins_of(PACKAGED)
TYPES = [t for v in BUILT_INS.api_versions for t in BUILT_INS.group_version(v).types.values()]


@pytest.fixture(scope="module")
def derived(tools, second_real_kubeconfig, tmp_path_factory):
    folder = tmp_path_factory.mktemp("digests")
    script = PROJECT / "tools" / "derive_digests.py"
    subprocess.run(
        [sys.executable, script, second_real_kubeconfig, tools / "kube-apiserver", folder],
        check=True,
    )
    return folder


def test_the_digests_are_what_the_real_server_gives(derived):
    def texts(folder):
        # The version names the build, and start-up objects record which replica of a race won.
        return {
            f.name: f.read_text() for f in folder.iterdir() if f.stem not in ("version", "startup")
        }

    assert texts(derived) == texts(PROJECT / "adapters" / "file" / "digests")


def test_protobuf_decodes_to_the_servers_own_json(tools, second_real_kubeconfig, derived):
    kubectl = [
        tools / "kubectl",
        "--kubeconfig",
        second_real_kubeconfig,
        "--cache-dir",
        derived / "cache",
    ]
    for name in ("namespace", "orders", "web"):
        subprocess.run(
            [*kubectl, "apply", "-f", PROJECT / "examples" / "shop" / f"{name}.yaml"], check=True
        )
    compared = set()
    with serving_things(second_real_kubeconfig) as real:
        for type_ in (each for each in TYPES if "watch" in each.entries[0]["verbs"]):
            for item in real.get(f"{prefix_of(type_.api_version)}/{type_.plural}").json()["items"]:
                metadata = item["metadata"]
                scope = f"/namespaces/{metadata['namespace']}" if type_.namespaced else ""
                path = f"{prefix_of(type_.api_version)}{scope}/{type_.plural}/{metadata['name']}"
                envelope = open_envelope(
                    real.get(path, headers={"Accept": PROTOBUF}).content
                ).unwrap()
                decoded = decode_protobuf(
                    BUILT_INS.library, type_.type_name, envelope.content
                ).unwrap()
                if decoded["metadata"]["resourceVersion"] == metadata["resourceVersion"]:
                    assert type_.reader(decoded, []) == item, path
                    compared.add(type_.kind)
    assert compared >= {
        "Deployment",
        "Service",
        "CustomResourceDefinition",
        "ClusterRole",
        "FlowSchema",
    }
