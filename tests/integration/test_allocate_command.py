"""`kubeling allocate` and its manifests, against an embedded cluster on loopback."""

import json
import signal
import socket

import httpx
import pytest

from kubeling import UidAllocator
from kubeling.app.cli.main import main
from support.allocation import (
    DEPLOY,
    allocating,
    annotated,
    await_block,
    events,
    keep_out,
    shipped_kubeconfig,
)
from support.objects import namespace
from support.serving import kubeling

ACCOUNT = "system:serviceaccount:kubeling-system:kubeling-allocator"


@pytest.fixture
def kubeconfig(cluster):
    with cluster.serve() as server:
        yield server.kubeconfig


def test_it_works_under_the_shipped_role_shows_metrics_and_resigns(cluster, kubeconfig, tmp_path):
    limited, log = shipped_kubeconfig(cluster, kubeconfig, tmp_path / "limited"), tmp_path / "log"
    keep_out(cluster)
    with (
        allocating(limited, log, "--uid-range", "5000-5999/100") as process,
        httpx.Client(base_url=process.url, trust_env=False) as http,
    ):
        for name in "ab":
            cluster.create(namespace(name))
            await_block(cluster, name)
        codes = [http.get(path).status_code for path in ("/healthz", "/readyz", "/")]
        assert (codes, http.post("/metrics").status_code) == ([200, 200, 404], 405)
        wanted = ("leader 1", "blocks 10", "blocks_used 2", "repairs_total 1")
        lines = http.get("/metrics").text.splitlines()
        assert [each for each in wanted if f"kubeling_allocator_{each}" not in lines] == []
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0
    lease = cluster.get("lease", "kubeling-allocator", namespace="kube-system")
    assert not lease["spec"].get("holderIdentity")
    assert events(cluster, "CreatedSCCRanges")[0][0] == "a"
    assert "Traceback" not in log.read_text() and "403" not in log.read_text()


@pytest.mark.parametrize(
    ("verb", "group", "resource", "name", "space"),
    [
        ("delete", "", "namespaces", "shop", ""),
        ("get", "", "secrets", "a", "kube-system"),
        ("update", "coordination.k8s.io", "leases", "kube-scheduler", "kube-system"),
        ("create", "apiextensions.k8s.io", "customresourcedefinitions", "", ""),
        ("update", "security.openshift.io", "rangeallocations", "other", ""),
    ],
)
def test_the_shipped_role_allows_no_more(cluster, verb, group, resource, name, space):
    cluster.apply(DEPLOY)
    asked = {"verb": verb, "group": group, "resource": resource, "name": name, "namespace": space}
    review = {"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview"}
    answer = cluster.create(review | {"spec": {"user": ACCOUNT, "resourceAttributes": asked}})
    assert not answer["status"]["allowed"]


def report(kubeconfig, capfd, *arguments):
    assert main(["allocate", "--kubeconfig", str(kubeconfig), "--report", *arguments]) == 0
    return capfd.readouterr().out


def test_a_report_changes_nothing_where_no_allocator_has_run(cluster, kubeconfig, capfd):
    for name in ("live", "twin"):
        last = cluster.create(annotated(name, "5200/100"))
    text = report(kubeconfig, capfd, "--uid-range", "5000-5999/100")
    assert "Free:        9\nFree ids:    5000-5199, 5300-5999\n" in text
    assert "the record scc-uid does not exist" in text
    assert "UIDRangeOverlap: namespaces live and twin share the ids 5200-5299" in text
    versions = [
        each["metadata"]["resourceVersion"] for each in (last, cluster.create(namespace("z")))
    ]
    assert int(versions[1]) == int(versions[0]) + 1


def test_a_report_takes_its_range_from_the_record(cluster, kubeconfig, capfd):
    with cluster.install(UidAllocator(uid_range="5000-5999/100")):
        for each in cluster.list("ns"):
            await_block(cluster, each["metadata"]["name"])
    usage = json.loads(report(kubeconfig, capfd, "-o", "json"))
    assert (usage["used"], usage["free"], usage["recordFault"]) == (4, 6, None)
    assert "conflicting UID range" in report(kubeconfig, capfd, "--uid-range", "1-9/1")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--uid-range", ""], "invalid UID range ''"),
        (["--mcs-range", "s0:/6"], "from 1 to 5 categories"),
        (["--labels-per-project", "-1"], "negative"),
        (["--lease", "bare"], "NAMESPACE/NAME"),
        (["--lease-duration", "0"], "at least 1 second"),
        (["--context", "absent"], "absent"),
        (["-o", "json"], "goes with --report"),
    ],
)
def test_bad_settings_are_refused_at_start(kubeconfig, capfd, arguments, words):
    assert main(["allocate", "--kubeconfig", str(kubeconfig), *arguments]) == 2
    assert words in capfd.readouterr().err


def test_a_port_in_use_is_refused_before_anything_is_written(cluster, kubeconfig):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = kubeling("allocate", "--kubeconfig", kubeconfig, "--port", taken.getsockname()[1])
    assert (done.returncode, cluster.list("leases")) == (2, [])
    assert "cannot listen" in done.stderr
