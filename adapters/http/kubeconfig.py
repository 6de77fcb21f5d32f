"""The kubeconfig of a loopback server: private, whole, and never in place of somebody's own."""

import binascii
import errno
import os
import tempfile
from pathlib import Path

_NAME = "kubeling"
_TOKEN_PREFIX = "kubeling-"
_TEMPLATE = """\
apiVersion: v1
kind: Config
current-context: {name}
clusters:
- name: {name}
  cluster:
    server: {url}
    certificate-authority-data: {authority}
users:
- name: {name}
  user:
    token: {token}
contexts:
- name: {name}
  context:
    cluster: {name}
    user: {name}
    namespace: default
"""


def new_token() -> str:
    """A secret whose prefix also marks a kubeconfig as written here, even once kubectl edits it."""
    return _TOKEN_PREFIX + os.urandom(24).hex()


def write_kubeconfig(path: Path, *, url: str, authority: bytes, token: str) -> None:
    """Raises an `OSError` that names `path`; `FileExistsError` if it holds somebody else's file."""
    encoded = binascii.b2a_base64(authority, newline=False).decode()
    text = _TEMPLATE.format(name=_NAME, url=url, authority=encoded, token=token)
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not _is_replaceable(target):
            reason = "it exists and Kubeling did not write it; choose another path or remove it"
            raise FileExistsError(errno.EEXIST, reason)
        _replace(target, text.encode())
    except OSError as error:
        message = f"cannot write the kubeconfig {path}: {error.strerror}"
        raise OSError(error.errno, message) from None


def _replace(target: Path, content: bytes) -> None:
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".kubeling-")  # mode 0600
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_replaceable(path: Path) -> bool:
    """True for an empty file, and for one that holds Kubeling's entries and no others."""
    if not path.is_file():
        return False
    content = path.read_bytes()
    if not content:
        return True
    import yaml

    try:
        config = yaml.safe_load(content)
        entries = [*config["clusters"], *config["users"], *config["contexts"]]
        token = config["users"][0]["user"]["token"]
        return token.startswith(_TOKEN_PREFIX) and all(each["name"] == _NAME for each in entries)
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
