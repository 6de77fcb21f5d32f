"""One owner for a store. The system holds the lock, so it ends with the process."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet, finalize

from .disk import UNWRITABLE, open_plain, read_file, write_all

_LOCKED_BYTE = 1 << 20  # Windows keeps others from reading what is locked, so lock past the text
_NAMING_TRIES, _NAMING_PAUSE = 10, 0.02
_held: WeakSet["Lock"] = WeakSet()

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        """Unlike a POSIX record lock, this one also parts two openers in one process."""
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _disown() -> None:
        """A forked child must neither write nor keep its dead parent's lock."""
        for lock in list(_held):
            lock.abandon()

    os.register_at_fork(after_in_child=_disown)


class Lock:
    """`file` names the owner. It bears the lock too, unless the store is a folder that can."""

    def __init__(self, store: Path, file: Path) -> None:
        self._store, self._file = store, file
        self._refusal: OSError | None = None
        self._close: finalize[[int], Lock] | None = None
        self._signed = False
        self._identity: os.stat_result | None = None
        self._on_folder = sys.platform != "win32" and store.is_dir()
        while not self._close and not self._refusal:
            self._acquire()
        _held.add(self)

    def _acquire(self) -> None:
        descriptor = os.open(self._store, os.O_RDONLY) if self._on_folder else self._open_file()
        if descriptor is None:
            return
        close = finalize(self, os.close, descriptor)
        close.atexit = False  # the program's own exit handlers may still write
        if not _try_lock(descriptor):
            close()
            raise BlockingIOError(f"{self._store} is in use by {self._owner()}")
        with suppress(FileNotFoundError):  # its last owner has just removed it
            if self._on_folder or os.path.samestat(os.fstat(descriptor), self._file.stat()):
                self._close = close
                return
        close()

    def _open_file(self) -> int | None:
        try:
            return open_plain(self._file, os.O_RDONLY | os.O_CREAT)
        except OSError as error:
            if error.errno not in UNWRITABLE or self._file.exists():
                raise
            self._refusal = error
            return None

    def _owner(self) -> str:
        for _ in range(_NAMING_TRIES):  # it signs just after it locks
            with suppress(OSError):
                if text := read_file(self._file).decode(errors="replace").strip():
                    return text
            time.sleep(_NAMING_PAUSE)
        return "another process"

    def sign(self, remark: str = "") -> None:
        """Tell those who are refused who the owner is."""
        from socket import gethostname

        program = Path(sys.argv[0] if sys.argv else "").name or "python"
        text = f"process {os.getpid()} ({program}) on {gethostname()}{remark}\n"
        with suppress(OSError):
            self.require()
            descriptor = open_plain(self._file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
            try:
                write_all(descriptor, text.encode(errors="replace"))
            finally:
                os.close(descriptor)
            self._signed = True

    def pin(self) -> None:
        """From now on, the store is what its path leads to at this moment."""
        self._identity = self._store.stat()

    def _is_in_place(self) -> bool:
        with suppress(FileNotFoundError):
            return not self._identity or os.path.samestat(self._identity, self._store.stat())
        return False

    @property
    def is_held(self) -> bool:
        return self._close is not None and self._close.alive

    def require(self) -> None:
        if self._refusal:
            raise OSError(self._refusal.errno, self._refusal.strerror, str(self._store))
        if not self.is_held:
            raise OSError(f"{self._store} is not open in this process")
        if not self._is_in_place():  # a write would be lost, or meet those of another owner
            raise OSError(f"{self._store} has been removed or replaced since it was opened")

    def abandon(self) -> None:
        if self._close:
            self._close()

    def release(self) -> None:
        is_ours = not self._on_folder or (self._signed and self._is_in_place())
        if self.is_held and is_ours:
            if sys.platform == "win32":  # it removes no file that is open
                self.abandon()
            with suppress(OSError):
                self._file.unlink()
        self.abandon()
