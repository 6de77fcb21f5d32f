import pytest

from kubeling.domain.codec.yaml import read_yaml, write_yaml


def value(text):
    return read_yaml(text.encode()).unwrap().value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[y, on, No, ~, 'y', tRUE]", [True, True, False, None, "y", "tRUE"]),
        ("[0644, 0o644, 08, 0x1F, 0b11, 1_000]", [420, 420, 8, 31, 3, 1000]),
        ("[1e3, 1.0, .5, 1e400, 18446744073709551615]", [1000, 1, 0.5, "1e400", 2.0**64]),
        ("[2001-01-01, =, 12:30:45]", ["2001-01-01", "=", "12:30:45"]),
        (
            "{1: a, on: b, 1e6: c, 0.123456789: d}",
            {"1": "a", "true": "b", "1e+06": "c", "0.12345679": "d"},
        ),
        ("[!!str 1, !!int '1', !own 1, !!binary aGk=]", ["1", 1, "1", "hi"]),
        ("{a: 1, <<: [{a: 2, b: 2}, {a: 3, c: 3}], b: 4}", {"a": 2, "c": 3, "b": 4}),
        ("[a:, 'b:]', {\"c\":[d:]}]", ["a:", "b:]", {"c": ["d:"]}]),
        ("a: 1\n---\n: [", {"a": 1}),
        ("# nothing", None),
        ("", None),
    ],
)
def test_values_are_those_of_kubernetes(text, expected):
    assert repr(value(text)) == repr(expected)


@pytest.mark.parametrize(
    ("data", "line", "message"),
    [
        (b"a: b: c", 1, "yaml: mapping values are not allowed in this context"),
        (b"a:\n\tb: 1", 2, "yaml: line 2: found character that cannot start any token"),
        (b"a:\n  - b\n c: 1", 3, "yaml: line 2: did not find expected key"),
        (b'\na: "\\/"', 2, "yaml: line 2: found unknown escape character"),
        (b"\na: *b", 2, "yaml: unknown anchor 'b' referenced"),
        (b"&a [*a]", 1, "yaml: anchor 'a' value contains itself"),
        (b"\n\na: .inf", 3, "json: unsupported value: +Inf"),
        (b"!!int x", 1, "yaml: cannot decode !!str `x` as a !!int"),
        (b"<<: 1", 1, "yaml: map merge requires map or sequence of maps as the value"),
        (b"[1]: 1", 1, "yaml: invalid map key: []interface {}{1}"),
        (b"\na: \xff", 2, "yaml: invalid leading UTF-8 octet"),
    ],
)
def test_a_fault_has_the_servers_words_and_its_true_line(data, line, message):
    assert read_yaml(data).failure() == (message, line)


def test_duplicates_are_reported_at_the_line_of_the_later_value():
    document = read_yaml(b"\na: 1\na:\n  <<: {b: 1}\n  b: 2\n").unwrap()
    assert (document.value, document.line) == ({"a": {"b": 2}}, 2)
    assert document.duplicates == (
        'line 5: key "b" already set in map',
        'line 4: key "a" already set in map',
    )
    assert document.repeated == ((4, '"a"'),)


def test_an_alias_is_a_copy():
    first, second, merged = value("[&a {b: []}, *a, {<<: *a}]")
    assert first == second == merged
    assert len({id(each["b"]) for each in (first, second, merged)}) == 3


@pytest.mark.parametrize(
    "bomb",
    [
        "- &0 [a]\n" + "".join(f"- &{n + 1} [*{n}, *{n}]\n" for n in range(60)),
        "- &0 {a: 1}\n" + "".join(f"- &{n + 1} {{<<: *{n}, k{n}: *{n}}}\n" for n in range(60)),
        f"- &a {'x' * 100_000}\n" + "- *a\n" * 1000,
    ],
    ids=["lists", "merges", "text"],
)
def test_an_alias_bomb_is_refused(bomb):
    assert read_yaml(bomb.encode()).failure().message.endswith("excessive aliasing")


@pytest.mark.parametrize(
    "text",
    [
        "[" * 201 + "]" * 201,
        "[" * 1_000_000,
        "- " * 100_000,
        "{a: " * 100_000,
        "- &a " + "[" * 150 + "]" * 150 + "\n- " + "[" * 150 + "*a" + "]" * 150,
    ],
    ids=["just over", "flow", "block", "mappings", "through an alias"],
)
def test_deep_nesting_is_refused(text):
    assert read_yaml(text.encode()).failure().message.endswith("exceeded max depth of 200")


def test_the_deepest_value_can_be_read_and_written():
    deepest = value("{a: " * 200 + "}" * 200)
    assert read_yaml(write_yaml(deepest)).unwrap().value == deepest


def test_written_yaml_looks_like_a_manifest():
    manifest = {"a": [{"b": "100m", "c": "one\ntwo\n"}, ["y"]], "d": {"e": {}, "f": "--flag"}}
    assert write_yaml(manifest).decode().splitlines() == [
        "a:",
        "- b: 100m",
        "  c: |",
        "    one",
        "    two",
        '- - "y"',
        "d:",
        "  e: {}",
        "  f: --flag",
    ]
