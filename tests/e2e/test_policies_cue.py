"""CUE in policies, through the real program, and the contract of a `CueEvaluator`."""

import json
import os
import tempfile

import pytest

import kubeling
from kubeling.adapters.system.cue import CueProgram
from support.objects import config_map, deployment
from support.policies import CASES, Replying, changed, outcome_of, override, pod, validation

OBJECT = "object: _ @tag(object)\n"
ENDLESS = """import "list"
let many = list.Range(0, 3000, 1)
x: len([for a in many for b in many for c in many {a}])
"""


@pytest.fixture(autouse=True)
def cue_on_the_path(tools, monkeypatch):
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(params=[CueProgram])
def cue(request):
    return request.param()


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.get("needsCue")], ids=lambda case: case["name"]
)
def test_case(case):
    assert outcome_of(case) == case["expect"]


def test_data_is_never_read_as_cue(cue):
    data = {"object": {"text": '"\\(x)\n} y: {', "_hidden": 1, "#def": [2**62, 0.5, None]}}
    assert cue.evaluate(OBJECT + "open: int", data, "object") == data["object"]


def test_open_inputs_pass_the_check(cue):
    assert cue.check("package p\n" + OBJECT + "x: [for c in object.items {c + 1}]") is None


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("a: {", "line 1"),
        ("a: 1\na: 2", "conflicting"),
        ("a: b", "not found"),
        ("a: [1]+[2]", "Concat"),
    ],
)
def test_faults_fail_the_check(cue, source, why):
    with pytest.raises(ValueError, match=why):
        cue.check(source)


@pytest.mark.parametrize(
    "source",
    [
        '@extern(embed)\npackage p\nx: _ @embed(file="policy.cue", type=text)',
        'import "example.test/own"\nx: own.value',
        'import "tool/file"\nx: (file.Read & {filename: "policy.cue"}).contents',
    ],
)
def test_no_file_or_module_is_within_reach_even_below_a_module(cue, source, tmp_path, monkeypatch):
    package = tmp_path / "cue.mod/pkg/example.test/own"
    package.mkdir(parents=True)
    (package / "own.cue").write_text("package own\nvalue: 1\n")
    module = 'module: "example.test/top"\nlanguage: version: "v0.12.0"\n'
    (tmp_path / "cue.mod/module.cue").write_text(module)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(ValueError, match=r"cannot embed|imports are unavailable|incomplete"):
        cue.evaluate(source, {}, "x")
    assert [path.name for path in tmp_path.iterdir()] == ["cue.mod"]


def test_evaluation_has_a_time_limit():
    with pytest.raises(TimeoutError, match=r"more than 0\.2 s"):
        CueProgram(timeout=0.2).evaluate(ENDLESS, {}, "x")


def test_results_and_faults_are_cached_and_never_shared(tools, tmp_path):
    link = tmp_path / "cue"
    link.symlink_to(tools / "cue")
    cue = CueProgram(str(link))
    for _ in range(2):
        result = cue.evaluate("x: [1]", {}, "x")
        assert result == [1]
        result.clear()
        with pytest.raises(ValueError, match="not found"):
            cue.check("x: y")
        link.unlink(missing_ok=True)
    with pytest.raises(FileNotFoundError):
        cue.evaluate("x: [1]", {"other": 1}, "x")


@pytest.mark.parametrize(
    "policy",
    [
        override({"cue": "other: 1"}),
        override({"cue": "patches: {}"}),
        override({"cue": 'patches: [{op: "copy", path: "/a"}]'}),
        override({"cue": "oldObject: _ @tag(oldObject)\npatches: [{value: oldObject.kind}]"}),
        validation({"cue": "validate: valid: bool"}),
        validation({"cue": 'validate: valid: "no"'}),
        validation({"cue": OBJECT + "processing: http: url: object.nope\nvalidate: {}"}),
    ],
)
def test_a_bad_output_is_an_error(policy):
    with pytest.raises(kubeling.PolicyError, match=r"\.cue: "):
        kubeling.Policies(policy).review(pod())


CALLING = (
    OBJECT
    + """
processing: {
    http: {method: "POST", url: "https://api.example/teams"}
    http: request: body: name: object.metadata.name
    output: team: string
}
patches: [{op: "add", path: "/metadata/labels/team", value: processing.output.team}]
"""
)


def test_the_request_in_processing_is_made_first():
    fetcher = Replying({"team": "blue"})
    assert changed(pod(), {"cue": CALLING}, fetcher=fetcher)["metadata"]["labels"] == {
        "team": "blue"
    }
    (request,) = fetcher.requests
    assert (request.method, json.loads(request.body), request.timeout) == (
        "POST",
        {"name": "web"},
        3,
    )
    assert dict(request.headers) == {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("body", "sent"),
    [(r"'a\xff'", b"a\xff"), ('"YQ=="', b"YQ=="), ('*"a" | bytes', b"a"), ("[1]", b"[1]")],
)
def test_a_body_of_bytes_or_text_is_sent_as_it_is(body, sent):
    request = f'#Call: {{url: "https://api.example", request: body: {body}}}'
    fetcher = Replying()
    changed(pod(), {"cue": f"{request}\nprocessing: http: #Call\npatches: []"}, fetcher=fetcher)
    assert [each.body for each in fetcher.requests] == [sent]


def test_a_whole_quotient_fits_a_field_that_is_an_integer(cluster):
    patches = """patches: [
        {op: "add", path: "/spec/replicas", value: object.spec.replicas * 6 / 2},
        {op: "add", path: "/spec/strategy/rollingUpdate", value: maxSurge: 4 / 2},
    ]"""
    cluster.install(kubeling.PolicyEngine())
    cluster.create(override({"cue": OBJECT + patches}))
    spec = cluster.create(deployment())["spec"]
    assert (spec["replicas"], spec["strategy"]["rollingUpdate"]["maxSurge"]) == (3, 2)


def test_the_request_is_confined_and_its_headers_are_single_lines():
    fetcher = Replying()
    confined = kubeling.Policies(override({"cue": CALLING}, namespace="shop"), fetcher=fetcher)
    with pytest.raises(kubeling.PolicyError, match="allowed hosts"):
        confined.review(pod())
    source = CALLING + 'processing: http: request: header: "X-Name": object.metadata.name'
    with pytest.raises(kubeling.PolicyError, match="one line"):
        changed(pod("a\r\nX-Other: b"), {"cue": source}, fetcher=fetcher)
    assert fetcher.requests == []


def test_a_stored_cue_policy_is_never_skipped_when_the_program_is_gone(
    cluster, monkeypatch, tmp_path
):
    with cluster.install(kubeling.PolicyEngine()):
        cluster.create(validation({"cue": OBJECT + 'validate: valid: object.kind != "Pod"'}))
        assert cluster.create(config_map("a"))
    monkeypatch.setenv("PATH", str(tmp_path))
    cluster.install(kubeling.PolicyEngine())
    with pytest.raises(kubeling.ApiError, match=r"policy v failed.*install it with"):
        cluster.create(config_map("b"))
    cluster.delete("cvp", "v")
    assert cluster.create(config_map("b"))
