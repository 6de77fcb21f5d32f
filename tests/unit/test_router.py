import json
from pathlib import Path

import pytest

from kubeling.domain.routing.router import Match, NoRoute, Router, WrongMethod

VECTORS = json.loads((Path(__file__).parent / "vectors" / "paths.json").read_text())


def cases(kind):
    return [pytest.param(c, id=c["name"]) for c in VECTORS["cases"] if c["kind"] == kind]


@pytest.mark.parametrize("case", cases("match"))
def test_one_template(case):
    built = Router.build([(case["template"], "GET", "handler")])
    if case["expect"] == {"error": True}:
        assert built.failure().template == case["template"]
    elif case["expect"] is None:
        assert built.unwrap().dispatch("GET", case["path"]) == NoRoute()
    else:
        expected = Match("handler", case["expect"], case["template"])
        assert built.unwrap().dispatch("GET", case["path"]) == expected


@pytest.mark.parametrize("case", cases("dispatch"))
def test_a_table_of_templates(case):
    table, expect = VECTORS["tables"][case["table"]], case["expect"]
    routes = [(row["template"], method, method) for row in table for method in row["methods"]]
    found = Router.build(routes).unwrap().dispatch(case["method"], case["path"])
    if "template" in expect:
        assert found == Match(case["method"], expect["variables"], expect["template"])
    else:
        assert found == (WrongMethod(tuple(expect["allow"])) if "allow" in expect else NoRoute())


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("/{a", "unmatched brace"),
        ("/a}", "unmatched brace"),
        ("/{a:x}{b}", "text beside"),
        ("/{}", "does not name"),
        ("/{a:}", "not a regular expression"),
        ("/{a:*}/b", "nothing may follow"),
    ],
)
def test_a_bad_template_is_refused_with_its_cause(template, cause):
    assert cause in Router.build([(template, "GET", 1)]).failure().message


def test_two_spellings_are_one_template():
    router = Router.build([("/a/{x}", "GET", 1), ("//a/{ x }/", "PUT", 2)]).unwrap()
    assert router.dispatch("POST", "/a/b") == WrongMethod(("GET", "PUT"))
    twice = Router.build([("/a/{x}", "GET", 1), ("//a/{ x }/", "GET", 2)])
    assert twice.failure().cause == "GET is registered twice"


def test_an_expression_may_hold_braces():
    router = Router.build([("/{year:[0-9]{4}}", "GET", 1)]).unwrap()
    assert router.dispatch("GET", "/2024").variables == {"year": "2024"}
    assert router.dispatch("GET", "/202") == NoRoute()
