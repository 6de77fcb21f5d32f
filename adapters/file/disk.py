"""Private files and folders, written so that a crash leaves the old or the new."""

import errno
import os
import stat
import sys
from pathlib import Path

FILE_MODE, FOLDER_MODE = 0o600, 0o700
UNWRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOSPC, errno.EDQUOT)
# Without the last, opening a named pipe would wait for its other end.
_FLAGS = sum(getattr(os, name, 0) for name in ("O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))


def open_plain(path: Path | str, flags: int) -> int:
    """A descriptor, unless `path` is a symbolic link."""
    return os.open(path, flags | _FLAGS, FILE_MODE)


def read_file(path: Path | str) -> bytes:
    with open(path, "rb", buffering=0, opener=open_plain) as file:
        return file.readall() or b""


def read_if_there(path: Path) -> bytes | None:
    try:
        return read_file(path)
    except FileNotFoundError:
        return None


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # its fsync stops at the drive's cache
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def put_file(path: Path, data: bytes, scratch: Path) -> None:
    """Replace `path` in one step. That lasts once its folder is synced."""
    try:
        scratch.unlink(missing_ok=True)
        descriptor = open_plain(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL)
        try:
            write_all(descriptor, data)
            sync(descriptor)
        finally:
            os.close(descriptor)
        scratch.replace(path)
    except OSError:
        if os.path.lexists(scratch):
            scratch.unlink()
        raise


def is_folder(path: Path) -> bool:
    """False if there is nothing at `path`; an error if there is something else."""
    try:
        mode = path.lstat().st_mode
    except FileNotFoundError:
        return False
    if not stat.S_ISDIR(mode):
        what = "a symbolic link, which is never followed" if stat.S_ISLNK(mode) else "not a folder"
        raise NotADirectoryError(errno.ENOTDIR, what, str(path))
    return True


def make_folders(folder: Path) -> None:
    if not folder.is_dir():
        make_folders(folder.parent)
        folder.mkdir(FOLDER_MODE, exist_ok=True)
        sync_folder(folder.parent)
