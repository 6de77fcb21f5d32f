"""Resources defined in code, beside a real server and under kubectl."""

import json
import subprocess

import pytest

import kubeling
from support.objects import widget
from support.resources import WIDGETS, run_kubekey_beside, widgets


def test_beside_a_real_cluster_kubekeys_playbooks_move_and_its_tasks_stay(
    real_kubeconfig, tmp_path
):
    run_kubekey_beside(real_kubeconfig, tmp_path)


def test_a_real_cluster_takes_no_resource(real_kubeconfig):
    with kubeling.connect(real_kubeconfig) as real, pytest.raises(TypeError, match="upstream="):
        real.install(widgets())


def test_kubectl_takes_it_for_a_custom_resource(cluster, tools, tmp_path):
    size = {"type": "integer", "description": "How many teeth."}
    spec = {"type": "object", "properties": {"size": size}}
    echo = kubeling.Subresource(lambda r: iter(r.path), ["GET", "PATCH"], trailing_path=True)
    resource = widgets(
        short_names="wd",
        schema={"type": "object", "properties": {"spec": spec}},
        validate=lambda new, old: "spec: Forbidden: spec is immutable" if old else None,
        selectable={"even": lambda obj: obj["spec"]["size"] % 2 == 0},
        subresources={"echo": echo},
    )
    with cluster.install(resource), cluster.serve() as server:

        def kubectl(*arguments, given=None):
            places = ["--kubeconfig", server.kubeconfig, "--cache-dir", tmp_path]
            command, text = [tools / "kubectl", *places, *arguments], json.dumps(given)
            done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
            return (done.stdout + done.stderr).strip()

        def apply(obj):
            return kubectl("apply", "-f", "-", given=obj)

        assert apply(widget("a", size=1)) == "widget.example.com/a created"
        assert apply(widget("b", size=2)) == "widget.example.com/b created"
        assert apply(widget("a", size=2)).endswith("invalid: spec: Forbidden: spec is immutable")
        assert 'unknown field "spec.odd"' in apply(widget("c", size=1, odd=1))
        header, row = kubectl("get", "wd", "--field-selector", "even=true").splitlines()
        assert (header.split(), row.split()[0]) == (["NAME", "CREATED", "AT"], "b")
        assert "How many teeth." in kubectl("explain", "widgets.spec.size")
        assert kubectl("get", "--raw", f"{WIDGETS}/a/echo/x/y") == "x/y"
