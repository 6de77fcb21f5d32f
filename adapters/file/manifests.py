"""Reads manifests from a file or from a tree of folders."""

import errno
import stat
from collections.abc import Iterator
from pathlib import Path

from ...domain.codec.manifests import Manifest, Unreadable, parse_manifests

__all__ = ["Manifest", "Unreadable", "parse_manifests", "read_manifests"]

_SUFFIXES = (".yaml", ".yml", ".json")


def read_manifests(path: Path) -> Iterator[Manifest | Unreadable]:
    """The objects in a file, or in the YAML and JSON files below a folder, in order of name.

    Hidden folders are skipped, and a file that several links lead to is read once.
    """
    try:
        is_folder = stat.S_ISDIR(path.stat().st_mode)
    except OSError as error:
        return iter([_unreadable(path, error)])
    return _read_folder(path, {path.resolve()}) if is_folder else _read_file(path)


def _read_folder(folder: Path, seen: set[Path]) -> Iterator[Manifest | Unreadable]:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    except OSError as error:
        yield _unreadable(folder, error)
        return
    for entry in entries:
        is_manifest = entry.name.lower().endswith(_SUFFIXES)
        try:
            mode = entry.stat().st_mode
        except OSError as error:
            if is_manifest and error.errno != errno.ELOOP:
                yield _unreadable(entry, error)
            continue
        if stat.S_ISDIR(mode):
            # A link to a folder above would draw in everything beside the one asked for.
            loops = folder.resolve().is_relative_to(entry.resolve())
            if not entry.name.startswith(".") and not loops and _first_visit(entry, seen):
                yield from _read_folder(entry, seen)
        elif is_manifest and stat.S_ISREG(mode) and _first_visit(entry, seen):
            yield from _read_file(entry)


def _first_visit(path: Path, seen: set[Path]) -> bool:
    target = path.resolve()
    is_new = target not in seen
    seen.add(target)
    return is_new


def _read_file(path: Path) -> Iterator[Manifest | Unreadable]:
    try:
        data = path.read_bytes()
    except OSError as error:
        return iter([_unreadable(path, error)])
    return parse_manifests(data, str(path))


def _unreadable(path: Path, error: OSError) -> Unreadable:
    return Unreadable(str(path), 0, f"cannot be read: {(error.strerror or str(error)).lower()}")
