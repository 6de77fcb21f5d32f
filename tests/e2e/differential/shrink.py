"""Cuts a case down to the fewest operations and changes that still show its difference."""

from .changes import DROP, Change, changed, paths

_ATTEMPTS = 40


def shrink(arena, case, outcome, should_stop):
    case = case._replace(operations=case.operations[: outcome.reach])
    wanted, attempts, position = outcome.difference[:2], 0, 0
    while attempts < _ATTEMPTS and not should_stop():
        candidates = list(_smaller(case))
        if position >= len(candidates):
            break
        attempts += 1
        tried = arena.play(candidates[position])
        if tried and tried.difference and tried.difference[:2] == wanted:
            case, outcome = candidates[position], tried
            position = max(0, position - 1)
        else:
            position += 1
    return case, outcome


def _without(items, index):
    return items[:index] + items[index + 1 :]


def _replacing(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


def _smaller(case):
    operations = case.operations
    for index in reversed(range(1, len(operations))):
        yield case._replace(operations=_without(operations, index))
    for simplify in (_fewer_changes, _smaller_values):
        for index, operation in enumerate(operations):
            for changes in simplify(operation.changes):
                simpler = operation._replace(changes=changes)
                if changes or case.kind.stores == "anything" or case.mode == "create":
                    yield case._replace(operations=_replacing(operations, index, simpler))


def _fewer_changes(changes):
    return (_without(changes, index) for index in range(len(changes)))


def _smaller_values(changes):
    for index, (path, value) in enumerate(changes):
        for inner in sorted(paths(value), key=len):
            smaller = Change(path, changed(value, [Change(inner, DROP)]))
            yield _replacing(changes, index, smaller)
