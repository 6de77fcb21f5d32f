import time
from concurrent.futures import ThreadPoolExecutor

import kubeling
from kubeling.app.server import retries
from support.objects import config_map


def test_no_patch_fails_for_having_many_rivals(cluster, monkeypatch):
    monkeypatch.setattr(retries, "MOST_TRIES", 25)
    cluster.create(config_map())
    cluster.install(kubeling.Validator(lambda _: time.sleep(0.01), "configmaps"))
    keys = [f"writer-{number}" for number in range(48)]
    with ThreadPoolExecutor(len(keys)) as pool:
        list(pool.map(lambda key: cluster.patch("cm", "a", {"data": {key: "done"}}), keys))
    assert cluster.get("cm", "a")["data"] == dict.fromkeys(keys, "done")
