"""YAML means to Kubeling what it means to kube-apiserver and to kubectl."""

import json
import subprocess

import pytest
from returns.result import Failure

from kubeling.adapters.file.manifests import Manifest, read_manifests
from kubeling.domain.codec.yaml import read_yaml, write_yaml
from support.real_things import GROUP, THINGS, serving_things

HEAD = f"apiVersion: {GROUP}/v1\nkind: Thing\nmetadata: {{name: a}}\n"
SCALARS = """
    y Y yes yEs on ON n No off true tRUE ~ null nULL = << 0 -0 +1 007 08 0644 0o644 0O7 0o8 0x1F
    0X1f -0x1 0x_1 0x 0b11 -0b11 0b-1 0b2 1_000 1__ _1 +_1 0_x1 1e3 1E+3 1e 1e-7 1e20 1e21 1e400
    1.0 1. .5 -.5 +.5 ._5 .5_0 .5__0 . -0.0 1.10 1.2.3 0x1p3 1.2345678901234567e18 12:30:45 1:20
    9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 0.123456789
    18446744073709551615 18446744073709551616 0xFFFFFFFFFFFFFFFFF 2001-01-01 2001-12-14T21:59:43Z
    .inf -.Inf .NAN .iNf inf nan 1e6 123456.0 1e-5 0.0001 1e39 ١٢ 100m 1Gi
""".split()  # noqa: SIM905
TAGS = ["!", "!own", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!binary"]
TAGGED = ["1", '"1"', "1.5", "x", "yes", '""', "2001-01-01", "aGk=", "/+KC"]
STRUCTURES = [
    "s: {a: 1, <<: {a: 2}}",
    "s:\n  <<: {a: 2}\n  a: 1",
    "x: &x\n  a: 1\nz: &z\n  a: 2\n  b: 2\ns: {<<: [*x, *z]}",
    "x: &x [{a: 1}]\ns: {<<: *x}",
    "s: {<<: 1}",
    "s: {<<: [1]}",
    "s: {<<: }",
    "s: {'<<': {a: 1}}",
    "s: {!!merge '<<': {a: 1}}",
    "s:\n  a: 1\n  a:\n    b: 1\n    b: 2\n  1: 1\n  1: 2\n  y:\n  on:",
    "s: [&a 1, *a, &a [&a 2, *a], *a]",
    "s: {&k 1e3: *k, b: &v 0x10, *v : 1}",
    "s: *x",
    "s: &x [*x]",
    "s: &a.b 1",
    "s: {[1, a]: 1}",
    "s: {{ .Values.name }}",
    "s: !!set {a, b}",
    "s: !!omap [a: 1]",
    "s: !!map 1",
    "s: a: b",
    "s: 1\n\tb: 2",
    "s:\n\ta: 1",
    "s:\t1\t# tabs may separate",
    "s: [1\nb: 2",
    "s:\n  - a\n b: 1",
    "s: 1\nb\nc: 1",
    's: "a',
    "s: !!int x\nb: [",
    r's: "\/"',
    r's: "\\/ \x41\u00e9\U0001F600\e\0\N\_\L"',
    r's: "\ud83d\ude00"',
    "s: [a?b]",
    "s: {a: http://b/?c}",
    "s: [a:b, {a:b}, http://x, 'a?']",
    "s: [a:, b]",
    "s: {a:}",
    """s: [a:, 'b:]', {"c":[d:]}, e::]""",
    "s: [:a]",
    "s: \x01",
    "s: a\ufeffb",
    "s: |+\n  a\n\n",
    "s: >-\n  a\n  b\n\n   c",
    "s: |\n \tx",
    "s: 1\n---\n: [",
    "s: 1\n...\ns: 2",
    "s: 1\r\nb: 2\r\nb: 3",
    "s: " + "[" * 199 + "]" * 199,
    *(
        "l0: &l0 [a, b, c, d, e, f, g, h]\n"
        + "".join(f"l{n}: &l{n} [{f'*l{n - 1},' * 8}]\n" for n in range(1, levels))
        + "s: 1"
        for levels in (3, 4, 9)
    ),
]
BODIES = [
    *(f"s: {scalar}" for scalar in SCALARS),
    *(f"s:\n  {scalar}: 1" for scalar in SCALARS),
    *(f"s: {tag} {text}" for tag in TAGS for text in TAGGED),
    *STRUCTURES,
]
FILES = {
    "separators": "---\n# none\n--- # note\n{A}---   \n\n---\n{B}---",
    "windows": "\ufeff{A}---\r\n{B}",
    "last line unended": "{A}s: |\n  text",
    "scalars": "{A}s: [y, 0644, 1e3, 2001-01-01, 12:30:45, =, {{1.0: a, on: b}}]",
    "merges": "{A}x: &x {{a: 1, b: 1}}\ns: {{b: 2, <<: *x, a: 2}}",
    "repeated key": "{A}s: 1\ns: 2",
    "list": "apiVersion: v1\nkind: List\nitems: [{J}, {J}]",
    "typed list": f"apiVersion: {GROUP}/v1\nkind: ThingList\nitems:\n- metadata: {{{{name: a}}}}",
    "json stream": "{J}{J}\n\t{J}",
    "json then yaml": "{J}\n---\n{B}",
    "flow mapping": "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}",
    "text after a separator": "{A}--- !!map\n{B}",
    "anchor from another document": "{A}s: &x 1\n---\n{B}s: *x",
    "directive": "%YAML 1.1\n---\n{A}",
    "sequence": "- {J}",
    "no kind": "apiVersion: v1\nmetadata: {{name: a}}",
}


@pytest.fixture(scope="module")
def server(real_kubeconfig):
    with serving_things(real_kubeconfig) as client:
        yield client


def create(server, body):
    headers = {"Content-Type": "application/yaml"}
    return server.post(THINGS, params={"dryRun": "All"}, content=body, headers=headers)


def comparable(text):
    """JSON in which true, 1 and "1" differ, and integers beyond 64 bits are floats."""

    def number(digits):
        return int(digits) if -(2**63) < int(digits) < 2**63 else float(digits)

    return json.dumps(json.loads(text, parse_int=number), sort_keys=True)


@pytest.mark.parametrize("body", BODIES, ids=lambda body: ascii(body[:40]))
def test_a_body_is_read_as_the_server_reads_it(server, body):
    data = f"{HEAD}{body}\n".encode()
    answer, ours = create(server, data), read_yaml(data)
    if isinstance(ours, Failure):
        assert f": {ours.failure().message} (" in answer.json().get("message", answer.text)
        return
    assert answer.status_code == 201, answer.text
    document = ours.unwrap()
    assert comparable(json.dumps(document.value["s"])) == comparable(json.dumps(answer.json()["s"]))
    warnings = [
        json.loads(each.removeprefix("299 - ")) for each in answer.headers.get_list("warning")
    ]
    assert list(document.duplicates) == warnings


def test_the_server_reads_back_the_strings_that_were_written(server):
    strings = [*SCALARS, *STRUCTURES, "", " a", "a ", "a/b\n", "\x85\u2028", "a?b", "k" * 2000]
    written = {text: [text] for text in strings}
    assert create(server, HEAD.encode() + write_yaml({"s": written})).json()["s"] == written


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_as_kubectl_reads_it(tools, tmp_path, name):
    as_json = json.dumps(read_yaml(HEAD.encode()).unwrap().value)
    text = FILES[name].format(A=HEAD, B=HEAD.replace("name: a", "name: b"), J=as_json)
    path = tmp_path / "things.yaml"
    path.write_bytes(text.encode())
    command = [
        tools / "kubectl",
        "patch",
        "--local",
        "--type=merge",
        "-p={}",
        "-o=json",
        "-f",
        path,
    ]
    kubectl = subprocess.run(
        command, capture_output=True, text=True, env={"KUBECONFIG": str(tmp_path / "none")}
    )
    ours = list(read_manifests(path))
    assert all(isinstance(each, Manifest) for each in ours) == (kubectl.returncode == 0), kubectl
    if kubectl.returncode == 0:
        theirs = "[" + kubectl.stdout.replace("}\n{", "},{") + "]"
        assert comparable(json.dumps([each.object for each in ours])) == comparable(theirs)
