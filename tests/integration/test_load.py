"""64 writers and 500 watchers at once, among clients that stall and vanish. See docs/limits.md."""

import asyncio
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import kubeling
from support.load.crowd import PATIENCE, Crowd
from support.load.ledger import Ledger, Scope, State
from support.load.ways import InProcess, Loopback
from support.load.writers import FORBIDDEN
from support.objects import ask
from support.serving import serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

SECONDS = float(os.environ.get("KUBELING_LOAD_SECONDS", "1"))
USUAL_FILE_LIMIT = 1024
POLICY = f"""
apiVersion: policy.kcloudlabs.io/v1alpha1
kind: ClusterValidatePolicy
metadata: {{name: colours}}
spec:
  resourceSelectors: [{{apiVersion: v1, kind: PodTemplate}}]
  validateRules:
    - template:
        type: condition
        condition:
          cond: Equal
          affectMode: reject
          dataRef: {{from: current, path: metadata.labels.colour}}
          value: {{string: {FORBIDDEN}}}
          message: not that colour
"""


def sockets_of(pid):
    found = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            found.add(str(link.readlink()))
    return {each for each in found if each.startswith("socket:")}


def status_of(pid, field):
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"\n{field}:")[2].split()[0])


def holdings():
    return {*threading.enumerate(), *sockets_of(os.getpid())}


async def report_memory(pid, crowd):
    for tenth in range(1, 11):
        await asyncio.sleep(SECONDS / 10)
        writes, resident = len(crowd.writers.acknowledged), status_of(pid, "VmRSS") // 1024
        print(f"{tenth * SECONDS / 10:5.0f} s {writes:8} writes {resident:5} MiB", flush=True)


def check_reopened(path, crowd):
    with kubeling.Cluster(path=path) as reopened:
        stored = [State.of(each) for each in reopened.list("podtemplates")]
        revision = reopened.create(
            {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}
        )
    Ledger(crowd.writers.acknowledged).check_store(stored, crowd.writers.unanswered)
    assert FORBIDDEN not in [each.colour for each in stored]
    assert int(revision["metadata"]["resourceVersion"]) > max(w.revision for w in crowd.watchers)


def serve_until(stop_signal, folder, writers, watchers, seconds):
    """Crowd `kubeling serve`, with all its features, and then check the store that it leaves."""
    import resource

    kubeconfig, store, policy = (folder / name for name in ("config", "state.db", "policy.yaml"))
    policy.write_text(POLICY)
    features = "--data", store, "--controllers", "--policies", "--allocate", "-f", policy

    def stop():
        process.send_signal(stop_signal)
        process.wait(PATIENCE)

    async def load():
        crowd = Crowd(Loopback(kubeconfig), writers, watchers)
        async with crowd.gathered("redefine", "deploy", "trespass"):
            if seconds:
                await asyncio.gather(crowd.work(seconds), report_memory(process.pid, crowd))
            peak = status_of(process.pid, "VmHWM") // 1024
            stopping = await crowd.interrupt(stop)
        print(crowd.totals() | {"peak MiB": peak, "seconds to stop": round(stopping, 2)})
        return crowd

    with ThreadPoolExecutor(1) as reader, serving(kubeconfig, *features) as process:
        log = reader.submit(process.stderr.read)  # A full pipe would hold the server up.
        resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (USUAL_FILE_LIMIT,) * 2)
        try:
            crowd = asyncio.run(load())
        finally:
            process.kill()
        assert "Traceback" not in log.result(PATIENCE)
    check_reopened(store, crowd)
    return process.returncode


def test_the_command_serves_a_full_crowd_and_ends_on_sigterm(tmp_path):
    assert serve_until(signal.SIGTERM, tmp_path, writers=64, watchers=500, seconds=SECONDS) == 0


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 0), ("SIGKILL", -9)])
def test_another_signal_loses_no_acknowledged_write(tmp_path, name, status):
    assert serve_until(signal.Signals[name], tmp_path, writers=16, watchers=20, seconds=0) == status


@pytest.mark.parametrize("closed", ["cluster", "server"])
def test_closing_amid_a_crowd_leaves_no_thread_or_socket(tmp_path, closed):
    def close():
        (cluster if closed == "cluster" else server).close()
        return [each for each in set(threading.enumerate()) - before if "kubeling" in each.name]

    async def load():
        async with Crowd(Loopback(server.kubeconfig), 16, 20).gathered() as crowd:
            await crowd.interrupt(lambda: left.extend(close()))
        return crowd

    before, left = holdings(), []
    with kubeling.Cluster(path=tmp_path / "state.db", controllers=closed == "cluster") as cluster:
        server = cluster.serve()
        crowd = asyncio.run(load())
        assert left == []
        assert holdings() <= before
    check_reopened(tmp_path / "state.db", crowd)


def test_a_crowd_that_vanishes_leaves_no_thread_or_socket(cluster):
    async def load():
        async with Crowd(Loopback(server.kubeconfig), 16, 20).gathered() as crowd:
            await crowd.work(0)

    def names():
        return [getattr(each, "name", each) for each in holdings() - before]

    server = cluster.serve()
    before = holdings()
    asyncio.run(load())
    deadline = time.monotonic() + PATIENCE
    while names() != ["kubeling-fan-out"]:
        assert time.monotonic() < deadline, names()
        time.sleep(0.02)


def test_threads_and_async_clients_are_served_while_the_cluster_forks(tmp_path):
    forks = []

    def fork():
        with cluster.fork() as twin:
            forks.append(ask(twin.api, "GET", "/api/v1/podtemplates")[1])

    async def load():
        async with Crowd(InProcess(cluster), 16, 50).gathered("redefine", "trespass") as crowd:
            work = asyncio.create_task(crowd.work(SECONDS))
            while not work.done():
                await asyncio.to_thread(fork)
                await asyncio.sleep(SECONDS / 20)
            await work
            ledger = Ledger(crowd.writers.acknowledged)
            await crowd.interrupt(cluster.close)
        print(crowd.totals())
        return crowd, ledger

    with kubeling.Cluster(path=tmp_path / "state.db") as cluster:
        cluster.install(kubeling.PolicyEngine())
        cluster.apply(POLICY)
        crowd, ledger = asyncio.run(load())
    check_reopened(tmp_path / "state.db", crowd)
    for listing in forks:
        # A fork may go on to write by itself, to settle a definition that it inherits half made.
        forked = [*map(State.of, listing["items"])]
        moments = range(max(forked).revision, int(listing["metadata"]["resourceVersion"]) + 1)
        assert any(forked == ledger.objects(Scope(), revision) for revision in moments)
