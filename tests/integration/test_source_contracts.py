"""What `Clock`, `Entropy` and `SchemaSource` promise, and that a cluster uses no other source."""

import time
from random import Random

import pytest

import kubeling
from kubeling.adapters.file.schemas import PACKAGED
from kubeling.adapters.system.sources import SystemClock, SystemEntropy
from support.serving import PROJECT


def test_the_clock_counts_seconds_since_the_epoch():
    assert time.time() <= SystemClock().now() <= time.time()


@pytest.mark.parametrize("count", [0, 5, 16])
def test_entropy_gives_as_many_bytes_as_asked(count):
    assert len(SystemEntropy().take(count)) == count


def test_entropy_is_fresh():
    assert SystemEntropy().take(16) != SystemEntropy().take(16)


def test_a_digest_is_read_once():
    assert PACKAGED.digest("apps.v1") is PACKAGED.digest("apps.v1")


@pytest.mark.parametrize(
    ("type_name", "field", "words"),
    [
        ("apps.v1.DeploymentSpec", "replicas", "desired pods"),
        ("apps.v1.DeploymentSpec", "minReadySeconds", "seconds"),
        ("meta.v1.ListMeta", "continue", "limit"),
        ("events.v1.Event", "note", "description"),
        ("storage.v1.CSIDriver", "", "CSIDriver"),
    ],
)
def test_descriptions_are_found_by_their_json_names(type_name, field, words):
    assert words in PACKAGED.descriptions(type_name)[field]


def test_an_unknown_type_has_no_descriptions():
    assert PACKAGED.descriptions("core.v1.Nothing") == {}


class StoppedClock:
    def now(self):
        return 981173106.0


class SeededEntropy:
    def __init__(self):
        self.take = Random(7).randbytes


def test_one_clock_and_one_seed_give_one_cluster():
    def history():
        with kubeling.Cluster(clock=StoppedClock(), entropy=SeededEntropy()) as cluster:
            generated = {"apiVersion": "v1", "kind": "Secret", "metadata": {"generateName": "s-"}}
            shop = cluster.apply(PROJECT / "examples" / "shop")
            return [cluster.create(generated), *shop, *cluster.list("ns")]

    assert history() == history()
    assert {each["metadata"]["creationTimestamp"] for each in history()} == {"2001-02-03T04:05:06Z"}
