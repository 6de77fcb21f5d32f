"""Laws of volume paths, claims' data sources and certificate requests."""

import posixpath
from base64 import b64encode

from hypothesis import given
from hypothesis import strategies as st

from kubeling.domain.kinds.certificates.pem import certificate_problem, request_problem
from kubeling.domain.kinds.core import persistent_volume_claim
from kubeling.domain.kinds.core.volumes.file_paths import descending, is_root
from kubeling.domain.kinds.core.volumes.files import file_warnings
from kubeling.domain.kinds.rules import Occasion
from kubeling.domain.objects.user import ADMINISTRATOR

paths = st.lists(st.sampled_from(["", ".", "..", "a", "..a"]), max_size=5).map("/".join)
sources = st.fixed_dictionaries(
    {
        "apiGroup": st.sampled_from([None, "", "snapshot.storage.k8s.io", "example.com"]),
        "kind": st.sampled_from(["PersistentVolumeClaim", "VolumeSnapshot"]),
        "name": st.just("a"),
    }
)
references = st.builds(dict.__or__, sources, st.sampled_from([{}, {"namespace": "b"}]))


@given(paths)
def test_a_descending_path_stays_inside_its_volume(path):
    if not descending("path", path):
        assert f"{posixpath.normpath(posixpath.join('/volume', path))}/".startswith("/volume/")


@given(paths)
def test_a_path_is_the_root_if_it_normalises_to_it(path):
    assert is_root(path) == (posixpath.normpath(path) in ("/", "//"))


@given(st.lists(st.lists(st.sampled_from(["a", "ab"]), min_size=1, max_size=3), max_size=4))
def test_two_files_overlap_when_one_lies_on_the_way_to_the_other(files):
    items = [{"key": "a", "path": "/".join(steps)} for steps in files]
    pairs = [(one, other) for place, one in enumerate(files) for other in files[:place]]
    overlapping = sum(one[: len(other)] == other[: len(one)] for one, other in pairs)
    assert len(list(file_warnings({"name": "a", "configMap": {"items": items}}))) == overlapping


@given(st.fixed_dictionaries({}, optional={"dataSource": sources, "dataSourceRef": references}))
def test_a_stored_claim_has_both_data_sources_or_neither_and_an_update_keeps_them(spec):
    rules, occasion = persistent_volume_claim.V1, Occasion("2020-01-01T00:00:00Z", ADMINISTRATOR)
    stored = rules.prepare_create({"spec": spec}, occasion)
    assert ("dataSource" in stored["spec"]) == ("dataSourceRef" in stored["spec"])
    assert rules.prepare_update(stored, stored, occasion) == stored


@given(st.binary(max_size=60), st.sampled_from([b"CERTIFICATE", b"CERTIFICATE REQUEST"]))
def test_noise_is_refused_as_a_request_and_as_a_certificate(noise, label):
    block = b"-----BEGIN %s-----\n%s\n-----END %s-----\n" % (label, b64encode(noise), label)
    for text in (noise, block):
        assert request_problem(b64encode(text).decode())
        assert certificate_problem(b64encode(text).decode())
