"""The tree as a `Journal`."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Self

import orjson

from ....domain.codec.yaml import write_yaml
from ....domain.json_types import Object
from ....ports.journal import Change, Files, Key, Snapshot
from .. import disk
from ..formats import VERSION, check_version, damaged, foreign
from ..lock import Lock
from . import layout
from .documents import RawFile
from .ledger import Ledger, Seen, digest_of
from .survey import Survey, require_layout

_OWN_FOLDER, _NOTE = ".kubeling", ".json"
_MARK = "kubeling tree"
_UNTRACKED = b"*\n!.gitignore\n!format\n!cluster.json\n"
_FIRST_KEYS = ("apiVersion", "kind", "metadata")


def text_of(obj: Object) -> bytes:
    """Sorted, so that a diff shows only what changed."""
    ordered = orjson.loads(orjson.dumps(obj, option=orjson.OPT_SORT_KEYS))
    return write_yaml({key: ordered[key] for key in _FIRST_KEYS if key in obj} | ordered)


def _quietly(undo: Callable[..., object], *arguments: object) -> None:
    """The failure that is being undone is the one to report."""
    with suppress(OSError):
        undo(*arguments)


class YamlTree:
    def __init__(self, root: Path) -> None:
        self._root = root = Path(os.path.realpath(root))
        self._own, self._scratch = root / _OWN_FOLDER, root / _OWN_FOLDER / "next"
        if root.exists() and not root.is_dir():
            raise foreign(root, "it is not a folder")
        disk.make_folders(root)
        self._is_marked = self._check_marker()
        with suppress(OSError):
            disk.make_folders(self._own)
        self.lock = Lock(root, self._own / "lock")
        try:
            self.lock.pin()
            self.lock.sign()
            self._ledger = Ledger(self._own / "ledger", self._scratch)
            with suppress(OSError):
                self._mark()
        except BaseException:
            self.lock.release()
            raise
        self._paths: dict[Key, str] = {}
        self._bad: dict[str, str] = {}
        self._irregular: set[str] = set()

    def _check_marker(self) -> bool:
        marker = self._own / "format"
        text = disk.read_if_there(marker) if disk.is_folder(self._own) else None
        if text is None:
            require_layout(self._root)
            return False
        found = re.match(rf"{_MARK} ([0-9]{{1,9}})\s*$", text.decode(errors="replace"), re.M)
        if not found:
            raise damaged(marker, f"its first line should be like '{_MARK} {VERSION}'")
        check_version(self._root, int(found[1]))
        return True

    def _mark(self) -> None:
        disk.make_folders(self._own)
        if not (self._own / ".gitignore").exists():
            self._put(self._own / ".gitignore", _UNTRACKED, None)
        if not (self._own / "format").exists():
            self._put(self._own / "format", f"{_MARK} {VERSION}\n".encode(), None)

    def load(self) -> Snapshot:
        notes = {file.stem: self._read_note(file) for file in sorted(self._own.glob(f"*{_NOTE}"))}
        survey = Survey(self._root, self._ledger)
        self._ledger.replace(survey.seen, survey.revision)
        self._paths, self._bad = survey.paths, survey.bad
        self._irregular = {
            path.casefold()
            for key, path in self._paths.items()
            if not path.islower() and path != layout.path_of(key, layout.place_of(path).api_version)
        }
        files = survey.files | {Key("", "", "", name): note for name, note in notes.items()}
        problems = list(dict.fromkeys([*survey.bad.values(), *survey.strays]))
        return Snapshot(Files(files, problems), survey.revision)

    def _read_note(self, file: Path) -> RawFile:
        try:
            return RawFile(orjson.dumps(orjson.loads(disk.read_file(file))))
        except orjson.JSONDecodeError as error:
            raise damaged(file, error) from None

    def record(self, change: Change, /) -> str | None:
        self.lock.require()
        if not (disk.is_folder(self._own) and self._is_marked):
            self._mark()
            self._is_marked = True
        self._ledger.catch_up()
        if not change.key.plural:
            self._record_note(change)
            return None
        return self._record_object(change)

    def _record_note(self, change: Change) -> None:
        file = self._own / (layout.file_name(change.key.name).removesuffix(layout.SUFFIX) + _NOTE)
        option = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        text = change.body and orjson.dumps(orjson.loads(change.body), option=option)
        self._ledger.reach(change.revision)
        self._put(file, text, disk.read_if_there(file))

    def _record_object(self, change: Change) -> str | None:
        key, old = change.key, self._paths.get(change.key)
        written, steps = None, dict[str, bytes | None]()
        if change.body is None:
            self._ledger.reach(change.revision)
        else:
            obj = orjson.loads(change.body)
            path, text, metadata = self._path_for(key, obj), text_of(obj), obj["metadata"]
            uid, created = metadata.get("uid", ""), metadata.get("creationTimestamp") or ""
            written = Seen(change.revision, path, digest_of(text), uid, created, is_foreign=False)
            steps[path] = text
        gone = old if old not in steps else None
        if gone:
            steps[gone] = None
        with ExitStack() as undo:
            kept = [self._step(undo, *step) for step in steps.items()]
            undo.pop_all()
        self._ledger.note(change.revision, gone, written)
        self._paths.pop(key, None)
        if written:
            self._paths[key] = written.path
        return "; ".join(filter(None, kept)) or None

    def _path_for(self, key: Key, obj: Object) -> str:
        old = self._paths.get(key)
        if old and layout.place_of(old).api_version == obj["apiVersion"]:
            return old
        path = layout.path_of(key, obj["apiVersion"])
        # Where case is ignored, `a.yaml` would be the `A.yaml` that somebody else has written.
        if path.casefold() in self._irregular:
            return f"{path.rpartition('/')[0]}/{layout.shortened(key.name)}"
        return path

    def _step(self, undo: ExitStack, path: str, text: bytes | None) -> str | None:
        """Write or remove one file, and say so if somebody else's text had to be put aside."""
        if path in self._bad:
            raise ValueError(self._bad[path])
        file, known = self._root / path, self._ledger.seen.get(path)
        self._make_folders(undo, path)
        found, warning = disk.read_if_there(file), None
        if found is not None and (known is None or known.digest != digest_of(found)):
            aside = self._conflict_file(file)
            self._put(aside, found, None)
            undo.callback(_quietly, aside.unlink)
            warning = (
                f"{file} was edited while the cluster was open; that text is now in {aside.name}"
            )
        self._put(file, text, found)
        undo.callback(_quietly, self._swap, file, found)
        return warning

    def _make_folders(self, undo: ExitStack, path: str) -> None:
        """Those above `path`, through no link."""
        folder = self._root
        for name in path.split("/")[:-1]:
            folder /= name
            if not disk.is_folder(folder):
                folder.mkdir(disk.FOLDER_MODE)
                undo.callback(_quietly, folder.rmdir)
                disk.sync_folder(folder.parent)

    def _conflict_file(self, file: Path) -> Path:
        name = file.name
        if len(os.fsencode(f"{name}-conflict-000")) > layout.LONGEST_FILE_NAME:
            name = layout.shortened(file.stem)
        names = (f"{name}-conflict" + (f"-{n}" if n > 1 else "") for n in count(1))
        return next(each for each in map(file.with_name, names) if not os.path.lexists(each))

    def _put(self, file: Path, text: bytes | None, before: bytes | None) -> None:
        self._swap(file, text)
        try:
            disk.sync_folder(file.parent)
        except OSError:
            _quietly(self._swap, file, before)
            raise

    def _swap(self, file: Path, text: bytes | None) -> None:
        if text is None:
            file.unlink(missing_ok=True)
        else:
            disk.put_file(file, text, self._scratch)

    def close(self) -> None:
        with suppress(OSError):
            self.lock.require()
            self._ledger.catch_up()
        self.lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
