"""The condition template."""

import pytest

import kubeling
from support.policies import condition, reference, validation


def is_hit(data, cond, operand, **more):
    rule = condition(cond, "data", valueRef=reference("current", "operand"), **more)
    obj = {"apiVersion": "v1", "kind": "Thing", "data": data, "operand": operand}
    return not kubeling.Policies(validation(rule)).review(obj).allowed


@pytest.mark.parametrize(
    ("data", "cond", "operand", "hit"),
    [
        (False, "Exist", None, True),
        (None, "NotExist", None, True),
        (1, "NotEqual", None, False),
        (0.5, "Equal", "500m", True),
        ("1Ki", "Equal", 1024, True),
        ("1", "Equal", "1000m", False),
        (1, "Equal", 1.0, True),
        (True, "Equal", 1, False),
        (True, "NotEqual", "true", True),
        (0, "Equal", "k", False),
        ({"a": [1]}, "Equal", {"a": [1]}, True),
        ("13", "In", [12, 13], True),
        ("a", "NotIn", [], True),
        ("10", "Gt", "9", True),
        ("1Gi", "Lte", "1024Mi", True),
        ("m", "Gt", "k", True),
        ("10", "Lt", "9a", True),
        (0.1, "Gte", "100m", True),
    ],
)
def test_comparisons(data, cond, operand, hit):
    assert is_hit(data, cond, operand) is hit


@pytest.mark.parametrize(
    ("data", "operand", "operation", "other"),
    [(3, 1, "+", 2), (0.3, 0.4, "-", "0.1"), ("512Mi", "1Gi", "*", "50%"), (3.5, 7, "/", 2)],
)
def test_arithmetic_is_exact(data, operand, operation, other):
    process = {"operation": operation, "operationWith": other}
    assert is_hit(data, "Equal", operand, valueProcess=process)


def test_arithmetic_leaves_lists_alone_and_needs_a_number():
    process = {"operation": "+", "operationWith": 1}
    assert is_hit(1, "In", [1], valueProcess=process)
    with pytest.raises(kubeling.PolicyError, match="needs a number"):
        is_hit(1, "Gt", "many", valueProcess=process)


@pytest.mark.parametrize(
    ("data", "cond", "operand"), [(1, "In", 1), (1, "Gt", "a"), ([], "Lt", [])]
)
def test_what_cannot_be_compared(data, cond, operand):
    with pytest.raises(kubeling.PolicyError, match=cond):
        is_hit(data, cond, operand)


def test_the_reference_outranks_the_constant():
    assert is_hit(1, "Equal", 1, value={"integer": 2})


def test_allow_refuses_absent_data_and_an_empty_message_names_the_policy():
    rule = condition("NotEqual", "data", "", value={"integer": 1}, affectMode="allow")
    review = kubeling.Policies(validation(rule)).review({"apiVersion": "v1", "kind": "Thing"})
    assert (review.allowed, review.message) == (False, "refused by policy v")
