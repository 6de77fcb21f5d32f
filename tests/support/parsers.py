"""Every reader of text or bytes that the project has, with valid input for each."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from returns.result import Failure, Success

from kubeling.adapters.file.schemas import PACKAGED
from kubeling.adapters.http.parsing import RequestParser
from kubeling.domain import cel
from kubeling.domain.admission.replies import read_reply
from kubeling.domain.allocation import bitmap, blocks, labels
from kubeling.domain.capabilities.versions import parse_constraint, parse_version
from kubeling.domain.codec.json import decode_json
from kubeling.domain.codec.manifests import Unreadable, parse_manifests
from kubeling.domain.codec.protobuf import decode_protobuf, open_envelope
from kubeling.domain.codec.yaml import read_yaml
from kubeling.domain.controllers import accounts
from kubeling.domain.kinds import addresses
from kubeling.domain.kinds.batch.indexes import parse_indexes
from kubeling.domain.kinds.batch.schedules import parse_schedule
from kubeling.domain.kinds.certificates import pem
from kubeling.domain.kinds.core.pods.defaults import pull_policy
from kubeling.domain.kinds.core.secret_contents import why_not_a_json_object, why_not_a_key_pair
from kubeling.domain.kinds.custom import field_paths, json_path
from kubeling.domain.objects import names
from kubeling.domain.objects.durations import parse_duration
from kubeling.domain.objects.field_selectors import parse_field_selector
from kubeling.domain.objects.ip import parse_cidr, parse_ip
from kubeling.domain.objects.labels import parse_label_selector
from kubeling.domain.objects.quantity import parse_quantity
from kubeling.domain.objects.times import parse_time
from kubeling.domain.patch import field_set
from kubeling.domain.policy import hosts, paths
from kubeling.domain.policy.needs import Unavailable
from kubeling.domain.policy.outcomes import RuleError
from kubeling.domain.rbac import tokens
from kubeling.domain.routing.list_options import Position, list_options, parse_token
from kubeling.domain.routing.negotiation import TABLE, negotiate
from kubeling.domain.routing.target import split_target
from kubeling.domain.routing.templates import parse_template
from kubeling.domain.schema import formats
from kubeling.domain.schema.library import TypeLibrary
from kubeling.domain.schema.patterns import compile_pattern

from .protobuf import message


class Parser(NamedTuple):
    """`read` gives a `Result`, or raises `refusal`."""

    read: Callable
    samples: list
    refusal: type | tuple = ()


def _value(read, shown=str):
    """For a reader that gives None for what it refuses."""
    return lambda text: (
        Failure("unreadable") if (value := read(text)) is None else Success(shown(value))
    )


def _verdict(why_not):
    """For one that gives only its complaint."""
    return lambda text: Failure(why) if (why := why_not(text)) else Success(text)


def _manifests(data):
    found = list(parse_manifests(data, "file"))
    faults = [str(each) for each in found if isinstance(each, Unreadable)]
    return Failure(faults) if faults else Success([m.line_of("spec.a[0]") for m in found])


def _json_path(text):
    find = json_path.compile_path(text)
    json_path.why_unparsable(text)
    return Success(find(_OBJECT)) if find else Failure("unreadable")


def _field_set_step(step):
    fields = field_set.parse({step: {}})
    if fields is None:
        return Failure("unreadable")
    return Success([field_set.describe(path) for path in field_set.members(fields)])


def _expression(source):
    return _ENVIRONMENT.compile(source).map(
        lambda program: (program.estimated_cost(), program.evaluate({"self": _OBJECT}, limit=9999))
    )


def _http(data):
    parser = RequestParser()
    parser.feed(data)
    return Failure("malformed") if parser.malformed else Success(parser.requests)


def _in_base64(why_not):
    return _verdict(lambda data: why_not(b64encode(data).decode()))


def _format(name, *samples):
    judge = partial(formats.matches_format, name)
    return {f"format {name}": Parser(_verdict(lambda text: not judge(text)), list(samples))}


LIBRARY = TypeLibrary(PACKAGED.digest)
_ENVIRONMENT = cel.Environment({"self": cel.DYN}, stored=True)
_OBJECT = {"spec": {"a": [{"b": 1, "c": "x"}, {"b": 2}], "d.e": None}}
_SCHEMA = {"properties": {"a": {"additionalProperties": {"additionalProperties": {}}}}}
_MANIFEST = b"apiVersion: v1\nkind: A\nspec:\n  a:\n  - b: 1 # c\n"
_JSON = b'{"apiVersion": "v1", "kind": "A", "spec": {"a": [1.5e3, null, "\\u00e9"], "a": -1}}'
_YAML = [
    b"a: &x {b: [1, 0x1f, 1_0.5e3, ~], 'c': \"d\\n\"}\ne:\n  <<: [*x]\n  f: *x\n",
    b"%YAML 1.1\n---\n- !!binary YQ==\n- !!float 1\n- ? 1.5\n  : |+\n    a\n- >-\n  b\n- [c:, d]\n",
]
_METADATA = (1, ((1, b"a"), (8, ((1, 10**9),)), (11, ((1, b"k"), (2, b"v")))))
_PROBE = (10, ((1, ((2, ((2, ((1, 1), (3, b"http"))),)),)),))
_LIMITS = (8, ((1, ((1, b"cpu"), (2, ((1, b"1"),)))),))
POD_PROTOBUF = message(_METADATA, (2, ((2, ((1, b"app"), (2, b"a"), _LIMITS, _PROBE)), (4, 3))))
_SCHEMA_PROTOBUF = message((8, ((1, b'{"a":1}'),)), (9, b"\0" * 8), (24, ((1, ((5, b"a"),)),)))
_CERTIFICATE = accounts._AUTHORITY.encode()
_KEY = b"-----BEGIN EC PRIVATE KEY-----\nA: b\nYQ==\n-----END EC PRIVATE KEY-----\n"
_ADDRESSES = ["10.0.0.1", "2001:db8::1", "::ffff:1.2.3.4"]
_NETWORKS = ["10.0.0.0/8", "2001:db8::/32", "::ffff:1.2.3.0/120"]
_TIMES = ["2024-02-29T23:59:59.5+01:00", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"]
_URLS = ["https://u:p@example.com:8443/a%20b?c=d#e", "http://[::1]:80/", "http://0x7f.1/"]

PARSERS = {
    "JSON": Parser(decode_json, [_JSON]),
    "YAML": Parser(read_yaml, _YAML),
    "manifests": Parser(
        _manifests,
        [
            _MANIFEST + b"---\n" + _MANIFEST,
            _JSON + b"\n" + _JSON,
            b'kind: List\nitems:\n- {apiVersion: v1, kind: "A"}\n',
            _MANIFEST.decode().encode("utf-16"),
        ],
    ),
    "protobuf envelope": Parser(
        open_envelope, [b"k8s\0" + message((1, ((1, b"v1"), (2, b"Pod"))), (2, b"a"))]
    ),
    "protobuf pod": Parser(partial(decode_protobuf, LIBRARY, "core.v1.Pod"), [POD_PROTOBUF]),
    "protobuf schema": Parser(
        partial(decode_protobuf, LIBRARY, "apiextensions.v1.JSONSchemaProps"), [_SCHEMA_PROTOBUF]
    ),
    "HTTP": Parser(
        _http,
        [
            b"POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nB: c\r\n\r\n",
            b"PUT / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: a\r\nContent-Length: 1\r\n\r\na",
        ],
    ),
    "webhook reply": Parser(partial(read_reply, 200, ""), [_JSON, _MANIFEST]),
    "label selector": Parser(
        lambda text: parse_label_selector(text).map(lambda s: s.matches({"a": "1", "n": "2"})),
        ["a=1,b.c/d!=e,!f", "a in (1, b),c notin (),n>1"],
    ),
    "field selector": Parser(parse_field_selector, [r"a.b=c\,d,e!=f,g==h"]),
    "list options": Parser(
        lambda target: list_options(split_target(target)[1], watching=False),
        ["/a%20b?limit=1&timeoutSeconds=2&resourceVersion=3&resourceVersionMatch=Exact"],
    ),
    "continue token": Parser(parse_token, [Position(7, "a", "b").token()]),
    "Accept": Parser(
        lambda text: negotiate(text, (TABLE,)),
        ["application/json;as=Table;g=meta.k8s.io;v=v1;q=0.5, */*;q=1"],
    ),
    "bearer token": Parser(
        _verdict(lambda token: not tokens.looks_issued(token)),
        [tokens.sign(b"key", {"iss": tokens.ISSUER})],
    ),
    "path template": Parser(parse_template, ["/a/{b}/{c:[0-9]+}/{d:*}"]),
    "quantity": Parser(_value(parse_quantity), ["1.5Gi", "-100m", "1e3", "12E-4", "+.5n"]),
    "time": Parser(_value(parse_time), _TIMES),
    "timestamp": Parser(_value(formats.parse_timestamp), _TIMES),
    "duration": Parser(parse_duration, ["-1h2.5m3ns", "0"]),
    "schedule": Parser(
        parse_schedule, ["*/5 1-3,7 ? jan-mar/2 mon", "@every 1h2.5m", "TZ=Europe/Oslo @daily"]
    ),
    "indexes": Parser(lambda text: parse_indexes(text, 2**31), ["1,3-5,7"]),
    "address": Parser(_value(parse_ip), _ADDRESSES),
    "network": Parser(_value(parse_cidr), _NETWORKS),
    "subdomain": Parser(_verdict(names.dns_subdomain), ["a-b.c"]),
    "wildcard": Parser(_verdict(addresses.wildcard_subdomain), ["*.a-b.c"]),
    "qualified name": Parser(_verdict(names.qualified_name), ["a.b/C_d"]),
    "image": Parser(_value(pull_policy), ["a-b.c:5000/d__e/f:latest", "a@sha256:" + "0" * 64]),
    "certificates": Parser(_in_base64(pem.certificate_problem), [_CERTIFICATE]),
    "authorities": Parser(_in_base64(pem.authority_problem), [_KEY + _CERTIFICATE]),
    "key": Parser(_value(partial(why_not_a_key_pair, _CERTIFICATE)), [_KEY]),
    "registry login": Parser(_verdict(why_not_a_json_object), [_JSON]),
    "JSONPath": Parser(
        _json_path,
        [".spec.a[?(@.c=='x')].b", "..a[0:2:1,-1].*", r".spec['d\.e']", ".spec.a[?(@.b>1.5)]"],
    ),
    "field path": Parser(lambda text: field_paths.locate(text, _SCHEMA), [r".a['b\'c'].d"]),
    "field set step": Parser(_field_set_step, ["f:a", 'k:{"a":1,"b":"c"}', 'v:["a"]', "i:1"]),
    "pattern": Parser(compile_pattern, [r"^(?i:a|[b-c]+)\Q.\E\pL{1,2}(?P<n>\d)$"]),
    "CEL": Parser(
        _expression,
        [
            "self.spec.a.all(x, has(x.c) ? x.c.matches('^x') : -x.b < 0x1f) && !(1u in [2u])",
            "{'a': dyn(b'\\xff'), ?'b': self.?c}.size() + int(1.5e3) // a\n + size(r'''a''')",
            "'%s %.2f %x'.format([self.spec, 1.5, 255]).split(' ', 2)[0].substring(1)",
            "timestamp('2024-01-01T00:00:00Z').getHours('+01:00') + duration('1h').getHours()",
            "quantity('1.5Gi').add(1).asInteger() + semver('v1.2', true).major()",
            "cidr('2001:db8::/32').containsIP('1.2.3.4') || url('a://b:1/?c=d').getPort() == ''",
        ],
    ),
    "version": Parser(lambda text: parse_version(text).map(str), ["v1.27.3-rc.1+a", "1.2-eks-3"]),
    "constraint": Parser(parse_constraint, [">=1.21 <1.30-beta.1 || != 1.31.2"]),
    "UID block": Parser(blocks.parse_block, ["1000/10", "1000-1009"]),
    "UID range": Parser(blocks.parse_range, ["1000-1999/10"]),
    "MCS label": Parser(
        lambda text: labels.parse_label(text).map(lambda label: label.offset), ["s0:c1,c0"]
    ),
    "MCS range": Parser(
        lambda text: labels.parse_mcs_range(text).map(lambda all_: all_.label_at(all_.count - 1)),
        ["s0:/2,512"],
    ),
    "bitmap": Parser(bitmap.decode, ["AQID/w=="]),
    "policy path": Parser(
        lambda path: Success(paths.value_at(_OBJECT, path)),
        ['spec.a[0]."b"', '/spec/a/0/"d/e"/~1'],
        RuleError,
    ),
    "placeholders": Parser(
        lambda text: Success(paths.Filler(_OBJECT).fill(text)), ["a{{ b.labels.c }}"], RuleError
    ),
    "policy URL": Parser(lambda url: Success(hosts.read_url(url)), _URLS, Unavailable),
    "allowed host": Parser(
        lambda text: Success(hosts.Hosts.parse([text])), ["a.b:1", "[::1]:2", "017.1"], ValueError
    ),
    **_format("byte", "YWJjZA=="),
    **_format("cidr", *_NETWORKS),
    **_format("creditcard", "4111 1111 1111 1111"),
    **_format("date-time", *_TIMES),
    **_format("duration", "3 days 2h"),
    **_format("email", 'A "b" (c) <d.e@f.g>', "a@[1.2.3.4]", "a:b@c;"),
    **_format("hostname", "a-b.example"),
    **_format("ipv4", "10.0.0.1"),
    **_format("ipv6", "2001:db8::1"),
    **_format("isbn", "0-306-40615-2", "978-0306406157"),
    **_format("mac", "00:11:22:33:44:55", "0011.2233.4455"),
    **_format("rgbcolor", "rgb(1, 2, 3)"),
    **_format("uri", "https://u:p@example.com:8443/a%20b?c=d", "http://[::1%25a]:80/"),
}
