"""Within one stage, what policies read goes before the objects for which they read it."""

from collections.abc import Iterator, Sequence

from ..json_types import Json, Object
from ..nesting import levels
from ..objects.paths import dig
from ..policy.kinds import is_policy

_LONGEST_CHAIN = 10


def _references(objects: Sequence[Object]) -> Iterator[Object]:
    """No policy has been judged yet, so this relies on none of their structure."""
    for policy in filter(is_policy, objects):
        for level in levels(policy.get("spec")):
            yield from (each for each in level if dig(each, "from") in ("k8s", "owner"))


def _named(kind: Json, name: Json) -> tuple[str, str]:
    """A name that is not known before the review counts as none, which stands for any."""
    return str(kind), name if isinstance(name, str) and "{{" not in name else ""


def _identity(obj: Object) -> tuple[str, str]:
    return _named(obj["kind"], dig(obj, "metadata", "name"))


def _owners_above(obj: Object, by_identity: dict[tuple[str, str], Object]) -> int:
    for count in range(_LONGEST_CHAIN):
        owners = dig(obj, "metadata", "ownerReferences")
        first = owners[0] if isinstance(owners, list) and owners else None
        owner = first and by_identity.get(_named(dig(first, "kind"), dig(first, "name")))
        if not owner:
            return count
        obj = owner
    return _LONGEST_CHAIN


def turns_of(objects: Sequence[Object]) -> list[tuple[int, bool]]:
    """For each object, a value to sort it by. All are equal unless a policy reads objects."""
    references = list(_references(objects))
    read = {_named(dig(each, "k8s", "kind"), dig(each, "k8s", "name")) for each in references}
    reads_owners = any(each["from"] == "owner" for each in references)
    by_identity = {_identity(obj): obj for obj in objects} if reads_owners else {}
    return [
        (_owners_above(obj, by_identity), read.isdisjoint((_identity(obj), (obj["kind"], ""))))
        for obj in objects
    ]
