"""The lenient JSON Patch of policies, and the strict one that reports their result."""

from collections.abc import Iterator, Sequence

from ..json_types import Json, Object
from ..nesting import MAX_DEPTH, nests_deeper
from ..objects.paths import same, without
from ..objects.wording import quote, show
from .outcomes import RuleError
from .paths import index_of, unescaped
from .values import type_name

OPERATIONS = ("add", "replace", "remove")


def patched(obj: Object, patches: Sequence[Json]) -> Object:
    for patch in patches:
        operation, path = _operation_and_path(patch)
        tokens = [unescaped(token) for token in path.split("/")[1:]]
        try:
            if nests_deeper(patch.get("value"), MAX_DEPTH - len(tokens)) or tokens[MAX_DEPTH:]:
                raise RuleError(f"the result would nest more than {MAX_DEPTH} levels deep")
            if operation == "remove":
                obj = _removed(obj, tokens)
            else:
                obj = _set(obj, tokens, patch.get("value"), inserts=operation == "add")
        except RuleError as error:
            raise RuleError(f"cannot {operation} {quote(path)}: {error}") from None
    return obj


def _operation_and_path(patch: Json) -> tuple[str, str]:
    if type(patch) is not dict:
        raise RuleError(f"a patch is a map with op and path, not {type_name(patch)}")
    operation, path = patch.get("op"), patch.get("path")
    if operation not in OPERATIONS:
        raise RuleError(f"a patch's op is add, replace or remove, not {show(operation)}")
    if type(path) is not str or not path.startswith("/"):
        raise RuleError(f"a patch's path starts with /, unlike {show(path)}")
    return operation, path


def _set(parent: Json, tokens: Sequence[str], value: Json, inserts: bool) -> Json:
    if not tokens:
        return value
    token, rest, index = tokens[0], tokens[1:], index_of(tokens[0])
    if parent is None:
        if index is not None:
            raise RuleError(f"there is no list for the index {token}")
        parent = [] if token == "-" else {}
    if type(parent) is dict:
        return {**parent, token: _set(parent.get(token), rest, value, inserts)}
    if type(parent) is not list:
        raise RuleError(f"{quote(token)} would be inside {type_name(parent)}")
    if token == "-":
        return [*parent, _set(None, rest, value, inserts)]
    is_new = inserts and not rest
    if index is None or index >= len(parent) + is_new:
        raise RuleError(f"a list of {len(parent)} has no index {quote(token)}")
    if is_new:
        return [*parent[:index], value, *parent[index:]]
    return [*parent[:index], _set(parent[index], rest, value, inserts), *parent[index + 1 :]]


def _removed(parent: Json, tokens: Sequence[str]) -> Json:
    token, rest, index = tokens[0], tokens[1:], index_of(tokens[0])
    if type(parent) is dict and token in parent:
        return {**parent, token: _removed(parent[token], rest)} if rest else without(parent, token)
    if type(parent) is list and index is not None and index < len(parent):
        kept = [_removed(parent[index], rest)] if rest else []
        return [*parent[:index], *kept, *parent[index + 1 :]]
    return parent


def difference(before: Json, after: Json, path: str = "") -> Iterator[Object]:
    """RFC 6902 operations that turn `before` into `after`."""
    if before is after:
        return
    if type(before) is type(after) is dict:
        for key in sorted(before.keys() | after.keys()):
            at = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
            if key not in after:
                yield {"op": "remove", "path": at}
            elif key not in before:
                yield {"op": "add", "path": at, "value": after[key]}
            else:
                yield from difference(before[key], after[key], at)
    elif type(before) is type(after) is list and len(before) == len(after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from difference(old, new, f"{path}/{index}")
    elif not same(before, after):
        yield {"op": "replace", "path": path, "value": after}
