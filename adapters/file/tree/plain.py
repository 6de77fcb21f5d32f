"""A tree as mere files: read and written without opening it as a store."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from ....domain.json_types import Object
from ....ports.journal import Key
from .. import disk
from .documents import Document
from .journal import text_of
from .layout import SUFFIX, path_of, place_of
from .survey import OBJECT_DEPTHS, listing, require_layout


def read_objects(root: Path, above: str = "") -> Iterator[tuple[str, Object] | str]:
    """Each object with its plural, or what is wrong with its file."""
    for entry in listing(root / above):
        path = above + entry.name
        try:
            if entry.is_symlink():
                yield f"{entry.path}: it is a symbolic link, which is never followed"
            elif entry.is_dir():
                yield from read_objects(root, f"{path}/")
            elif entry.is_file() and path.endswith(SUFFIX) and path.count("/") + 1 in OBJECT_DEPTHS:
                yield (
                    place_of(path).key.plural,
                    Document(root, path, disk.read_file(entry.path)).object(),
                )
            elif path.endswith((SUFFIX, ".yml")):
                wanted = f"<group>/<version>/<plural>/[<namespace>/]<name>{SUFFIX}"
                yield f"{entry.path}: an object lies at {wanted}"
        except (OSError, ValueError) as error:
            yield str(error)


def require_writable(root: Path) -> None:
    """Raises unless `root` is missing, empty or a tree that no cluster keeps its data in."""
    if (root / ".kubeling").exists():
        raise ValueError(f"{root} is a store; export elsewhere, then import with --data {root}")
    if os.path.lexists(root):
        require_layout(root)


def write_object(root: Path, key: Key, obj: Object, *, overwrite: bool) -> bool:
    """False if its file already says the same. `FileExistsError` if it says something else."""
    *folders, name = path_of(key, obj["apiVersion"]).split("/")
    disk.make_folders(folder := root)
    for each in folders:
        if not disk.is_folder(folder := folder / each):
            folder.mkdir(disk.FOLDER_MODE)
    text, before = text_of(obj), disk.read_if_there(folder / name)
    if before == text:
        return False
    if before is not None and not overwrite:
        why = "it exists and differs; --overwrite replaces it"
        raise FileExistsError(errno.EEXIST, why, str(folder / name))
    disk.put_file(folder / name, text, folder / f".next-{os.getpid()}")
    return True
