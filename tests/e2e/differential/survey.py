"""Runs many cases, and keeps the score of each kind and an example of each difference."""

from collections import Counter
from dataclasses import dataclass, field

from .cases import generate, modes


@dataclass
class Score:
    cases: int = 0
    agreed: int = 0
    worded_alike: int = 0
    writes: int = 0
    refused: int = 0

    def add(self, outcome):
        self.cases += 1
        self.agreed += not outcome.difference or outcome.difference.is_wording
        self.worded_alike += not outcome.difference
        self.writes += outcome.writes
        self.refused += outcome.refused

    def percentages(self):
        return {
            "cases": self.cases,
            "refused": 100 * self.refused / max(1, self.writes),
            "agreement": 100 * self.agreed / max(1, self.cases),
            "wording": 100 * self.worded_alike / max(1, self.cases),
        }


@dataclass
class Finding:
    """The cases that differ in one way, with the first of them."""

    case: object
    outcome: object
    kinds: Counter = field(default_factory=Counter)


@dataclass
class Survey:
    scores: dict = field(default_factory=dict)
    total: Score = field(default_factory=Score)
    findings: dict = field(default_factory=dict)
    unanswered: int = 0

    def add(self, case, outcome):
        self.scores.setdefault(case.kind.label, Score()).add(outcome)
        self.total.add(outcome)
        if outcome.difference:
            finding = self.findings.setdefault(outcome.difference[:2], Finding(case, outcome))
            finding.kinds[case.kind.label] += 1

    def of_kind(self, label):
        findings = {key: found for key, found in self.findings.items() if label in found.kinds}
        return Survey({label: self.scores[label]}, self.scores[label], findings)

    def ranked(self):
        """Differences of substance before those of wording, and the most frequent first."""
        return sorted(
            self.findings.values(),
            key=lambda finding: (finding.outcome.difference.is_wording, -finding.kinds.total()),
        )


def _cases(kinds, mode, seeds):
    """Each seed for every kind in turn, so that a run that is cut short still covers them all."""
    for seed in seeds:
        for kind in kinds:
            wanted = mode if mode != "all" else modes(kind)[-1 if seed % 4 == 3 else 0]
            if wanted in modes(kind):
                yield generate(kind, wanted, seed)


def survey(arena, kinds, mode, seeds, should_stop=lambda: False):
    """In mode "all" every fourth case is a sequence, which costs as much as several creates."""
    result = Survey()
    for kind in kinds:
        arena.define(kind)
    for case in _cases(sorted(kinds, key=lambda kind: bool(kind.definition)), mode, seeds):
        if should_stop():
            break
        if outcome := arena.play(case):
            result.add(case, outcome)
        else:
            result.unanswered += 1
    return result
