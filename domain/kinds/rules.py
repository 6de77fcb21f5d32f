"""What a kind tells the write pipeline. The pipeline knows no kind by name.

Every function here gets objects as `schema.typed` leaves them: well typed, defaulted, with every
non-pointer struct present, and with zeros absent where Go omits them (an empty list that Go does
not omit is None). None may change its arguments.

The pipeline itself checks `metadata`, keeps the fields that the server owns, counts generations,
and keeps `status` apart when the resource has that subresource.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from attrs import field, frozen

from ..json_types import Json, Object
from ..objects.field_errors import Errors
from ..objects.names import NameRule, dns_subdomain
from ..objects.paths import carry, dig
from ..objects.user import User
from ..schema.typed import Default
from .tables import DEFAULT_TABLE, Table

Path: TypeAlias = tuple[str, ...]
Warnings: TypeAlias = Callable[[Object, Object | None], Iterable[str]]
"""From the new object and the old one, which is None on create."""


@frozen
class Occasion:
    """When a write happens, and for whom."""

    now: str
    user: User


def _as_given(new: Object, *_: object) -> Object:
    return new


def _nothing(*_: object) -> tuple[()]:
    return ()


@frozen(kw_only=True)
class Facet:
    """A subresource, such as `status`, through which part of the object itself is updated."""

    # The top-level fields that it takes from the request, besides metadata.
    writes: tuple[str, ...] = ("status",)
    # (new, old, occasion): runs once the other top-level fields have been put back.
    prepare: Callable[[Object, Object, Occasion], Object] = _as_given
    validate: Callable[[Object, Object], Errors] = _nothing
    warnings: Warnings = _nothing
    # What a manager can never come to own through it.
    unowned: tuple[Path, ...] = (("spec",),)
    # Whether the kind's `strict_finalizers` holds here.
    strict_finalizers: bool = True


@frozen(kw_only=True)
class Scaling:
    """Where the `scale` subresource finds its numbers."""

    selector: Callable[[Object], str]
    wanted: Path = ("spec", "replicas")
    observed: Path = ("status", "replicas")
    # For custom resources: nothing at `wanted` is not zero, and the object's rules judge it.
    may_lack_replicas: bool = False


@frozen(kw_only=True)
class Conversion:
    """For a kind that is stored as another: both functions set `apiVersion`."""

    stored_as: str  # an apiVersion that serves the same plural
    to_stored: Callable[[Object], Object]
    from_stored: Callable[[Object], Object]


@frozen(kw_only=True)
class Rules:
    # By type name, for each type that can occur in the kind. Inner structs are defaulted first.
    defaults: Mapping[str, Default] = field(factory=dict)
    name: NameRule = dns_subdomain
    # Whether an update is held to `name` as well, which matters for `generateName`.
    name_on_update: bool = True
    # Whether a finalizer must be a standard one or have a domain.
    strict_finalizers: bool = True

    # Runs with name and uid set, and with `status` emptied unless `status_on_create`.
    prepare_create: Callable[[Object, Occasion], Object] = _as_given
    status_on_create: bool = False
    # Runs on a new object once it is admitted: the defaults that only reading it back gives it.
    read_back: Callable[[Object], Object] = _as_given
    # What a manager can never come to own, besides a `status` that is kept apart.
    unowned: tuple[Path, ...] = ()
    # Whether `status` can be changed, and so owned, without going through its subresource.
    status_on_update: bool = False
    # (new, old, occasion): runs with the old `status` put back.
    prepare_update: Callable[[Object, Object, Occasion], Object] = _as_given
    # The part of an object whose change raises `metadata.generation`; None if it has none.
    generation: Callable[[Object], Json] | None = None

    validate: Callable[[Object], Errors] = _nothing
    # Whether the errors of `validate` hide those in a new object's metadata.
    metadata_last: bool = False
    # (new, old). It replaces `validate` on update, so it calls that itself if it should.
    validate_update: Callable[[Object, Object], Errors] | None = None
    # Below these, which pass through lists, what `schema.erased` names stays until validation ends.
    as_sent: tuple[Path, ...] = ()
    warnings: Warnings = _nothing
    # Of a new object before it is prepared. These are sent even if it is then refused.
    early_warnings: Callable[[Object], Iterable[str]] = _nothing

    # By subresource. `status`, where it is served, is a plain `Facet()` unless named here.
    facets: Mapping[str, Facet] = field(factory=dict)
    scaling: Scaling | None = None
    conversion: Conversion | None = None

    created_by_update: bool = False
    update_needs_version: bool = False

    # Whether a delete answers with the object rather than with a `Status`.
    returns_deleted: bool = False
    # (object, seconds asked for) to the seconds granted, for a kind that is deleted gracefully.
    grace: Callable[[Object, int | None], int] | None = None
    # The warning of a kind whose dependents are orphaned by a delete that names no policy.
    orphans_by_default: str | None = None
    # Whether a delete's propagation policy counts at all.
    propagates: bool = True
    # The policy that `orphanDependents: false` stands for.
    unorphaned_policy: str = "Background"
    # Whether something besides `metadata.finalizers` keeps a deleted object in the store.
    held: Callable[[Object], bool] | None = None
    # (object, occasion): what a first delete changes, for a kind that always lingers.
    terminate: Callable[[Object, Occasion], Object] | None = None

    # Field selector labels besides `metadata.name` and `metadata.namespace`.
    selectable: Mapping[str, Callable[[Object], str]] = field(factory=dict)
    # How a kind that has such labels refuses any other.
    unselectable: str = "field label not supported: {}"
    table: Table = DEFAULT_TABLE
    # A warning for every request to this version of the resource.
    deprecation: str = ""


def spec(obj: Object) -> Json:
    """The usual `generation`."""
    return obj.get("spec")


def with_old_metadata(new: Object, old: Object, *_: object) -> Object:
    """The `prepare` of a facet through which metadata cannot be changed."""
    keys = (
        "labels",
        "annotations",
        "finalizers",
        "ownerReferences",
        "deletionTimestamp",
        "selfLink",
    )
    return carry(new, old, *(("metadata", key) for key in keys))


def text_at(*path: str) -> Callable[[Object], str]:
    """A `selectable` for a string field."""
    return lambda obj: dig(obj, *path) or ""
