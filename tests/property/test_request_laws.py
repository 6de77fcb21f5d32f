"""Laws of reading a request: its target, its `Accept` header and its options."""

from urllib.parse import quote, urlencode

from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure, Success

from kubeling.domain.routing.negotiation import JSON, PROTOBUF, TABLE, YAML, negotiate
from kubeling.domain.routing.options import (
    delete_options,
    delete_options_in_query,
    integer,
    write_options,
)
from kubeling.domain.routing.target import api_version_of, prefix_of, split_target
from support.strategies import some, some_of

AS_TABLE = f"{JSON};as=Table;g=meta.k8s.io;v=v1"

clauses = some(JSON, YAML, PROTOBUF, "*/*", "text/html", AS_TABLE, f"{YAML};q=0.5", f"{JSON};q=x")
views = st.sampled_from([(), (TABLE,)])


@given(st.text(), st.dictionaries(st.text(), st.lists(st.text(), min_size=1, max_size=3)))
def test_a_target_gives_back_what_was_encoded_in_it(path, query):
    assert split_target(f"{quote(path)}?{urlencode(query, doseq=True)}") == (path, query)


@given(st.sampled_from(["v1", "apps/v1", "api/v1", "example.com/v2beta1"]), st.text())
def test_whatever_lies_under_a_prefix_belongs_to_its_version(api_version, rest):
    assert api_version_of(prefix_of(api_version)) == api_version
    assert api_version_of(f"{prefix_of(api_version)}/{rest}") == api_version


@given(st.text() | clauses.map(",".join), views)
def test_any_header_gets_406_or_a_format_that_is_on_offer(accept, offered):
    chosen = negotiate(accept, offered)
    if isinstance(chosen, Failure):
        assert chosen.failure().code == 406
    else:
        assert chosen.unwrap().media in (JSON, YAML)
        assert chosen.unwrap().view in ("", *offered)


@given(clauses, views)
def test_an_unknown_media_type_sways_nothing(accepted, offered):
    with_unknown = negotiate(", ".join(["image/png", *accepted]), offered)
    assert with_unknown == negotiate(",".join(accepted), offered)


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=2, unique=True))
def test_the_higher_quality_wins_wherever_it_stands(qualities):
    first, second = qualities
    chosen = negotiate(f"{JSON};q={first / 1000},{YAML};q={second / 1000}", ()).unwrap()
    assert chosen.media == (JSON if first > second else YAML)


@given(st.integers() | st.sampled_from([2**63 - 1, 2**63, -(2**63), -(2**63) - 1]))
def test_an_integer_is_read_exactly_if_it_fits_in_64_bits(number):
    fits = -(2**63) <= number < 2**63
    assert integer({"n": [str(number)]}, "n").value_or(None) == (number if fits else None)


@given(st.text() | st.text(min_size=130))
def test_the_manager_taken_from_any_user_agent_could_have_been_asked_for(user_agent):
    manager = write_options({}, "CreateOptions", user_agent).unwrap().manager
    asked = write_options({"fieldManager": [manager]}, "CreateOptions", "other")
    assert asked.map(lambda options: options.manager) == Success(manager)


@given(some("All", "all", "", "true"))
def test_a_request_that_mentions_a_dry_run_is_one_or_is_refused(values):
    query = {"dryRun": values}
    expected = True if set(values) == {"All"} else None
    for read in (
        write_options(query, "UpdateOptions", ""),
        delete_options_in_query(query).bind(delete_options),
    ):
        assert read.map(lambda options: options.dry_run).value_or(None) is expected


@given(
    some_of(
        gracePeriodSeconds=st.integers(-5, 5),
        orphanDependents=st.booleans(),
        propagationPolicy=st.sampled_from(["Orphan", "Foreground", "Sideways"]),
    )
)
def test_delete_options_mean_the_same_in_the_query_as_in_the_body(body):
    query = {key: [str(value)] for key, value in body.items()}
    assert delete_options_in_query(query).bind(delete_options) == delete_options(body)
