"""How two answers differ: in substance (verdict, refused fields, object), or only in wording."""

import re
from typing import Any, NamedTuple

from .changes import compact, dotted

_ABSENT = ...
_POD_SPEC = re.compile(r"^(spec\.jobTemplate\.)?(spec\.)?template\.(?=spec)")
_WIDTH = 220


class Reading(NamedTuple):
    """An answer without its volatile parts."""

    verdict: str
    causes: dict
    content: Any
    wording: dict


class Difference(NamedTuple):
    aspect: str
    signature: str
    lines: list

    @property
    def is_wording(self):
        return self.aspect == "wording"


def read(answer, veil):
    code, body = answer.code, answer.body
    wording = {"warnings": sorted(veil.prose(warning) for warning in answer.warnings)}
    if not isinstance(body, dict):
        return Reading(str(code), {}, None, wording | {"message": veil.prose(str(body))})
    if body.get("kind") == "Status" and code >= 300:
        return _read_refusal(code, body, veil, wording)
    if body.get("kind") == "Table":
        columns = body.get("columnDefinitions") or []
        wording["columns"] = [{k: v for k, v in c.items() if k != "description"} for c in columns]
        rows = [row.get("cells", []) for row in body.get("rows") or []]
        names = [column.get("name") for column in columns]
        wording["cells"] = [dict(zip(names, map(veil.cell, row), strict=False)) for row in rows]
        body = {"kind": "Table", "rows": len(rows)}
    elif str(body.get("kind")).endswith("List") and "items" in body:
        body = body | {"metadata": None}  # Its version is the whole server's.
    return Reading(str(code), {}, veil.value(body), wording)


def _read_refusal(code, status, veil, wording):
    details = dict(status.get("details") or {})
    causes = {}
    listed = details.pop("causes", None) or []
    for cause in listed:
        text = veil.prose(f"{cause.get('reason')}: {cause.get('message')}")
        causes.setdefault(veil.prose(cause.get("field", "")), set()).add(text)
    causes = {field: sorted(causes[field]) for field in sorted(causes)}
    message = veil.prose(status.get("message", ""))
    if sum(map(len, causes.values())) > 1:  # The rest repeats the causes, in no fixed order.
        message = re.split(r"(?<=is invalid): |(?<=conflicts): ", message)[0]
    details = {k: veil.prose(v) if isinstance(v, str) else v for k, v in details.items()}
    wording |= {"causes": causes, "message": message, "details": details}
    return Reading(f"{code} {status.get('reason', '')}".strip(), causes, None, wording)


def difference(real, ours):
    """The weightiest way in which two readings differ, or None."""
    if real.verdict != ours.verdict:
        refusal = real if real.content is None else ours
        if ours.verdict.startswith("5"):
            refusal = ours
        signature = f"real {real.verdict}, ours {ours.verdict}: {_gist(refusal)}"
        return Difference("verdict", signature, _told("real", real) + _told("ours", ours))
    if real.causes.keys() != ours.causes.keys():
        return _field_difference(real.causes, ours.causes)
    if leaves := list(_leaves(real.content, ours.content)):
        leaves.sort(key=lambda leaf: "managedFields" in leaf[0])
        path = leaves[0][0]
        if "fieldsV1" in path:
            path = ("managedFields", *[key for key in path if str(key).startswith("f:")][-2:])
        return Difference("object", _general(dotted(path)), _shown(leaves))
    if leaves := list(_leaves(real.wording, ours.wording)):
        path, left, right = leaves[0]
        sample = "" if path[0] == "cells" else _blurred(right if left is _ABSENT else left)
        where = _general(".".join(_general(key) for key in path if isinstance(key, str)))
        hides_echo = path[0] == "causes"
        leaves = [leaf for leaf in leaves if not (hides_echo and leaf[0] == ("message",))]
        return Difference("wording", f"{where} {sample}".strip(), _shown(leaves))
    return None


def _field_difference(real, ours):
    missing = [("real only", field, real[field]) for field in real if field not in ours]
    extra = [("ours only", field, ours[field]) for field in ours if field not in real]
    side, field, _ = (missing + extra)[0]
    lines = [cut(f"{side} {f}: {' | '.join(texts)}") for side, f, texts in missing[:3] + extra[:3]]
    return Difference("fields", f"{side} {_general(field)}", lines)


def _general(path):
    return _POD_SPEC.sub("", re.sub(r"\[[^\]]*\]", "[]", path))


def _blurred(text):
    text = text if isinstance(text, str) else compact(text)
    text = re.sub(r'^299 - "|"$|^.* cannot be handled as a \w+: ', "", text)
    return re.sub(r'\\?"[^"]*"|\{.*\}|-?\d+', "_", text)[:70]


def _gist(reading):
    if any(reading.causes):
        return _general(next(iter(reading.causes)))
    return _blurred(reading.wording.get("message", ""))


def _told(side, reading):
    if not any(reading.causes):
        return [cut(f"{side} {reading.verdict} {reading.wording.get('message', '')}", 2 * _WIDTH)]
    causes = list(reading.causes.items())[:3]
    return [cut(f"{side} {field}: {' | '.join(texts)}") for field, texts in causes]


def _leaves(real, ours, path=()):
    """The smallest parts that differ."""
    if isinstance(real, dict) and isinstance(ours, dict):
        for key in real | ours:
            yield from _leaves(real.get(key, _ABSENT), ours.get(key, _ABSENT), (*path, key))
    elif isinstance(real, list) and isinstance(ours, list):
        if len(real) != len(ours):
            real, ours = [x for x in real if x not in ours], [x for x in ours if x not in real]
            if not real and not ours:
                yield path, "the same items", "repeated differently"
        for index in range(max(len(real), len(ours))):
            pair = (side[index] if index < len(side) else _ABSENT for side in (real, ours))
            yield from _leaves(*pair, (*path, index))
    elif real != ours or isinstance(real, bool) != isinstance(ours, bool):
        yield path, real, ours


def _shown(leaves):
    lines = []
    for path, *sides in leaves[:3]:
        real, ours = ("(absent)" if side is _ABSENT else _plain(side) for side in sides)
        common = next((i for i, (a, b) in enumerate(zip(real, ours, strict=False)) if a != b), None)
        common = min(len(real), len(ours)) if common is None else common
        if common > _WIDTH // 2:
            real, ours = ("…" + side[common - 50 :] for side in (real, ours))
        if len(real) + len(ours) < 80:
            lines.append(f"{cut(dotted(path))}: real {real}, ours {ours}")
        else:
            lines += [f"{cut(dotted(path))}:", f"  real {cut(real)}", f"  ours {cut(ours)}"]
    return lines + ([f"and {len(leaves) - 3} more"] if len(leaves) > 3 else [])


def _plain(value):
    return value if isinstance(value, str) and len(value) > 30 else compact(value)


def cut(text, width=_WIDTH):
    text = re.sub(r"(.)\1{20,}", lambda run: f"{run[1]}*{len(run[0])}", text).replace("\n", "\\n")
    return text if len(text) <= width else f"{text[: width - 70]}…{text[-69:]}"
