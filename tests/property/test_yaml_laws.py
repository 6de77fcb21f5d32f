import json

import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.domain.codec.manifests import Manifest, parse_manifests
from kubeling.domain.codec.yaml import read_yaml, write_yaml
from support.json_values import json_values

PIECES = [
    *" \n\t\r:-#'\"\\/?,[]{}|>=~%._+019exbya\x85\u2028\ufeff",
    *["<<", "---", "...", ": ", "- ", "&a ", "*a", "!!int ", "!", "null", "2001-01-01", ".inf"],
]
awkward = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
texts = awkward | st.text() | st.text("019._:-+exob", max_size=6)


@given(json_values(texts))
@example([{"k" * 2000: [1], "é\n" * 600: {"a": "b\nc"}}, 1e-7, 1e300, "a\n\n", "a\n b\n\tc"])
def test_what_is_written_reads_back_the_same_everywhere(value):
    written = write_yaml(value)
    assert repr(read_yaml(written).unwrap().value) == repr(value)
    assert repr(yaml.safe_load(written)) == repr(value)


@given(awkward.map(str.encode) | st.binary())
def test_any_bytes_give_json_or_a_located_fault(data):
    read = read_yaml(data)
    if isinstance(read, Failure):
        assert read.failure().line >= 1
    else:
        value = read.unwrap().value
        assert json.loads(json.dumps(value, allow_nan=False)) == value


@given(
    st.lists(json_values(texts), max_size=3),
    st.sampled_from([json.dumps, lambda value: "---\n" + write_yaml(value).decode()]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_manifests_do_not_depend_on_how_the_file_was_saved(specs, write, encoding, newline):
    objects = [{"apiVersion": "v1", "kind": "A", "spec": spec} for spec in specs]
    data = "".join(map(write, objects)).replace("\n", newline).encode(encoding)
    assert [each.object for each in parse_manifests(data, "file")] == objects


@given(awkward.map(str.encode) | st.binary())
def test_nothing_in_one_document_hides_the_next(junk):
    data = b"# first\n" + junk + b"\n---\napiVersion: v1\nkind: A\n"
    *_, last = parse_manifests(data, "file")
    assert last == Manifest({"apiVersion": "v1", "kind": "A"}, "file", len(data.splitlines()) - 1)
