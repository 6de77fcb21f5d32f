"""Whatever arrives, the answer is a Status that blames the request, and nothing is half written."""

import json
from copy import deepcopy
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kubeling
from support.objects import CONFIG_MAPS, ask, config_map, deployment, widget, widget_definition

DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
WIDGETS = "/apis/example.com/v1/namespaces/default/widgets"
JSON, YAML, PROTOBUF = "application/json", "application/yaml", "application/vnd.kubernetes.protobuf"
PATCHES = [
    f"application/{name}"
    for name in (
        "json-patch+json",
        "merge-patch+json",
        "strategic-merge-patch+json",
        "apply-patch+yaml",
    )
]
ALIAS_BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
PARAMETERS = [
    *("watch", "limit", "continue", "resourceVersion", "resourceVersionMatch", "timeoutSeconds"),
    *("labelSelector", "fieldSelector", "dryRun", "fieldManager", "fieldValidation", "force"),
    *("gracePeriodSeconds", "propagationPolicy", "sendInitialEvents", "includeObject", "pretty"),
]


def nested(depth):
    return reduce(lambda inner, _: {"a": inner}, range(depth), 1)


@pytest.mark.parametrize(
    ("media", "body", "code"),
    [
        (JSON, b" " * (3 * 2**20 + 1), 413),
        (JSON, b"[" * 1_000_000, 400),
        (JSON, b'{"a":' * 500 + b"1" + b"}" * 500, 400),
        (JSON, b'{"metadata": {"generation": ' + b"9" * 100_000 + b"}}", 400),
        (JSON, b'{"metadata": {"generation": NaN}}', 400),
        (JSON, b"\xff\xfe", 400),
        (YAML, b"[" * 1_000_000, 400),
        (YAML, ALIAS_BOMB, 400),
        (YAML, b"&a [*a]", 400),
        (PROTOBUF, b"k8s\0\x12\xff\xff\xff\xff\x0f", 400),
        (PROTOBUF, b"{}", 400),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_unreadable_body_is_refused(cluster, media, body, code):
    status, refusal = ask(cluster.api, "POST", CONFIG_MAPS, body, media)
    assert (status, refusal["kind"], refusal["code"]) == (code, "Status", code)
    assert cluster.list("cm") == []


def test_broken_text_is_mended_as_the_real_server_mends_it(cluster):
    body = b'{"metadata": {"name": "a"}, "data": {"lone": "\\ud800", "raw": "\xff"}}'
    assert ask(cluster.api, "POST", CONFIG_MAPS, body)[1]["data"] == {
        "lone": "\ufffd",
        "raw": "\ufffd",
    }


def test_the_deepest_object_that_is_taken_can_be_patched_applied_and_listed(cluster):
    cluster.apply(widget_definition())
    cluster.create(widget("deep", **nested(190)))
    cluster.apply(widget("deep", **nested(190), b=1))
    cluster.patch("wd", "deep", {"spec": nested(189)})
    assert cluster.list("wd")[0]["spec"] == nested(189) | {"b": 1}


def test_an_object_cannot_be_patched_past_what_etcd_would_hold(cluster):
    cluster.apply([widget_definition(), widget("a", first="x" * 1_000_000)])
    with pytest.raises(kubeling.ApiError, match="too large"):
        cluster.patch("wd", "a", {"spec": {"second": "x" * 600_000}})
    assert list(cluster.get("wd", "a")["spec"]) == ["first"]


def test_the_body_limit_can_be_raised():
    with kubeling.Cluster(max_body=5 * 2**20) as cluster:
        cluster.apply([widget_definition(), widget("a", text="x" * 2**22)])
        assert len(cluster.get("wd", "a")["spec"]["text"]) == 2**22


@pytest.mark.parametrize("name", ["..", "a%25b", "%2e"])
def test_a_name_that_is_no_path_segment_is_400(cluster, name):
    assert ask(cluster.api, "GET", f"{CONFIG_MAPS}/{name}")[0] == 400


directives = [
    "$patch",
    "$retainKeys",
    "$setElementOrder/containers",
    "$deleteFromPrimitiveList/args",
]
keys = st.sampled_from(
    [
        *directives,
        "op",
        "path",
        "value",
        "name",
        "metadata",
        "managedFields",
        "spec",
        "status",
        "kind",
    ]
)
leaves = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        2**63,
        1.5,
        "",
        "app",
        "replace",
        "delete",
        "add",
        "/spec",
        "/metadata",
        "\0",
    ]
)
junk = st.recursive(
    leaves, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=6
)


@st.composite
def spoiled(draw, obj):
    """`obj` with junk in one place, at any depth."""
    holder = root = [deepcopy(obj)]
    key = 0
    while isinstance(holder[key], dict | list) and holder[key] and draw(st.integers(0, 7)):
        holder = holder[key]
        key = draw(
            st.sampled_from(sorted(holder) if isinstance(holder, dict) else range(len(holder)))
        )
    holder[draw(keys) if isinstance(holder, dict) and draw(st.booleans()) else key] = draw(junk)
    return root[0]


def populated():
    cluster = kubeling.Cluster()
    cluster.apply([widget_definition(), widget("a", size=1), deployment("a"), config_map("a")])
    return cluster


def assert_sound(cluster, request):
    """A fault of the server's own is the only thing that answers with this reason."""
    before = ask(cluster.api, "GET", CONFIG_MAPS)[1]["metadata"]["resourceVersion"]
    response = cluster.api.send(request)
    if response.stream:
        response.stream.close()
    if response.status >= 400 and response.body != b"404 page not found\n":
        refusal = json.loads(response.body)
        assert (refusal["kind"], refusal["code"]) == ("Status", response.status)
        assert refusal.get("reason") != "InternalError", refusal["message"]
        assert ask(cluster.api, "GET", CONFIG_MAPS)[1]["metadata"]["resourceVersion"] == before


@given(
    st.sampled_from([DEPLOYMENTS, WIDGETS]),
    st.sampled_from(["POST", "PUT", "DELETE", *PATCHES]),
    st.data(),
)
def test_a_spoiled_object_never_breaks_the_server(collection, how, data):
    with populated() as cluster:
        scale = "/a/scale" if collection == DEPLOYMENTS else "/a"
        target = collection + data.draw(st.sampled_from(["/a", "/a/status", scale]))
        stored = ask(cluster.api, "GET", target)[1]
        if data.draw(st.booleans()):
            stored["metadata"].pop("managedFields", None)
        body = json.dumps(data.draw(spoiled(stored)))
        method, media = ("PATCH", how) if how in PATCHES else (how, JSON)
        target = collection if how == "POST" else target
        assert_sound(
            cluster,
            kubeling.Request(method, f"{target}?fieldManager=m", body, {"Content-Type": media}),
        )
        assert ask(cluster.api, "GET", collection)[0] == 200


@given(
    st.sampled_from(["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "BREW", ""]),
    st.sampled_from(
        [CONFIG_MAPS, f"{CONFIG_MAPS}/a", WIDGETS, "/api", "/apis/", "/openapi/v3/", ""]
    ),
    st.just("") | st.text(st.characters(), max_size=4),
    st.dictionaries(
        st.sampled_from(PARAMETERS),
        st.sampled_from(["1", "-1", "9" * 18, "%ff"]) | st.text(max_size=4),
        max_size=3,
    ),
    st.binary(max_size=8),
)
def test_a_spoiled_request_line_never_breaks_the_server(method, path, tail, query, body):
    target = f"{path}{tail}?{'&'.join(f'{key}={value}' for key, value in query.items())}"
    with populated() as cluster:
        assert_sound(cluster, kubeling.Request(method, target, body))


@pytest.mark.parametrize("number", ["2.0", "2e0 ", "20e-1\n"])
def test_json_sent_as_yaml_has_yamls_whole_numbers(cluster, number):
    body = json.dumps(deployment("a")).replace(
        '{"selector"', f'{{"replicas": {number}, "selector"', 1
    )
    assert ask(cluster.api, "POST", DEPLOYMENTS, body, JSON)[0] == 400
    assert ask(cluster.api, "POST", DEPLOYMENTS, body, YAML)[1]["spec"]["replicas"] == 2
