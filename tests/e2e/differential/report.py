"""Findings and scores as text."""

from .compare import cut
from .scenarios import scenario
from .shrink import shrink


def findings(arena, survey, limit, as_scenarios=False, should_stop=lambda: False):
    """Yield the lines for the first `limit` findings, each shrunk."""
    ranked = survey.ranked()
    for finding in ranked[:limit]:
        case, outcome = shrink(arena, finding.case, finding.outcome, should_stop)
        aspect, signature, lines = outcome.difference
        kinds = ",".join(label for label, _ in finding.kinds.most_common(4))
        yield f"{finding.kinds.total()}x {aspect}: {cut(signature)} ({kinds})"
        yield f"  {case.kind.label} base={case.variant} {case.mode} seed={case.seed}"
        for operation in case.operations:
            changes = "; ".join(cut(str(change), 400) for change in operation.changes)
            yield f"  > {operation} {changes}".rstrip()
        yield from (f"  {line}" for line in lines)
        if as_scenarios:
            yield scenario(case, outcome.steps)
    if rest := ranked[limit:]:
        wording = sum(finding.outcome.difference.is_wording for finding in rest)
        yield f"not shown: {len(rest) - wording} of substance, {wording} of wording"


def table(survey, everything=False):
    """Yield a row for each kind that differs, or for `everything`, and the total."""
    yield f"{'kind':34}cases refused agreement wording"
    scores = survey.scores.items()
    shown = {k: s for k, s in scores if everything or s.worded_alike < s.cases}
    for label, score in (shown | {f"all {len(scores)} kinds": survey.total}).items():
        row = "{cases:5} {refused:6.0f}% {agreement:8.1f}% {wording:6.1f}%"
        yield f"{label:34}" + row.format(**score.percentages())
    if survey.unanswered:
        yield f"left out: {survey.unanswered} in which the reference dropped the connection"
