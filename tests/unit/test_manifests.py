import json

import pytest

from kubeling.adapters.file.manifests import Manifest, Unreadable, parse_manifests, read_manifests

A, B = "apiVersion: v1\nkind: A\n", "apiVersion: v1\nkind: B\n"
JSON_A = '{"apiVersion": "v1", "kind": "A"}'
POD = """\
# a comment
apiVersion: v1
kind: Pod
metadata:
  labels: &labels
    app: web
    app.kubernetes.io/name: web
  annotations:
    <<: *labels
spec:
  containers:
  - name: a
  - name: b
    image: c
"""


def outline(found):
    return [
        (each.object["kind"] if isinstance(each, Manifest) else None, each.line) for each in found
    ]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (f"---\n# none\n--- # note\n\n{A}---\n---\n{B}---", [("A", 5), ("B", 9)]),
        (f"{A}---\n[: ]]\n---\n{B}", [("A", 1), (None, 4), ("B", 6)]),
        (f"\ufeff{A}\ufeff---\n\ufeff{B}".encode(), [("A", 1), ("B", 4)]),
        (f"{A}---\n{B}".replace("\n", "\r\n").encode("utf-16"), [("A", 1), ("B", 4)]),
        (f"{A}# caf\xe9\n---\n{B}".encode("latin-1"), [(None, 3), ("B", 5)]),
        (f"{JSON_A}\ufeff{JSON_A}\n\n\t{JSON_A}", [("A", 1), ("A", 1), ("A", 3)]),
        (f"[\n\t{JSON_A},\n\t1\n]", [("A", 2), (None, 3)]),
        (f'{JSON_A}\n{{"a": ]\n{JSON_A}', [("A", 1), (None, 2), ("A", 3)]),
        (f"{JSON_A} # a comment", [("A", 1)]),
        ("{apiVersion: v1, kind: A}", [("A", 1)]),
        (
            f"kind: List\nitems:\n- {JSON_A}\n- kind: List\n  items:\n  - {JSON_A}",
            [("A", 3), ("A", 6)],
        ),
        ("apiVersion: v1\nkind: PodList\nitems:\n- metadata: {}", [("Pod", 4)]),
        ("apiVersion: v1\nkind: List\nitems:", []),
        ("apiVersion: a/v1\nkind: AllowList\nspec: {}", [("AllowList", 1)]),
        (f"{A}...\n{B}", [("A", 1), (None, 4)]),
    ],
)
def test_objects_and_their_lines(data, expected):
    assert outline(parse_manifests(data, "file")) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"{A}spec:\n\ta: 1", 4, "a tab is used for indentation"),
        (f"{A}name: {{{{ .Values.name }}}}", 3, "helm template"),
        (f"{{{{- if .Values.on }}}}\n{A}{{{{- end }}}}", 1, "helm template"),
        (f"{A}a: '{{{{ fine }}}}'\nb: c: d", 4, "invalid YAML: mapping values are not allowed"),
        (A + 'name: "{{ include "name" . }}-test"', 3, "helm template"),
        (A + 'a: "{{ eq .A \\"x\\" }}"\nb: c: d', 4, "invalid YAML: mapping values"),
        (f"```yaml\n{A}", 1, "Markdown code fence"),
        ("apiVersion:\xa0v1\nkind: A", 2, "no-break space"),
        ('// note\n{\n"kind": "A"}', 3, "JSON has no comments"),
        ("words", 1, "expected a mapping with apiVersion and kind, found text"),
        (f"- {JSON_A}", 1, "separate objects with ---"),
        ("a: 1", 1, "apiVersion and kind not set"),
        ("apiversion: v1\nkind: A", 1, "apiVersion not set: check the spelling of 'apiversion'"),
        ("apiVersion: 1\nkind: A", 1, "apiVersion must be text, not a number"),
        ("apiVersion: v1\nkind: List\nitems: {}", 1, "must be a list, not a mapping"),
        ("--- !tag", 1, "invalid document separator"),
        ("%YAML 1.1\n---\n", 1, "directives"),
        (f"{A}a: .nan", 3, "put the value in quotes"),
        ('{\n"a": 1\n"b": 2}', 3, "invalid JSON: Expecting ',' delimiter"),
        pytest.param('{"a":' * 100_000, 1, "nested more than 200 levels", id="deep"),
    ],
)
def test_a_cause_says_what_to_do(text, line, cause):
    (found,) = parse_manifests(text, "file")
    assert (found.source, found.line) == ("file", line)
    assert cause in found.cause


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("spec.containers[1].image", 14),
        ("spec.containers[0].image", 12),
        ("spec.containers[7]", 11),
        ('.spec.containers[name="b"].image', 11),
        ("metadata.labels[app]", 6),
        ("metadata.labels[app.kubernetes.io/name]", 7),
        ("metadata.labels.app.kubernetes.io/name", 7),
        ("metadata.annotations[app]", 6),
        ("specification", 2),
        ("", 2),
    ],
)
def test_the_line_of_a_field_or_of_its_nearest_parent(path, line):
    _, pod = parse_manifests(f"{A}---\n{POD}", "file")
    assert pod.line_of(path) == 3 + line


def test_json_has_lines_despite_escapes_that_yaml_lacks():
    item = {"apiVersion": "v1", "kind": "A", "a/b": "\U0001f600 \ud800", "c": 2**64}
    text = json.dumps({"kind": "List", "items": [item]}, indent="\t").replace("/", "\\/")
    (found,) = parse_manifests(text, "file")
    assert (found.line, found.line_of("[a/b]"), found.line_of("c")) == (4, 7, 8)
    assert repr(found.object) == repr(item | {"a/b": "\U0001f600 \ufffd", "c": 2.0**64})


def test_duplicates_belong_to_their_object_and_overriding_a_merge_is_none():
    twice = JSON_A.replace("}", ', "kind": "B"}')
    text = f"{A}<<: {{a: 1}}\na: 2\n---\n[{JSON_A},\n{twice}]"
    assert [each.duplicates for each in parse_manifests(text, "file")] == [
        (),
        (),
        ('line 7: key "kind" already set in map',),
    ]


def test_a_folder_is_read_in_order_and_each_file_once(tmp_path):
    folder = tmp_path / "deploy"
    for name in ["b.YML", "a/z.json", "c.yaml/d.yaml", ".git/e.yaml", "f.txt", "../outside.yaml"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(JSON_A)
    links = {"a/up": "..", "above": "..", "same.yaml": "b.YML", "self.yaml": "self.yaml", "z": "a"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    sources = [each.source for each in read_manifests(folder)]
    assert sources == [str(folder / name) for name in ["a/z.json", "b.YML", "c.yaml/d.yaml"]]
    assert outline(read_manifests(folder / "f.txt")) == [("A", 1)]


def test_a_missing_file_is_unreadable_and_the_rest_is_still_read(tmp_path):
    (tmp_path / "a.yaml").symlink_to("gone")
    (tmp_path / "b.yaml").write_text(B)
    missing = Unreadable(str(tmp_path / "a.yaml"), 0, "cannot be read: no such file or directory")
    assert list(read_manifests(tmp_path / "a.yaml")) == [missing]
    assert outline(read_manifests(tmp_path)) == [(None, 0), ("B", 1)]
