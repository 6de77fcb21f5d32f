"""Which journal a path stands for."""

from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ...adapters.file.sqlite import SqliteJournal
    from ...adapters.file.tree.journal import YamlTree

OwnJournal: TypeAlias = "SqliteJournal | YamlTree"

FORMATS = ("sqlite", "yaml")
_SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")


def format_of(path: PathLike[str] | str) -> str:
    place = Path(path)
    if place.suffix.lower() in _SQLITE_SUFFIXES and not (place / ".kubeling").is_dir():
        return "sqlite"
    if place.is_dir() or not place.suffix:
        return "yaml"
    raise ValueError(
        f"cannot tell the format of {place}: name a folder or a .db, .sqlite or .sqlite3 file, "
        'or pass format="sqlite" or format="yaml" to Cluster'
    )


def open_journal(path: PathLike[str] | str, format_: str | None) -> OwnJournal:
    if fspath(path) in ("", ":memory:"):
        raise ValueError(f"{fspath(path)!r} is no path; leave it out for a cluster in memory")
    if format_ not in (None, *FORMATS):
        raise ValueError(f'the format is "sqlite" or "yaml", not {format_!r}')
    place = Path(path).expanduser()
    if (format_ or format_of(place)) == "sqlite":
        from ...adapters.file.sqlite import SqliteJournal

        return SqliteJournal(place)
    from ...adapters.file.tree.journal import YamlTree

    return YamlTree(place)
