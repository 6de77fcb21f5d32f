"""Strategies for well-typed expressions in the core of CEL."""

from functools import cache

from hypothesis import strategies as st

_LEAVES = {
    "int": ["0", "1", "2", "(-1)", "7", "(-7)", "9223372036854775807", "(-9223372036854775808)"],
    "uint": ["0u", "1u", "5u", "18446744073709551615u"],
    "double": ["0.0", "1.0", "(-2.5)", "1e10", "0.1"],
    "bool": ["true", "false"],
    "string": ["''", "'a'", "'ab'", "'12'", "'\\u00e9\\n'", "r'\\d'"],
    "list": ["[0]", "[1, 2, 3]", "[2, 2]"],
    "map": ["{'a': 1}", "{'ab': 0, '12': 2}"],
    "duration": ["duration('1h')", "duration('-90s')"],
    "timestamp": ["timestamp('2020-02-29T23:59:59Z')", "timestamp('1969-12-31T00:00:00Z')"],
}
_ORDERED = ("int", "uint", "double", "string", "bool", "duration", "timestamp")
# Each form is a template and the types of its holes.
_FORMS = {
    "int": [
        *((f"(# {sign} #)", "int int") for sign in "+-*/%"),
        *(("size(#)", each) for each in ("string", "list", "map")),
        *(("int(#)", each) for each in ("uint", "double", "string", "timestamp")),
        *((f"#.get{part}()", "timestamp") for part in ("FullYear", "DayOfYear", "DayOfWeek")),
        ("#.getMinutes()", "duration"),
        ("(-#)", "int"),
        ("#[#]", "list int"),
        ("#[#]", "map string"),
    ],
    "uint": [*((f"(# {sign} #)", "uint uint") for sign in "+-*/%"), ("uint(#)", "int")],
    "double": [*((f"(# {sign} #)", "double double") for sign in "+-*"), ("double(#)", "int")],
    "bool": [
        *((f"(# {sign} #)", f"{t} {t}") for sign in ("<", ">=", "==") for t in _ORDERED),
        *((f"(# {sign} #)", "bool bool") for sign in ("&&", "||") * 4),
        *((f"#.{name}(#)", "string string") for name in ("contains", "startsWith", "endsWith")),
        *((f"#.{name}(x, 2 / x > #)", "list int") for name in ("all", "exists", "exists_one")),
        ("(dyn(#) == #)", "int uint"),
        ("(# != #)", "list list"),
        ("(# == #)", "map map"),
        ("(# in #)", "int list"),
        ("(# in #)", "string map"),
        ("has(#.a)", "map"),
        ("#.matches('^a+b?$')", "string"),
        ("(!#)", "bool"),
    ],
    "string": [("(# + #)", "string string"), ("string(#)", "int"), ("string(#)", "uint")],
    "list": [
        ("(# + #)", "list list"),
        ("[#, #]", "int int"),
        ("#.map(x, x * #)", "list int"),
        ("#.filter(x, x > #)", "list int"),
    ],
    "map": [("{#: #}", "string int")],
    "duration": [("(# + #)", "duration duration"), ("(# - #)", "timestamp timestamp")],
    "timestamp": [("(# + #)", "timestamp duration"), ("(# - #)", "timestamp duration")],
}


def _filled(template, parts):
    first, *rest = template.split("#")
    return first + "".join(part + text for part, text in zip(parts, rest, strict=True))


@cache
def expressions(type_, depth=3):
    leaves = st.sampled_from(_LEAVES[type_])
    if depth == 0:
        return leaves
    forms = [
        st.tuples(*(expressions(hole, depth - 1) for hole in holes.split())).map(
            lambda parts, template=template: _filled(template, parts)
        )
        for template, holes in (*_FORMS[type_], ("(# ? # : #)", f"bool {type_} {type_}"))
    ]
    return st.one_of(leaves, *forms)


any_expression = st.sampled_from(["int", "uint", "double", "bool", "string", "list"]).flatmap(
    expressions
)
