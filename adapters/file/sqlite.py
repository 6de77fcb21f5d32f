"""A journal in one SQLite file. docs/storage.md states the format."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from zlib import crc32

from ...ports.journal import Change, Key, Snapshot
from .disk import FILE_MODE, make_folders, open_plain, sync_folder
from .formats import VERSION, check_version, damaged, foreign
from .lock import Lock

_MAGIC, _APPLICATION = b"SQLite format 3\0", b"KBLG"
_HEADER_SIZE, _VERSION_AT, _APPLICATION_AT = 100, slice(60, 64), slice(68, 72)
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {int.from_bytes(_APPLICATION)};
PRAGMA user_version = {VERSION};
CREATE TABLE entries (
  api_group TEXT NOT NULL, plural TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
  revision INTEGER NOT NULL, checksum INTEGER NOT NULL, body TEXT NOT NULL,
  PRIMARY KEY (api_group, plural, namespace, name)
);
CREATE TABLE last_removal (revision INTEGER NOT NULL);
INSERT INTO last_removal VALUES (0);
COMMIT;
"""
_PUT = """
INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (api_group, plural, namespace, name)
DO UPDATE SET revision = excluded.revision, checksum = excluded.checksum, body = excluded.body
"""
_REMOVE = "DELETE FROM entries WHERE (api_group, plural, namespace, name) = (?, ?, ?, ?)"
_ALL = """
SELECT api_group, plural, namespace, name, revision, checksum, CAST(body AS BLOB) FROM entries
"""


def _checksum(key: Iterable[str], revision: int, body: bytes) -> int:
    return crc32(body, crc32("".join(f"{each}/" for each in (*key, revision)).encode()))


class SqliteJournal:
    def __init__(self, path: Path) -> None:
        self._path = path = Path(os.path.realpath(path))
        if path.exists() and not path.is_file():
            raise foreign(path, "it is a folder" if path.is_dir() else "it is not a plain file")
        make_folders(path.parent)
        self._log = path.with_name(f"{path.name}-wal")
        self._database: sqlite3.Connection | None = None
        self.lock = Lock(path, path.with_name(f"{path.name}-lock"))
        try:
            self.lock.sign()
            self._check_header()
            self.lock.pin()
            with self._explained():
                self._connect()
        except BaseException:
            self.close()
            raise

    def _check_header(self) -> None:
        """SQLite may write to a file that it opens, so it gets only those that are ours."""
        path, log = self._path, self._log
        if path.exists() and not path.stat().st_size and log.exists() and log.stat().st_size:
            raise damaged(path, f"it is empty, but {log.name} holds writes")
        if not path.exists() or not path.stat().st_size:
            self.lock.require()
            os.close(open_plain(path, os.O_WRONLY | os.O_CREAT))
            path.chmod(FILE_MODE)
            sync_folder(path.parent)
            return
        with path.open("rb") as file:
            header = file.read(_HEADER_SIZE)
        if not header.startswith(_MAGIC):
            raise foreign(path, "it is not a SQLite database, or its header is damaged")
        if len(header) < _HEADER_SIZE:
            raise damaged(path, "it has been cut short")
        if header[_APPLICATION_AT] != _APPLICATION:
            raise foreign(path, "it is the SQLite database of another program")
        check_version(path, int.from_bytes(header[_VERSION_AT]))

    def _connect(self) -> None:
        address = self._path.as_uri()
        if not self.lock.is_held:  # the folder is read-only
            address += "?mode=ro" if self._log.exists() else "?immutable=1"
        database = self._database = sqlite3.connect(
            address, uri=True, isolation_level=None, check_same_thread=False
        )
        database.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        if version := database.execute("PRAGMA user_version").fetchone()[0]:
            check_version(self._path, version)
        else:  # before the log is turned on, so that the header says whose file this is
            database.executescript(_SCHEMA)
        if self.lock.is_held:
            database.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGE):
                raise damaged(self._path, error) from error
            raise OSError(f"{self._path}: {error}") from error

    def load(self) -> Snapshot:
        assert self._database
        entries: dict[Key, bytes] = {}
        with self._explained():
            (verdict,) = self._database.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise damaged(self._path, " ".join(verdict.split()))
            (newest,) = self._database.execute("SELECT max(revision) FROM last_removal").fetchone()
            if not isinstance(newest, int):
                raise damaged(self._path, "the table last_removal holds no revision")
            for *names, revision, checksum, body in self._database.execute(_ALL):
                if not isinstance(revision, int) or _checksum(names, revision, body) != checksum:
                    what = "/".join(str(name) for name in names if name)
                    raise damaged(self._path, f"the entry {what} does not match its checksum")
                entries[Key(*names)] = body
                newest = max(newest, revision)
        return Snapshot(entries, newest)

    def record(self, change: Change, /) -> None:
        self.lock.require()
        database, body = self._database, change.body
        assert database
        with self._explained():
            if body is not None:
                checksum = _checksum(change.key, change.revision, body)
                database.execute(_PUT, (*change.key, change.revision, checksum, body.decode()))
                return
            with database:
                database.execute("BEGIN IMMEDIATE")
                database.execute(_REMOVE, change.key)
                database.execute("UPDATE last_removal SET revision = ?", (change.revision,))

    def close(self) -> None:
        if self._database:
            self._database.close()
        self.lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
