"""Verdicts for people and for programs."""

from collections.abc import Callable, Iterator, Sequence

import orjson

from ...domain.check.findings import of_refusal, of_warning
from ...domain.codec.yaml import write_yaml
from ...domain.json_types import Object
from .judge import Verdict


def _lines(verdict: Verdict, diffs: bool) -> Iterator[str]:
    manifest = verdict.manifest
    name = "/".join(filter(None, (verdict.namespace, verdict.name)))
    subject = f"{manifest.object['kind']} {name}".strip()
    for change in verdict.changes if diffs else ():
        yield f"{manifest.source}:{manifest.line}: note: {subject}: changed by {change.by}\n"
        yield change.diff()
    errors = of_refusal(manifest, verdict.refusal) if verdict.refusal else []
    findings = [("error", each) for each in errors]
    findings += [("warning", of_warning(manifest, each)) for each in verdict.warnings]
    for level, (line, text) in sorted(findings, key=lambda pair: pair[1].line):
        yield f"{manifest.source}:{line}: {level}: {subject}: {text}\n"


def _text(verdicts: Sequence[Verdict], diffs: bool) -> bytes:
    refused = sum(verdict.refusal is not None for verdict in verdicts)
    warnings = sum(len(verdict.warnings) for verdict in verdicts)
    summary = f"{len(verdicts) - refused} accepted, {refused} refused"
    summary += f", {warnings} warning{'s' * (warnings != 1)}\n" if warnings else "\n"
    lines = [line for verdict in verdicts for line in _lines(verdict, diffs)]
    return "".join([*lines, summary] if verdicts else []).encode(errors="backslashreplace")


def _entry(verdict: Verdict, diffs: bool) -> Object:
    manifest = verdict.manifest
    entry = {
        "file": manifest.source.encode(errors="backslashreplace").decode(),
        "line": manifest.line,
        "apiVersion": manifest.object["apiVersion"],
        "kind": manifest.object["kind"],
        "namespace": verdict.namespace,
        "name": verdict.name,
        "accepted": verdict.refusal is None,
        "message": verdict.refusal.get("message", "") if verdict.refusal else "",
        "warnings": verdict.warnings,
        "object": verdict.stored,
    }
    return entry | {"changes": [each.as_object() for each in verdict.changes]} if diffs else entry


def _json(verdicts: Sequence[Verdict], diffs: bool) -> bytes:
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps([_entry(each, diffs) for each in verdicts], option=layout)


# Each takes the verdicts, and whether to show what policies changed.
FORMATS: dict[str, Callable[[Sequence[Verdict], bool], bytes]] = {
    "text": _text,
    "json": _json,
    "yaml": lambda verdicts, diffs: write_yaml([_entry(each, diffs) for each in verdicts]),
}
