"""Versions and detection, by the vectors and beyond."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

import kubeling
from kubeling import Capability, CapabilityDetector, DetectionError, Version
from support.fakes import FakeApi, json_response


def vectors(name):
    cases = json.loads((Path(__file__).parent / "vectors" / f"{name}.json").read_text())["cases"]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


def server(version, discovery="off", probes=None):
    """A server as a vector describes it. Each probe is crossed off as it is made."""

    def probed(outcome):
        if outcome == "objectMissing":
            return json_response({"kind": "Status", "details": {"name": "it"}}, 404)
        return json_response({}, {"found": 200, "typeMissing": 404}.get(outcome, outcome))

    def answer(request):
        path = request.target
        if path == "/version":
            return json_response(version if isinstance(version, dict) else {"gitVersion": version})
        if "/namespaces/" in path:
            (name,) = [key for key in probes if key[:5].lower() in path.split("/")[-2]]
            return probed(probes.pop(name))
        assert discovery != "off"
        if path == "/apis" and discovery != "fails":
            groups = [{"versions": [{"groupVersion": each}]} for each in discovery]
            return json_response({"groups": groups})
        kinds = "fails" if discovery == "fails" else discovery[path.removeprefix("/apis/")]
        if kinds == "fails":
            return json_response({"message": "down"}, 503)
        return json_response({"resources": [{"name": "any", "kind": kind} for kind in kinds]})

    return FakeApi(answer)


@vectors("versions")
def test_versions(case):
    def outcome():
        if case["kind"] == "parse":
            return str(Version.parse(case["text"]))
        if case["kind"] == "constraint":
            return Version.parse(case["version"]).satisfies(case["constraint"])
        return str(kubeling.detect_capabilities(server(case["info"], {})).version)

    if case["expect"] == {"error": True}:
        with pytest.raises(DetectionError if case["kind"] == "server" else ValueError):
            outcome()
    else:
        assert outcome() == case["expect"]


@vectors("capabilities")
def test_detection(case):
    probes = dict(case["probes"])
    api = server(case["gitVersion"], case["discovery"], probes)
    detector = CapabilityDetector(api, minimum=case.get("minimum", "1.16"))
    before = detector.disable_leases() if case.get("leasesDisabled") else detector.current
    if "error" in case["expect"]:
        with pytest.raises(DetectionError, match=f"^{case['expect']['error']}"):
            detector.detect(discovery=case["discovery"] != "off")
        assert detector.current is before
    else:
        assert detector.detect(discovery=case["discovery"] != "off").flags == case["expect"]
    assert probes == {}


def test_prereleases_are_in_the_order_of_semantic_versioning():
    stages = ["alpha", "alpha.1", "alpha.beta", "beta", "beta.2", "beta.11", "rc.1", "rc1"]
    ordered = [*(Version.parse(f"1.0.0-{stage}") for stage in stages), Version(1)]
    assert all(earlier < later for earlier, later in pairwise(ordered))


@pytest.mark.parametrize("text", [">=", "1.2 ||", ">=1.2<1.3", ">=1.2, <1.3", "=>1", "1 | 2", None])
def test_a_malformed_constraint_is_refused_when_it_is_declared(text):
    with pytest.raises(ValueError):
        Capability("mine", version=text)


def test_at_first_nothing_holds_and_forcing_keeps_the_lease_flag():
    api = server("v1.34.0", {"coordination.k8s.io/v1": ["Lease"]})
    detector = CapabilityDetector(api, declared=[Capability("old", version="<1.25")])
    assert (detector.current.version, any(detector.current.flags.values())) == (Version(0), False)
    assert not detector.detect().endpoint_slice
    api.requests.clear()
    forced = detector.force("v1.19.2-gke.1")
    assert list(forced.flags.values()) == [True, True, False, True, True]
    with pytest.raises(ValueError, match="no version"):
        detector.force("latest")
    assert (detector.current, api.requests) == (forced, [])


def test_a_declared_capability_needs_all_its_parts_and_shows_why(caplog):
    api = server("v1.24.1", {"batch/v1": ["CronJob"], "metrics.k8s.io/v1beta1": "fails"})
    declared = [
        Capability("cron", kind="batch/v1/CronJob"),
        Capability("zones", kind="batch/v1/CronJob", version=">=1.27"),
        Capability("gateway", kind="gateway.example/v1/Gateway"),
        Capability("metrics", kind="metrics.k8s.io/v1beta1/PodMetrics"),
    ]
    found = kubeling.detect_capabilities(api, declared=declared)
    failed = "the discovery of metrics.k8s.io/v1beta1 failed with 503: down"
    assert [(found[each.name], found.evidence[each.name]) for each in declared] == [
        (True, "batch/v1 lists CronJob"),
        (False, "version 1.24.1 is not >=1.27; batch/v1 lists CronJob"),
        (False, "discovery does not list gateway.example/v1"),
        (False, failed),
    ]
    assert caplog.messages == [failed]


def test_one_capability_in_place_of_a_list_is_refused():
    with pytest.raises(TypeError, match="declared is a list of Capability"):
        CapabilityDetector(server("v1.34.0", {}), declared=Capability("old", version="<1.25"))


def test_no_answer_fails_detection_with_its_cause():
    def unreachable(request):
        raise ConnectionRefusedError("nobody there")

    with pytest.raises(DetectionError, match="nobody there"):
        kubeling.detect_capabilities(FakeApi(unreachable))


def test_a_version_is_text_or_a_version_and_never_a_number():
    api = server("v1.19.0", {})
    detector = CapabilityDetector(api, minimum=Version(1, 20))
    assert not detector.detect().minimal_version_met
    assert detector.force(Version(1, 20)).minimal_version_met
    with pytest.raises(ValueError, match=r"1\.2 is no version: that is text"):
        CapabilityDetector(api, minimum=1.20)


def test_a_flag_is_asked_for_by_its_name_only():
    found = kubeling.detect_capabilities(server("v1.19.0", {}))
    with pytest.raises(KeyError, match="'slices' is none of minimalVersionMet"):
        found["slices"]
    with pytest.raises(TypeError, match="not iterable"):
        assert "endpointSlice" in found
