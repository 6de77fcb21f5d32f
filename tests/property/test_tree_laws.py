"""Any name has a file of its own on any system, and any value comes back from it."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from kubeling import Change, Key
from kubeling.adapters.file.tree.journal import YamlTree
from kubeling.adapters.file.tree.layout import is_shortened, path_of, place_of
from support.json_values import json_values

_PIECES = [*"aA.:%/\\~ é\0", "e\u0301", "con", "COM1", "core", "..", "%41", ".yaml", "x" * 120]
names = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=4).map("".join)
folders = names.filter(lambda name: len(name) < 30)
keys = st.builds(Key, folders | st.just(""), folders, folders | st.just(""), names)
_TRAPS = ["on", "y", "0644", "1e3", "~", "<<", "=", "1_0", ".inf", "12:30", " a", "a\n\n", "\x85"]
texts = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.sampled_from(_TRAPS)


@given(keys)
def test_a_path_is_safe_everywhere_and_leads_back_to_its_key(key):
    path = path_of(key, "v1")
    assert len(path.split("/")) == (5 if key.namespace else 4)
    for part in path.split("/"):
        assert re.fullmatch(r"[a-z0-9_%-]([a-z0-9A-F._%~-]{0,253}[a-z0-9A-F_-])?", part)
        assert not re.match(r"(con|com1)(\.|$)", part, re.IGNORECASE)
    found = place_of(path).key
    assert found == key or (found[:3] == key[:3] and is_shortened(found.name))


@given(st.lists(keys, unique=True, max_size=20))
def test_no_two_keys_share_a_file_even_where_case_is_ignored(several):
    assert len({path_of(key, "v1").casefold() for key in several}) == len(several)


@settings(max_examples=settings().max_examples // 2)
@given(names, st.lists(json_values(texts), min_size=3, max_size=6))
def test_what_is_recorded_comes_back(name, spec):
    key, metadata = Key("", "things", "", name), {"name": name, "resourceVersion": "2"}
    obj = {"apiVersion": "v1", "kind": "Thing", "metadata": metadata, "spec": spec}
    with TemporaryDirectory() as folder:
        with YamlTree(Path(folder)) as tree:
            tree.load()
            tree.record(Change(key, 2, json.dumps(obj).encode()))
        with YamlTree(Path(folder)) as tree:
            found = json.loads(tree.load().entries[key])
    assert json.dumps(found, sort_keys=True) == json.dumps(obj, sort_keys=True)
