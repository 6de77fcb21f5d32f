"""Two replicas of `kubeling allocate` on a real server, with only the shipped role."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx

import kubeling
from support.allocation import (
    GROUPS,
    MCS,
    UIDS,
    allocating,
    annotations,
    events,
    shipped_kubeconfig,
)
from support.objects import namespace
from support.serving import kubeling as command

NAMESPACES, KILLS_AT = 500, (150, 300)


def leads(replica):
    return (
        "\nkubeling_allocator_leader 1\n"
        in httpx.get(f"{replica.url}/metrics", trust_env=False).text
    )


def await_annotated(admin, count):
    done = set()
    with admin.watch("namespaces", timeout=300) as changes:
        for change in changes:
            if UIDS in annotations(change["object"]):
                done.add(change["object"]["metadata"]["name"])
            if len(done) >= count:
                return
    raise AssertionError(f"only {len(done)} of {count} namespaces have a block")


def test_no_block_is_given_twice_while_the_leader_is_killed_twice(second_real_kubeconfig, tmp_path):
    with kubeling.connect(second_real_kubeconfig) as admin, ExitStack() as running:
        limited = shipped_kubeconfig(admin, second_real_kubeconfig, tmp_path / "limited")
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(admin.create, (namespace(f"team-{n}") for n in range(NAMESPACES))))
        total, log = len(admin.list("namespaces")), tmp_path / "log"

        def replica():
            return running.enter_context(allocating(limited, log, "--lease-duration", "4"))

        replicas = [replica(), replica()]
        for count in KILLS_AT:
            await_annotated(admin, count)
            [leader] = filter(leads, replicas)
            leader.kill()
            assert sum(UIDS in annotations(each) for each in admin.list("namespaces")) < total
            replicas = [replica() if each is leader else each for each in replicas]
        await_annotated(admin, total)

        given = [annotations(each) for each in admin.list("namespaces")]
        assert len({each[UIDS] for each in given}) == len({each[MCS] for each in given}) == total
        assert all(
            each[GROUPS] == each[UIDS] and each[UIDS].endswith("0000/10000") for each in given
        )
        lease = admin.get("lease", "kubeling-allocator", namespace="kube-system")
        assert lease["spec"]["leaseTransitions"] >= len(KILLS_AT)
        assert len(events(admin, "CreatedSCCRanges")) > total / 2
        assert "Forbidden" not in log.read_text() and "Traceback" not in log.read_text()

        report = command("allocate", "--kubeconfig", limited, "--report").stdout
        assert f"Used:        {total}\n" in report and "Unrecorded:  0\n" in report
        assert "No overlaps" in report
