"""Kubeling answers generated requests as a real kube-apiserver does."""

import os
from contextlib import closing

import pytest
from e2e.differential import report
from e2e.differential.arena import Arena
from e2e.differential.cases import Case, Operation, generate
from e2e.differential.changes import changed, paths, tour
from e2e.differential.kinds import Catalog, entries
from e2e.differential.servers import Embedded, Remote
from e2e.differential.shapes import ENTRY, ITEM
from e2e.differential.survey import survey

FIRST_SEED = int(os.environ.get("DIFFERENTIAL_SEED", "0"))
CASES = int(os.environ.get("DIFFERENTIAL_CASES", "200"))


@pytest.fixture(scope="module")
def real(real_kubeconfig):
    with closing(Remote(real_kubeconfig)) as server:
        yield server


@pytest.fixture(scope="module")
def catalog(real):
    return Catalog(real)


@pytest.fixture(scope="module")
def arena(real):
    with closing(Embedded()) as ours, closing(Arena(real, ours)) as arena:
        yield arena


@pytest.fixture(scope="module")
def result(arena, catalog):
    return survey(arena, catalog.kinds(), "all", range(FIRST_SEED, FIRST_SEED + CASES))


def test_every_kind_that_can_be_created_has_a_base(real, catalog):
    groups = real.ask({"request": "GET /apis"}).body["groups"]
    definitions = real.ask(
        {"request": "GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions"}
    )
    custom = {each["spec"]["group"] for each in definitions.body["items"]}
    built_in = [group for group in groups if group["name"] not in custom]
    versions = ["v1", *(v["groupVersion"] for group in built_in for v in group["versions"])]
    served = {
        (version, resource["kind"])
        for version in versions
        for resource in catalog.resources(version)
        if "create" in resource["verbs"] and "/" not in resource["name"]
    }
    assert served == {(k.api_version, k.name) for k in catalog.kinds() if not k.definition}


def test_every_base_is_accepted(arena, catalog):
    create = (Operation("create", query=(("dryRun", "All"),)),)
    for kind in catalog.kinds():
        arena.define(kind)
    refused = [
        (kind.label, variant)
        for kind in catalog.kinds()
        for variant in kind.bases
        if arena.play(Case(kind, "create", 0, variant, create)).refused
    ]
    assert refused == []


class Forgetful(Remote):
    """A real server, but for one default that it leaves out."""

    def send(self, *request):
        code, content, warnings = super().send(*request)
        return code, content.replace(b'"sessionAffinity":"None",', b""), warnings


def test_two_real_servers_agree_entirely(real, catalog, second_real_kubeconfig):
    with closing(Remote(second_real_kubeconfig)) as other, closing(Arena(real, other)) as arena:
        result = survey(arena, catalog.kinds(), "all", range(8))
        assert result.total.agreed == result.total.cases, list(report.findings(arena, result, 3))


def test_a_missing_default_is_found_and_shrunk(real, catalog, second_real_kubeconfig):
    with closing(Forgetful(second_real_kubeconfig)) as other, closing(Arena(real, other)) as arena:
        result = survey(arena, catalog.kinds("Service"), "sequence", range(8))
        heading, _, *rest = report.findings(arena, result, limit=1)
    assert heading.endswith("x object: spec.sessionAffinity (Service)")
    assert rest[0] in ("  > create", "  > apply fieldManager=one")
    assert rest[1:] == ['  spec.sessionAffinity: real "None", ours (absent)']


def test_a_case_depends_only_on_its_seed(catalog):
    (pod,) = catalog.kinds("Pod")
    cases = [generate(pod, "sequence", seed).operations for seed in (1, 2, 1)]
    assert cases[0] == cases[2] != cases[1]


def test_a_run_twice_as_long_as_a_schema_sets_each_of_its_fields(catalog):
    (pod,) = catalog.kinds("Pod")
    routes = tour(pod.shape)
    assert len(routes) > 500
    for stop, route in enumerate(routes):
        (create,) = generate(pod, "create", 2 * stop).operations
        reached = paths(changed(pod.bases["plain"], create.changes[-1:]))
        assert any(_follows(path, route) for path in reached), route


def _follows(path, route):
    return len(path) == len(route) and all(
        step in (key, ITEM, ENTRY) for key, step in zip(path, route, strict=True)
    )


@pytest.mark.parametrize("label", entries())
def test_verdicts_refused_fields_and_objects_agree(label, arena, result):
    agreement = result.scores[label].percentages()["agreement"]
    assert agreement >= 99, "\n".join(report.findings(arena, result.of_kind(label), limit=3))


def test_a_third_of_the_inputs_are_refused_and_a_third_accepted(result):
    assert 100 / 3 <= result.total.percentages()["refused"] <= 200 / 3
