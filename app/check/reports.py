"""Verdicts for people and for programs."""

from collections.abc import Callable, Iterator, Sequence

import orjson

from ...domain.check.findings import of_refusal, of_warning
from ...domain.codec.yaml import write_yaml
from ...domain.json_types import Object
from .judge import Verdict


def _lines(verdict: Verdict) -> Iterator[str]:
    manifest = verdict.manifest
    name = "/".join(filter(None, (verdict.namespace, verdict.name)))
    subject = f"{manifest.object['kind']} {name}".strip()
    errors = of_refusal(manifest, verdict.refusal) if verdict.refusal else []
    findings = [("error", each) for each in errors]
    findings += [("warning", of_warning(manifest, each)) for each in verdict.warnings]
    for level, (line, text) in sorted(findings, key=lambda pair: pair[1].line):
        yield f"{manifest.source}:{line}: {level}: {subject}: {text}\n"


def _text(verdicts: Sequence[Verdict]) -> bytes:
    refused = sum(verdict.refusal is not None for verdict in verdicts)
    warnings = sum(len(verdict.warnings) for verdict in verdicts)
    summary = f"{len(verdicts) - refused} accepted, {refused} refused"
    summary += f", {warnings} warning{'s' * (warnings != 1)}\n" if warnings else "\n"
    lines = [line for verdict in verdicts for line in _lines(verdict)]
    return "".join([*lines, summary] if verdicts else []).encode(errors="backslashreplace")


def _entry(verdict: Verdict) -> Object:
    manifest = verdict.manifest
    return {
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


def _json(verdicts: Sequence[Verdict]) -> bytes:
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(list(map(_entry, verdicts)), option=layout)


FORMATS: dict[str, Callable[[Sequence[Verdict]], bytes]] = {
    "text": _text,
    "json": _json,
    "yaml": lambda verdicts: write_yaml(list(map(_entry, verdicts))),
}
