"""The options of a write: what its query, or the body of a delete, asks for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ..json_types import Object
from ..objects import status
from ..objects.field_errors import FieldError, forbidden, invalid, not_supported, required, too_long
from ..objects.status import Status, Subject
from ..objects.wording import quote
from .target import Query, first, flag

IGNORE, WARN, STRICT = "Ignore", "Warn", "Strict"
_LONGEST_MANAGER = 128
_POLICIES = ("Foreground", "Background", "Orphan")


class WriteOptions(NamedTuple):
    manager: str
    dry_run: bool = False
    validation: str = WARN
    force: bool = False
    given: Object = {}  # noqa: RUF012 - as admission is shown them; never changed


class DeleteOptions(NamedTuple):
    dry_run: bool
    grace: int | None
    policy: str | None
    preconditions: Object
    given: Object


def invalid_options(kind: str, errors: list[FieldError]) -> Failure[Status]:
    return Failure(status.invalid(Subject("meta.k8s.io", kind), "", errors))


def integer(query: Query, key: str) -> Result[int | None, Status]:
    if key not in query:
        return Success(None)
    text = first(query, key)
    if re.fullmatch(r"[+-]?[0-9]{1,19}", text) and -(2**63) <= int(text) < 2**63:
        return Success(int(text))
    return Failure(status.bad_request(f"strconv.ParseInt: parsing {quote(text)}: invalid syntax"))


def _dry_run_errors(values: list[str]) -> list[FieldError]:
    return [] if set(values) <= {"All"} else [not_supported("dryRun", values, ["All"])]


def _write_errors(query: Query, kind: str, applying: bool) -> Iterator[FieldError]:
    manager = first(query, "fieldManager")
    if applying and not manager:
        yield required("fieldManager", "is required for apply patch")
    if kind == "PatchOptions" and not applying and "force" in query:
        yield forbidden("force", "may not be specified for non-apply patch")
    if len(manager.encode()) > _LONGEST_MANAGER:
        yield too_long("fieldManager", _LONGEST_MANAGER)
    for place, character in enumerate("" if manager.isprintable() else manager):
        if not character.isprintable():
            detail = f"invalid character U+{ord(character):04X} (at position {place})"
            yield invalid("fieldManager", manager, detail)
    yield from _dry_run_errors(query.get("dryRun", []))
    if (validation := first(query, "fieldValidation")) not in ("", IGNORE, STRICT, WARN):
        yield not_supported("fieldValidation", validation, ("", IGNORE, STRICT, WARN))


def _manager_of(user_agent: str) -> str:
    product = user_agent.partition("/")[0]
    if not product.isprintable():
        product = "".join(filter(str.isprintable, product))
    return product.encode()[:_LONGEST_MANAGER].decode(errors="ignore") or "unknown"


def write_options(
    query: Query, kind: str, user_agent: str, *, applying: bool = False
) -> Result[WriteOptions, Status]:
    """`kind` is `CreateOptions`, `UpdateOptions` or `PatchOptions`."""
    if not query and not applying:
        return Success(WriteOptions(_manager_of(user_agent)))
    if errors := list(_write_errors(query, kind, applying)):
        return invalid_options(kind, errors)
    given: Object = {
        key: query[key][0] for key in ("fieldManager", "fieldValidation") if key in query
    }
    if "dryRun" in query:
        given["dryRun"] = query["dryRun"]
    manager = given.get("fieldManager") or _manager_of(user_agent)
    validation = given.get("fieldValidation") or WARN
    return Success(
        WriteOptions(manager, "dryRun" in query, validation, flag(query, "force"), given)
    )


def delete_options_in_query(query: Query) -> Result[Object, Status]:
    grace = integer(query, "gracePeriodSeconds")
    if isinstance(grace, Failure):
        return grace
    preconditions = {key: first(query, key) for key in ("uid", "resourceVersion") if key in query}
    given = {
        "gracePeriodSeconds": grace.unwrap(),
        "dryRun": query.get("dryRun"),
        "propagationPolicy": query.get("propagationPolicy", [None])[0],
        "orphanDependents": flag(query, "orphanDependents")
        if "orphanDependents" in query
        else None,
        "preconditions": preconditions or None,
    }
    return Success({key: value for key, value in given.items() if value is not None})


def delete_options(given: Object) -> Result[DeleteOptions, Status]:
    """From a well-typed `DeleteOptions` object."""
    policy, orphan = given.get("propagationPolicy"), given.get("orphanDependents")
    errors = _dry_run_errors(given.get("dryRun", []))
    if policy is not None and orphan is not None:
        detail = "orphanDependents and deletionPropagation cannot be both set"
        errors.append(invalid("propagationPolicy", policy, detail))
    if policy is not None and policy not in _POLICIES:
        errors.append(not_supported("propagationPolicy", policy, (*_POLICIES, "nil")))
    if errors:
        return invalid_options("DeleteOptions", errors)
    if orphan is not None:
        policy = "Orphan" if orphan else "Background"
    grace, preconditions = given.get("gracePeriodSeconds"), given.get("preconditions", {})
    return Success(DeleteOptions("dryRun" in given, grace, policy, preconditions, given))
