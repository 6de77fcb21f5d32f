"""Structs in refusals, which the server prints under their internal names, zeros included."""

from collections.abc import Mapping, Sequence

from ....json_types import Json, Object

_IRREGULAR = {"seLinuxOptions": "SELinuxOptions", "ip": "IP"} | {
    f"gmsa{rest}": f"GMSA{rest}" for rest in ("CredentialSpecName", "CredentialSpec")
}
_PROFILE: Object = {"type": "", "localhostProfile": None}
# The fields of the structs that occur inside a printed one, with their zeros.
_INNER: dict[str, Object] = {
    "capabilities": {"add": None, "drop": None},
    "seLinuxOptions": {"user": "", "role": "", "type": "", "level": ""},
    "windowsOptions": dict.fromkeys(
        ("gmsaCredentialSpecName", "gmsaCredentialSpec", "runAsUserName", "hostProcess")
    ),
    "seccompProfile": _PROFILE,
    "appArmorProfile": _PROFILE,
}


def spelled(struct: Object, fields: Sequence[str] | Mapping[str, Json]) -> Object:
    """`fields` lists pointers, or maps each field to its zero."""
    zeros = fields if isinstance(fields, Mapping) else dict.fromkeys(fields)
    shown = {}
    for key, zero in zeros.items():
        value = struct.get(key, zero)
        name = _IRREGULAR.get(key) or key[0].upper() + key[1:]
        shown[name] = (
            spelled(struct[key], _INNER[key]) if key in _INNER and key in struct else value
        )
    return shown


def spelled_node_term(term: Object) -> Object:
    parts = {
        key: [spelled(each, ("key", "operator", "values")) for each in requirements]
        for key, requirements in term.items()
    }
    return spelled(parts, ("matchExpressions", "matchFields"))
