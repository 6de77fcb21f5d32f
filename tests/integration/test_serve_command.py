"""`kubeling serve`, as a process."""

import base64
import signal
import socket
import ssl
import stat
import subprocess
import sys

import httpx
import pytest
import yaml

from support.objects import CONFIG_MAPS
from support.serving import KUBELING, PROJECT, kubeling, serving


def connect(kubeconfig, token=None):
    config = yaml.safe_load(kubeconfig.read_text())
    cluster = config["clusters"][0]["cluster"]
    tls = ssl.create_default_context(
        cadata=base64.b64decode(cluster["certificate-authority-data"]).decode()
    )
    token = config["users"][0]["user"]["token"] if token is None else token
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=cluster["server"], verify=tls, headers=headers, trust_env=False)


@pytest.fixture
def kubeconfig(tmp_path):
    return tmp_path / "kubeconfig"


def test_it_serves_its_manifests_to_those_with_the_token(kubeconfig):
    with serving(kubeconfig, "-f", PROJECT / "examples" / "shop"):
        assert stat.S_IMODE(kubeconfig.stat().st_mode) == 0o600
        for token, code in ((None, 200), ("", 401), ("wrong", 401)):
            with connect(kubeconfig, token) as client:
                assert (
                    client.get("/apis/shop.example/v1/namespaces/shop/orders/first").status_code
                    == code
                )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_with_a_watch_open(kubeconfig, number):
    with (
        serving(kubeconfig) as process,
        connect(kubeconfig) as client,
        client.stream("GET", f"{CONFIG_MAPS}?watch=true") as watch,
    ):
        process.send_signal(number)
        assert watch.read() == b""
        assert process.wait(30) == 0
        assert "Traceback" not in process.stderr.read()


def test_a_command_runs_against_it_and_gives_the_exit_status():
    program = (
        "from kubernetes import client, config; config.load_kube_config();"
        "raise SystemExit(len(client.CoreV1Api().list_namespace().items))"
    )
    assert kubeling("serve", "--", sys.executable, "-c", program).returncode == 4


def test_a_signal_is_passed_on_to_the_command():
    program = "import time; print(flush=True); time.sleep(60)"
    with subprocess.Popen(
        [KUBELING, "serve", "--", sys.executable, "-c", program], stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(30) == 128 + signal.SIGTERM


def test_a_missing_command_is_named():
    done = kubeling("serve", "--", "no-such-program")
    assert (done.returncode, done.stderr) == (
        127,
        "kubeling: no-such-program: No such file or directory\n",
    )


def test_a_refused_manifest_stops_it_before_a_kubeconfig_appears(tmp_path, kubeconfig):
    (tmp_path / "bad.yaml").write_text(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: No_Good}}"
    )
    done = kubeling("serve", "-f", tmp_path / "bad.yaml", "--write-kubeconfig", kubeconfig)
    assert (done.returncode, kubeconfig.exists()) == (1, False)
    assert 'ConfigMap "No_Good" is invalid' in done.stderr


def test_bad_arguments_are_named_without_a_traceback(tmp_path, kubeconfig):
    kubeconfig.write_text("current-context: production\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        cases = (
            ("-f", tmp_path / "absent"),
            ("--port", port),
            ("--port", "70000"),
            ("--write-kubeconfig", kubeconfig),
        )
        for flag, value in cases:
            done = kubeling("serve", flag, value)
            assert (done.returncode, done.stderr.count("\n")) == (2, 1)
            assert str(value) in done.stderr
    assert kubeconfig.read_text() == "current-context: production\n"
