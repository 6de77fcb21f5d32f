"""A stored object: its encoded bytes, and the little that selectors need beside them.

The bytes open with kind, apiVersion and resourceVersion, in that order, and are otherwise sorted.
So equal objects have equal bytes, a revision can be set without decoding, and a list can cut the
type off its items.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..codec.json import encode_json
from ..json_types import Object
from .paths import with_metadata

_REVISION = b'"resourceVersion":"%d"'
_NO_LABELS: Mapping[str, str] = {}


class Record(NamedTuple):
    namespace: str
    name: str
    revision: int  # 0 until it is stored
    body: bytes
    labels: Mapping[str, str]
    fields: tuple[str, ...]  # the values of the type's selectable fields, in their order
    layout: str  # names the schema that wrote it: a reader with the same one need not decode
    # Whether the real server would have stored less than this, and so rewrites it at any update.
    lacks_defaults: bool = False

    def at(self, revision: int) -> "Record":
        body = self.body.replace(_REVISION % self.revision, _REVISION % revision, 1)
        return Record(self.namespace, self.name, revision, body, *self[4:])

    @property
    def order(self) -> tuple[str, str]:
        return listing_order(self.namespace, self.name)


def listing_order(namespace: str, name: str) -> tuple[str, str]:
    """Lists are sorted by `namespace/name`, so `a-b` comes before `a`."""
    return namespace + "/", name


@lru_cache(maxsize=256)
def type_prefix(api_version: str, kind: str) -> bytes:
    return b'{"kind":%b,"apiVersion":%b,' % (encode_json(kind), encode_json(api_version))


def encode_object(obj: Object) -> bytes:
    rest, metadata = dict(obj), dict(obj["metadata"])
    prefix = type_prefix(rest.pop("apiVersion"), rest.pop("kind"))
    del rest["metadata"]
    opening = b"{"
    if "resourceVersion" in metadata:
        version = encode_json(metadata.pop("resourceVersion"))
        opening = b'{"resourceVersion":%b%b' % (version, b"," if metadata else b"")
    closing = b"," + encode_json(rest)[1:] if rest else b"}"
    return b"".join((prefix, b'"metadata":', opening, encode_json(metadata)[1:], closing))


def draft_record(obj: Object, fields: tuple[str, ...], layout: str) -> Record:
    metadata = obj["metadata"]
    body = encode_object(with_metadata(obj, resourceVersion="0", selfLink=None))
    labels = metadata.get("labels", _NO_LABELS)
    return Record(metadata.get("namespace", ""), metadata["name"], 0, body, labels, fields, layout)
