"""Laws of server-side apply and of strategic merge patch, on the shape of a real Pod."""

from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.adapters.file.schemas import PACKAGED
from kubeling.domain.patch.apply import apply
from kubeling.domain.patch.field_set import difference, intersection
from kubeling.domain.patch.fields import compare, stated_fields
from kubeling.domain.patch.managers import Writer, ledger_of, track_update
from kubeling.domain.patch.strategic import apply_strategic_patch
from kubeling.domain.schema.library import TypeLibrary
from kubeling.domain.schema.shape import Shapes

SHAPE = Shapes(TypeLibrary(PACKAGED.digest)).of_type("core.v1.Pod")
BLANK = {"apiVersion": "v1", "kind": "Pod", "metadata": {}}

words = st.sampled_from("abc")


def keyed(**optional):
    item = st.fixed_dictionaries({"name": words}, optional=optional)
    return st.lists(item, min_size=1, max_size=3, unique_by=lambda each: each["name"])


pods = st.builds(
    lambda metadata, spec: BLANK | {"metadata": {"name": "p", **metadata}, "spec": spec},
    st.fixed_dictionaries(
        {},
        optional={
            "labels": st.dictionaries(words, words, min_size=1),
            "finalizers": st.lists(words, min_size=1, unique=True),
        },
    ),
    st.fixed_dictionaries(
        {
            "containers": keyed(
                image=words, args=st.lists(words, min_size=1), env=keyed(value=words)
            )
        },
        optional={"hostname": words},
    ),
)


def writer(name):
    return Writer(name, "v1", "", "2020-01-01T00:00:00Z", SHAPE, {}, lambda _: None)


def applied(live, config, name, force=True):
    return apply(writer(name), BLANK, live, config, force=force)


def content(obj):
    return obj | {"metadata": {k: v for k, v in obj["metadata"].items() if k != "managedFields"}}


def owned_by(obj, name):
    return next((held.fields for who, held in ledger_of(obj).items() if who.name == name), {})


def states(obj, config):
    """Whether `obj` holds everything that `config` says."""
    written, _ = compare(SHAPE, content(obj), config)
    return not intersection(written, stated_fields(SHAPE, config))


@given(pods, pods)
def test_a_sole_applier_gets_exactly_what_it_last_stated(first, second):
    live = applied(BLANK, first, "ann").unwrap()
    assert content(applied(live, second, "ann", force=False).unwrap()) == second


@given(pods, pods)
def test_applying_again_changes_nothing(first, second):
    once = applied(applied(BLANK, first, "ann").unwrap(), second, "bob").unwrap()
    assert applied(once, second, "bob", force=False).unwrap() == once


@given(pods, pods)
def test_a_forced_apply_holds_and_owns_all_that_it_states(first, second):
    result = applied(applied(BLANK, first, "ann").unwrap(), second, "bob").unwrap()
    assert states(result, second)
    assert owned_by(result, "bob") == writer("bob").ownable(stated_fields(SHAPE, second))


@given(pods, pods)
def test_there_is_a_conflict_exactly_when_the_other_would_lose_a_value(first, second):
    live = applied(BLANK, first, "ann").unwrap()
    refused = isinstance(applied(live, second, "bob", force=False), Failure)
    assert refused == (not states(applied(live, second, "bob").unwrap(), first))


@given(pods, pods)
def test_withdrawing_keeps_what_another_manager_states(first, second):
    both = applied(applied(BLANK, first, "ann").unwrap(), second, "bob").unwrap()
    left = applied(both, BLANK | {"metadata": {"name": "p"}}, "ann").unwrap()
    assert not any(compare(SHAPE, content(left), second))


@given(pods, pods)
def test_an_update_takes_what_it_changes_and_nothing_else(first, second):
    live = applied(BLANK, first, "ann").unwrap()
    result = track_update(writer("bob"), live, second, None)
    written, removed = compare(SHAPE, first, second)
    assert owned_by(result, "bob") == written
    assert owned_by(result, "ann") == difference(
        difference(owned_by(live, "ann"), written), removed
    )


@given(pods, pods)
def test_comparing_is_symmetric(first, second):
    forth, back = compare(SHAPE, first, second), compare(SHAPE, second, first)
    assert forth.removed == difference(back.written, forth.written)


def patched(document, patch):
    return apply_strategic_patch(SHAPE, document, patch).unwrap()


def container_names(pod):
    return [each["name"] for each in pod["spec"]["containers"]]


@given(pods, pods)
def test_a_strategic_patch_sets_what_it_states_and_loses_no_item(document, patch):
    result = patched(document, patch)
    assert states(result, patch)
    assert set(container_names(result)) == {*container_names(document), *container_names(patch)}
    assert patched(result, patch) == result


@given(pods)
def test_an_empty_strategic_patch_and_the_document_itself_change_nothing(document):
    assert patched(document, {}) == patched(document, document) == document


@given(pods, words)
def test_the_delete_directive_removes_just_its_item(document, name):
    result = patched(document, {"spec": {"containers": [{"name": name, "$patch": "delete"}]}})
    assert container_names(result) == [each for each in container_names(document) if each != name]


@given(pods, st.randoms())
def test_an_element_order_is_followed(document, random):
    order = random.sample(container_names(document), len(container_names(document)))
    patch = {"spec": {"$setElementOrder/containers": [{"name": name} for name in order]}}
    assert container_names(patched(document, patch)) == order


@given(pods, pods)
def test_no_patch_changes_its_arguments(first, second):
    live = applied(BLANK, first, "ann").unwrap()
    before = deepcopy((live, second))
    applied(live, second, "ann")
    patched(live, second)
    track_update(writer("bob"), live, second, None)
    assert (live, second) == before
