"""What makes a cluster outlive its process."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from attrs import frozen


class Key(NamedTuple):
    """Names an object, whatever its version. The core group and no namespace are `""`.

    A key with no `plural` names a note that the cluster keeps for itself, which is any JSON.
    """

    group: str
    plural: str
    namespace: str
    name: str


@frozen
class Change:
    """`body` is the whole object as JSON, with `revision` as its resourceVersion; None removes it.

    Revisions never fall from one change to the next, but may skip or repeat.
    """

    key: Key
    revision: int
    body: bytes | None


@frozen
class Snapshot:
    """The latest body of each key, and the highest revision ever recorded: 0 if there is none."""

    entries: Mapping[Key, bytes]
    revision: int


class Journal(Protocol):
    """Makes changes durable. Calls come one at a time, from any thread.

    Other writes wait for each call, so a journal must not write to its own cluster.
    """

    def load(self) -> Snapshot:
        """Everything recorded so far. Called once, first. A body may come back as equal JSON."""

    def record(self, change: Change, /) -> str | None:
        """Return only once `change` would survive a crash; on failure, record nothing and raise.

        Text that is returned reaches the writer as a warning. A missing key may be removed.
        """


class File(Protocol):
    """An entry that a person may have written."""

    @property
    def is_foreign(self) -> bool:
        """Whether its text is not the journal's own."""

    @property
    def has_uid(self) -> bool:
        """Whether the text has a UID, as all that a server wrote does. Known once it is read."""

    def read(self) -> bytes:
        """The body, whose `kind` may be missing. A `ValueError` says where the fault is."""

    def place(self, path: Sequence[str]) -> str:
        """The file and line of a field, or of the nearest one above it."""


class Files(Mapping[Key, bytes]):
    """The entries of a journal that people edit, each read when it is asked for."""

    def __init__(self, files: Mapping[Key, File], problems: Sequence[str]) -> None:
        self.files, self.problems = files, problems

    def __getitem__(self, key: Key) -> bytes:
        return self.files[key].read()

    def __iter__(self) -> Iterator[Key]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)
