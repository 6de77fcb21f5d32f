"""What the tree's owner last knew of each file, and the revision that it had reached.

The files are the truth. A ledger that lags behind them only makes some look edited, so it is synced
just for revisions that no file holds.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import orjson

from ..disk import open_plain, put_file, read_if_there, sync, sync_folder, write_all
from ..formats import damaged

_SPARE_LINES = 1000
_SHAPES = ([int], [int, str], [int, str, str, str, str, bool])


class Seen(NamedTuple):
    revision: int
    path: str
    digest: str
    uid: str
    created: str
    is_foreign: bool


def digest_of(text: bytes) -> str:
    return sha256(text).hexdigest()[:32]


def _line(*values: object) -> bytes:
    return orjson.dumps(values, option=orjson.OPT_APPEND_NEWLINE)


class Ledger:
    def __init__(self, file: Path, scratch: Path) -> None:
        self._file, self._scratch = file, scratch
        self.seen: dict[str, Seen] = {}
        self.revision = 0
        # A crash may leave part of a line, and a power cut may leave zeros for the last ones.
        text = read_if_there(file) or b""
        *lines, _ = text.partition(b"\0")[0].split(b"\n")
        for number, line in enumerate(lines, 1):
            self._replay(number, line)
        self._lines = len(lines)
        self._is_behind = bool(text) and (b"\0" in text or not text.endswith(b"\n"))

    def _replay(self, number: int, line: bytes) -> None:
        values = None
        with suppress(orjson.JSONDecodeError):
            values = orjson.loads(line)
        if not isinstance(values, list) or list(map(type, values)) not in _SHAPES:
            advice = "remove the file, and every object will get a new resourceVersion"
            raise damaged(self._file, f"line {number} cannot be read; {advice}")
        self.revision = max(self.revision, values[0])
        if len(values) == 2:
            self.seen.pop(values[1], None)
        elif len(values) > 2:
            self.seen[values[1]] = Seen(*values)

    def replace(self, seen: dict[str, Seen], revision: int) -> None:
        """Take in what an opening found. A folder that cannot be written to is still served."""
        if (seen, revision) != (self.seen, self.revision):
            self.seen, self.revision, self._is_behind = seen, revision, True
        with suppress(OSError):
            self.catch_up()

    def catch_up(self) -> None:
        if self._is_behind or self._lines > 2 * len(self.seen) + _SPARE_LINES:
            lines = [_line(self.revision), *(_line(*each) for each in self.seen.values())]
            put_file(self._file, b"".join(lines), self._scratch)
            sync_folder(self._file.parent)
            self._lines, self._is_behind = len(lines), False

    def reach(self, revision: int) -> None:
        """Make sure that `revision` is never given out again."""
        is_first = not self._lines
        self._append(_line(revision), synced=True)
        if is_first:
            sync_folder(self._file.parent)
        self.revision = max(self.revision, revision)

    def note(self, revision: int, gone: str | None, written: Seen | None) -> None:
        """The files have changed already, so this cannot fail."""
        self.revision = max(self.revision, revision)
        lines = b""
        if gone:
            self.seen.pop(gone, None)
            lines += _line(revision, gone)
        if written:
            self.seen[written.path] = written
            lines += _line(*written)
        with suppress(OSError):
            self._append(lines, synced=False)

    def _append(self, lines: bytes, *, synced: bool) -> None:
        was_behind, self._is_behind = self._is_behind, True
        descriptor = open_plain(self._file, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        try:
            write_all(descriptor, lines)
            if synced:
                sync(descriptor)
        finally:
            os.close(descriptor)
        self._lines, self._is_behind = self._lines + 1, was_behind
