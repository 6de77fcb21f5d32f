import pytest

from kubeling.domain import cel
from kubeling.domain.schema.formats import matches_format

REQUEST = {
    "name": "web",
    "namespace": "shop",
    "resource": {"group": "apps", "version": "v1", "resource": "deployments"},
    "userInfo": {"username": "alice", "groups": ["dev"]},
}


def rule(schema, source, value, old=None, *, optional_old_self=False, resource_root=False):
    node = cel.schema_type(schema, resource_root=resource_root)
    program = node.environment(optional_old_self=optional_old_self).compile(source).unwrap()
    return program.evaluate(node.bindings(value, old, optional_old_self=optional_old_self))


def test_a_program_knows_which_variables_it_reads():
    environment = cel.schema_type({"type": "integer"}).environment()
    assert environment.compile("self > oldSelf").unwrap().mentions == {"self", "oldSelf"}
    assert environment.compile("[self].all(oldSelf, oldSelf > 1)").unwrap().mentions == {"self"}


@pytest.mark.parametrize(("old", "expected"), [(None, 0), (4, 4)])
def test_an_optional_old_self(old, expected):
    result = rule({"type": "integer"}, "oldSelf.orValue(0)", 1, old, optional_old_self=True)
    assert result.value == expected


def test_a_resource_shows_its_kind_and_name():
    value = {"kind": "Widget", "metadata": {"name": "a"}}
    source = "self.kind + self.metadata.name"
    assert rule({"type": "object"}, source, value, resource_root=True).value == "Widgeta"


def test_a_set_ignores_order_however_deep_its_items_differ():
    schema = {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object"}}
    one, two = ({"a": {"b": {"c": {"d": [n]}}}} for n in (1, 2))
    assert rule(schema, "self == oldSelf", [one, two], [two, one]).value is True
    assert rule(schema, "size(self + oldSelf)", [one], [two, one]).value == 2


def test_a_value_that_does_not_fit_its_schema_is_an_error():
    result = rule({"type": "string"}, "self == ''", 1)
    assert result.error == "invalid data, expected string, got int64"


def test_a_schema_without_a_type_has_none():
    assert cel.schema_type({"x-kubernetes-preserve-unknown-fields": True}) is None


def test_a_variable_is_evaluated_once_and_only_if_read():
    plain = cel.admission_environment()
    programs = {
        "size": plain.compile("size(object.data)").unwrap(),
        "broken": plain.compile("object.none").unwrap(),
    }
    environment = cel.admission_environment(variables={"size": cel.INT, "broken": cel.DYN})
    bindings = {"object": {"data": {"a": "b"}}}
    bindings = {**bindings, "variables": cel.Variables(programs, bindings)}
    program = environment.compile("variables.size").unwrap()
    assert [program.evaluate(bindings) for _ in range(2)] == [(1, None, 5), (1, None, 2)]
    error = environment.compile("variables.broken").unwrap().evaluate(bindings).error
    assert error == 'composited variable "broken" fails to evaluate: no such key: none'


@pytest.mark.parametrize(
    ("question", "spec"),
    [
        (
            "authorizer.requestResource.subresource('scale').check('get')",
            {
                "user": "alice",
                "groups": ["dev"],
                "resourceAttributes": {
                    "group": "apps",
                    "version": "*",
                    "resource": "deployments",
                    "verb": "get",
                    "subresource": "scale",
                    "namespace": "shop",
                    "name": "web",
                },
            },
        ),
        (
            "authorizer.serviceAccount('shop', 'bot').path('/healthz').check('get')",
            {
                "user": "system:serviceaccount:shop:bot",
                "groups": ["system:serviceaccounts", "system:serviceaccounts:shop"],
                "nonResourceAttributes": {"path": "/healthz", "verb": "get"},
            },
        ),
    ],
)
def test_the_authorizer_asks_the_callback(question, spec):
    bindings = cel.authorizer_bindings(lambda asked: {"allowed": asked == spec}, REQUEST)
    program = cel.admission_environment().compile(f"{question}.allowed()").unwrap()
    result = program.evaluate(bindings)
    assert result.value is True
    assert result.cost > 350_000


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("bsonobjectid", "507f1f77bcf86cd799439011", "507f"),
        ("byte", "aGk=", "a-_="),
        ("cidr", "01.2.3.4/032", "1.2.3.4/33"),
        ("creditcard", "4111-1111-1111-1111", "4111-1111-1111-1112"),
        ("date", "2020-02-29", "2021-02-29"),
        ("date-time", "2020-01-02t03:04:05.5+02:00", "2020-01-02T03:04:05"),
        ("duration", "3 days", "3 years"),
        ("email", "A B <a@b>", "a@[1.2.3]"),
        ("hostname", "a-b", "ab-c"),
        ("ipv4", "01.2.3.255", "1.2.3.256"),
        ("ipv6", "::ffff:1.2.3.4", "1.2.3.4"),
        ("isbn", "978-0321751041", "0321751044"),
        ("mac", "0011.2233.4455", "00:11-22:33:44:55"),
        ("rgbcolor", "rgb(0, 10,255)", "rgb(0,0,256)"),
        ("ssn", "111-22-3333", "111223333"),
        ("uri", "/a", "a"),
        ("uuid4", "57b73598-8764-4ad0-a76a-679bb6640eb1", "57b73598-8764-3ad0-a76a-679bb6640eb1"),
    ],
)
def test_a_string_format(name, good, bad):
    assert matches_format(name, good)
    assert not matches_format(name, bad)
