"""The log of reviews, which is the same wherever policies run in a cluster."""

from logging import DEBUG, INFO

import orjson

from ...log import logger
from .reports import Report

_SLOW_SECONDS = 0.05


def log_report(report: Report) -> None:
    for outcome in report.outcomes:
        if outcome.error_type:
            logger().error("%s: %s", _subject(report), _json(outcome.message))
        elif outcome.refused:
            logger().info("%s: refused by %s", _subject(report), outcome.policy)
    if logger().isEnabledFor(INFO):
        for key, rules in report.applied().items():
            logger().info("%s: %s=%s", _subject(report), key, _json(rules))
    _log_duration(report)


def _log_duration(report: Report) -> None:
    level = INFO if report.seconds > _SLOW_SECONDS else DEBUG
    if logger().isEnabledFor(level):
        steps = [f"{step.what}: {step.seconds * 1000:.1f} ms" for step in report.steps]
        verdict = "allowed" if report.allowed else "refused"
        took = f"{verdict} in {report.seconds * 1000:.1f} ms"
        logger().log(level, "%s: %s, steps=%s", _subject(report), took, _json(steps))


def _subject(report: Report) -> str:
    name = f"{report.namespace}/{report.name}".lstrip("/")
    return f"{report.phase} {_json(f'{report.operation} {report.resource_type} {name}')}"


def _json(value: object) -> str:
    """Quoted, so that no text from a request can end its line."""
    return orjson.dumps(value).decode()
