"""Opening a tree: what its files hold, and how that differs from what the ledger last saw."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ....domain.json_types import Object
from ....domain.objects.identity import UID_BYTES, format_uid
from ....domain.objects.times import format_time, parse_time
from ....ports.journal import File, Key
from ..disk import read_file
from ..formats import foreign
from .documents import Document, ObjectFile, RawFile
from .layout import SUFFIX, is_shortened, place_of
from .ledger import Ledger, Seen, digest_of

OBJECT_DEPTHS = (4, 5)
_LITTER = ("lost+found", "Thumbs.db", "desktop.ini")
_LINK = "it is a symbolic link, which is never followed"


def listing(folder: Path | str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        shown = [each for each in entries if each.name[0] != "." and each.name not in _LITTER]
    return sorted(shown, key=lambda each: each.name)


def require_layout(root: Path) -> None:
    """A folder with no marker is taken if it holds nothing but `<group>/<version>/` folders."""
    for group in listing(root):
        for entry in listing(group.path) if group.is_dir(follow_symlinks=False) else [group]:
            is_version = entry is not group and re.fullmatch(r"v\d+[a-z0-9]*", entry.name)
            if not (is_version and entry.is_dir(follow_symlinks=False)):
                stray = Path(entry.path).relative_to(root)
                raise foreign(root, f"it holds {stray}, which is no <group>/<version> folder")
            below = listing(entry.path)
            if below and all(each.is_file(follow_symlinks=False) for each in below):
                stray = Path(below[0].path).relative_to(root)
                raise foreign(root, f"it holds {stray}, where a resource's folder belongs")


def _claimed_revision(obj: Object) -> int:
    text = str(obj["metadata"].get("resourceVersion"))
    return int(text) if re.fullmatch(r"[0-9]{1,16}", text) else 0


class Survey:
    def __init__(self, root: Path, ledger: Ledger) -> None:
        self._root, self._before = root, ledger.seen
        self.revision = ledger.revision
        self.files: dict[Key, File] = {}
        self.paths: dict[Key, str] = {}
        self.seen: dict[str, Seen] = {}
        self.bad: dict[str, str] = {}  # by path, what is wrong
        self.strays: list[str] = []
        self._uids: set[str] = set()
        changed = [each for entry in self._walk(root, "") if (each := self._look_at(*entry))]
        if changed or self.seen.keys() != self._before.keys():
            claimed = [_claimed_revision(obj) for _, obj in changed]
            self.revision = max(self.revision, 1, *claimed) + 1
        # Of a file and its copy, the one that was there before keeps the UID.
        for document, obj in sorted(changed, key=lambda each: each[0].path not in self._before):
            self._adopt(document, obj)

    def _walk(self, folder: Path | str, above: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        depth = above.count("/") + 1
        for entry in listing(folder):
            path = above + entry.name
            if entry.is_dir(follow_symlinks=False):
                if depth < OBJECT_DEPTHS[-1]:
                    yield from self._walk(entry.path, f"{path}/")
            elif not path.isprintable():
                self.strays.append(f"{entry.path!a} is ignored: its name is not text")
            elif path.endswith(SUFFIX) and depth in OBJECT_DEPTHS:
                yield path, entry
            elif path.endswith((SUFFIX, ".yml")):
                wanted = f"<group>/<version>/<plural>/[<namespace>/]<name>{SUFFIX}"
                self.strays.append(f"{entry.path} is ignored: an object lies at {wanted}")
            elif entry.is_symlink():
                self.strays.append(f"{entry.path} is ignored: {_LINK}")

    def _look_at(self, path: str, entry: os.DirEntry[str]) -> tuple[Document, Object] | None:
        """The file, parsed, if it is good and not as the ledger knows it."""
        key, known = place_of(path).key, self._before.get(path)
        try:
            if not entry.is_file(follow_symlinks=False):
                why = _LINK if entry.is_symlink() else "it is not a plain file"
                raise ValueError(f"{entry.path}: {why}")
            document = Document(self._root, path, read_file(entry.path))
            if known is None or known.digest != digest_of(document.text):
                return document, document.object()
            if is_shortened(key.name):
                key = key._replace(name=document.object()["metadata"]["name"])
            self._add(key, known, ObjectFile(document, known))
        except (OSError, ValueError) as error:
            self._refuse(key, path, str(error))
        return None

    def _refuse(self, key: Key, path: str, problem: str) -> None:
        self.bad[path], self.files[key] = problem, RawFile(problem=problem)
        self.paths.setdefault(key, path)
        if known := self._before.get(path):  # it keeps its UID for when it has been mended
            if known.digest:
                self.revision += 1
            self.seen[path] = known._replace(digest="")

    def _add(self, key: Key, seen: Seen, file: File) -> None:
        if other := self.paths.get(key):
            problem = f"{self._root / seen.path}, line 1: {other} holds the same object"
            self._refuse(key, other, problem)
            self._refuse(key, seen.path, problem)
        else:
            self.files[key], self.paths[key], self.seen[seen.path] = file, seen.path, seen
            self._uids.add(seen.uid)

    def _adopt(self, document: Document, obj: Object) -> None:
        path, metadata = document.path, obj["metadata"]
        key = place_of(path).key._replace(name=metadata["name"])
        self._finish_move(key, obj)
        self.revision += 1
        known, edited = self._before.get(path), (self._root / path).lstat().st_mtime
        uid, created = metadata.get("uid"), metadata.get("creationTimestamp")
        if not (uid and isinstance(uid, str)) or uid in self._uids:  # the last for a copied file
            seed = sha256(f"{path} {self.revision} {edited}".encode()).digest()
            uid = (
                known.uid if known and known.uid not in self._uids else format_uid(seed[:UID_BYTES])
            )
        if not (created and isinstance(created, str)):
            is_known = known and parse_time(known.created) is not None
            created = known.created if known and is_known else format_time(int(edited))
        seen = Seen(self.revision, path, digest_of(document.text), uid, created, is_foreign=True)
        self._add(key, seen, ObjectFile(document, seen, obj))

    def _finish_move(self, key: Key, obj: Object) -> None:
        """A write that moved the object to another version's folder may have left the old file."""
        old = self.seen.get(self.paths.get(key, ""))
        if not old or old.path in self.bad or old.uid != obj["metadata"].get("uid"):
            return
        if _claimed_revision(obj) > old.revision:
            with suppress(OSError):
                (self._root / old.path).unlink()
                del self.paths[key], self.seen[old.path]
                self._uids.discard(old.uid)
