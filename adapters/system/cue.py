"""CUE by the `cue` program: one short-lived process for each question that is not in the cache.

The process has an empty environment and a folder of its own. The empty `cue.mod` there stops the
search for a module in the folders above, and outside a module cue neither embeds files nor imports
anything but its standard library. Only `cue cmd` runs the `tool/` packages, and it is never used.
"""

import os
import re
import shutil
import sys
from collections import OrderedDict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryDirectory
from threading import Lock
from typing import IO, NamedTuple

from returns.result import Failure

from ...domain.codec.json import decode_json, encode_json
from ...domain.json_types import Json, Object

_MISSING = (
    "CUE needs the program cue, which is not on the PATH: install it with `brew install cue`, "
    "`conda install -c conda-forge cue` or `go install cuelang.org/go/cmd/cue@latest`"
)
_FILE = "policy.cue"
_MOST_MEMORY = 1 << 30
_MOST_OUTPUT = 8 << 20
_MOST_CACHED = 32 << 20
_ENTRY_OVERHEAD = 256
_LONGEST_MESSAGE = 1000


class _Result(NamedTuple):
    succeeded: bool
    text: bytes


class CueProgram:
    """A `CueEvaluator`. It looks for the program anew until it has found it."""

    def __init__(self, program: str = "cue", *, timeout: float = 2) -> None:
        self._name, self._timeout = program, timeout
        self._path: str | None = None
        self._cache: OrderedDict[bytes, _Result] = OrderedDict()
        self._cached_bytes = 0
        self._lock = Lock()

    def check(self, source: str, /) -> None:
        self._output(source, b"{}", "vet", "-c=false", _FILE)

    def evaluate(self, source: str, data: Object, expression: str, /) -> Json:
        arguments = "export", _FILE, "json:", "-", "--out=json", f"--expression={expression}"
        decoded = decode_json(self._output(source, encode_json(data), *arguments))
        if isinstance(decoded, Failure):
            raise ValueError(f"the result of the CUE is unreadable: {decoded.failure()}")
        return decoded.unwrap().value

    def _output(self, source: str, data: bytes, *arguments: str) -> bytes:
        key = sha256(encode_json([source, *arguments]) + data).digest()
        with self._lock:
            if result := self._cache.get(key):
                self._cache.move_to_end(key)
        if result is None:
            result = self._run(source, data, arguments)
            self._remember(key, result)
        if not result.succeeded:
            raise ValueError(result.text.decode())
        return result.text

    def _remember(self, key: bytes, result: _Result) -> None:
        with self._lock:
            if self._cache.setdefault(key, result) is result:
                self._cached_bytes += len(result.text) + _ENTRY_OVERHEAD
            while self._cached_bytes > _MOST_CACHED:
                self._cached_bytes -= len(self._cache.popitem(last=False)[1].text) + _ENTRY_OVERHEAD

    def _program(self) -> str:
        if self._path is None:
            found = shutil.which(self._name)
            if found is None:
                raise FileNotFoundError(_MISSING)
            self._path = str(Path(found).absolute())
        return self._path

    def _run(self, source: str, data: bytes, arguments: tuple[str, ...]) -> _Result:
        command = [self._program(), *arguments]
        with TemporaryDirectory(prefix="kubeling-cue-") as name:
            folder = Path(name)
            (folder / "cue.mod").mkdir()
            (folder / _FILE).write_bytes(source.encode())
            with (folder / "output").open("w+b") as output:
                code, complaints = self._finished(command, folder, data, output)
                output.seek(0)
                text = output.read(_MOST_OUTPUT + 1)
        if code not in (0, 1):
            raise ChildProcessError(f"cue ended with status {code}, as it does when out of memory")
        if code:
            return _Result(False, _one_line(complaints).encode())
        if len(text) > _MOST_OUTPUT:
            return _Result(False, b"the result of the CUE is over %d MiB" % (_MOST_OUTPUT >> 20))
        return _Result(True, text)

    def _finished(
        self, command: list[str], folder: Path, data: bytes, output: IO[bytes]
    ) -> tuple[int, bytes]:
        """The exit status and the standard error."""
        with Popen(
            command, cwd=folder, env=_environment(folder), stdin=PIPE, stdout=output, stderr=PIPE
        ) as process:
            try:
                _limit_memory(process.pid)
                complaints = process.communicate(data, self._timeout)[1]
            except TimeoutExpired:
                raise TimeoutError(f"the CUE took more than {self._timeout:g} s") from None
            finally:
                process.kill()
        return process.returncode, complaints


def _environment(folder: Path) -> dict[str, str]:
    own = dict.fromkeys(("CUE_CACHE_DIR", "CUE_CONFIG_DIR"), str(folder))
    windows = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return own | windows | {"CUE_REGISTRY": "none"}


def _limit_memory(pid: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError):  # it has ended already, or has a lower limit
            resource.prlimit(pid, resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))


def _one_line(stderr: bytes) -> str:
    """cue's complaints, each with its first line number in the policy's text."""
    text = stderr[: 10 * _LONGEST_MESSAGE].decode(errors="replace")
    complaints = []
    for block in re.split(r"\n(?=\S)", text.strip()):
        line = re.search(rf"{re.escape(_FILE)}:(\d+)", block)
        complaints.append(
            block.partition("\n")[0].rstrip(":") + (f" (line {line[1]})" if line else "")
        )
    return "; ".join(dict.fromkeys(complaints))[:_LONGEST_MESSAGE]
