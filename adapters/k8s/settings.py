"""Where a real cluster is and how to be known to it, from the `kubernetes` package's loaders.

Their one-call entry points are not used: those set global defaults, rewrite the kubeconfig, and go
on as nobody when a plug-in fails.
"""

import base64
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import quote

import yaml
from kubernetes.config import incluster_config
from kubernetes.config.config_exception import ConfigException
from kubernetes.config.exec_provider import ExecProvider
from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

from ...domain.json_types import Object
from .credentials import Credentials, Identity, Plugin, Reread, Stored


class Settings(NamedTuple):
    server: str
    credentials: Credentials
    authority: bytes = b""  # PEM; without it, the system's authorities
    verify: bool = True
    server_name: str = ""
    proxy: str = ""
    impersonation: tuple[tuple[str, str], ...] = ()


def load_settings(
    kubeconfig: str | None, context: str | None, *, pod_first: bool = False
) -> Settings:
    """Raises `OSError` for a file that cannot be read, and `ValueError` for one that is wrong.

    With `pod_first`, the account of the pod that this runs in goes before `~/.kube/config`.
    """
    in_pod = bool(os.environ.get(incluster_config.SERVICE_HOST_ENV_NAME))
    paths = _default_paths() if kubeconfig is None else [Path(kubeconfig).expanduser()]
    if pod_first and in_pod and kubeconfig is None and not os.environ.get("KUBECONFIG"):
        paths = []
    if not paths and (context or not in_pod):
        why = "no kubeconfig: KUBECONFIG is not set and ~/.kube/config does not exist"
        raise FileNotFoundError(errno.ENOENT, why)
    source = os.pathsep.join(map(str, paths)) or "the pod's service account"
    try:
        return _from_files(paths, context) if paths else _in_cluster()
    except yaml.YAMLError as error:  # Its text quotes the file, which holds secrets.
        mark = getattr(error, "problem_mark", None)
        place = f" (line {mark.line + 1})" if mark else ""
        raise ValueError(f"{source} is not YAML{place}") from None
    except (ConfigException, ValueError) as error:
        raise ValueError(f"{source}: {error}") from None
    except (TypeError, AttributeError, LookupError):
        raise ValueError(f"{source} is not laid out as a kubeconfig") from None


def _default_paths() -> list[Path]:
    listed = os.environ.get("KUBECONFIG", "").split(os.pathsep)
    named = [Path(each).expanduser() for each in listed if each]
    candidates = named or [Path("~/.kube/config").expanduser()]
    # If none of the named files is there, opening one says so: no other cluster may stand in.
    return [path for path in candidates if path.is_file() and path.stat().st_size] or named[:1]


def _in_cluster() -> Settings:
    token, authority = (
        incluster_config.SERVICE_TOKEN_FILENAME,
        incluster_config.SERVICE_CERT_FILENAME,
    )
    found = SimpleNamespace(api_key={})
    incluster_config.InClusterConfigLoader(token, authority).load_and_set(found)
    return Settings(found.host, Stored(Reread(Path(token))), Path(authority).read_bytes())


class _Entry(NamedTuple):
    """A cluster or a user, and the folder against which its paths are read."""

    fields: Object
    folder: Path
    node: Any = None

    def text(self, key: str) -> str:
        value = self.fields.get(key) or ""
        if not isinstance(value, str):
            raise ValueError(f"{key} must be text")
        return value

    def content(self, key: str) -> Reread | bytes:
        if data := self.text(f"{key}-data"):
            try:
                return base64.b64decode("".join(data.split()), validate=True)
            except ValueError:
                raise ValueError(f"{key}-data is not base64") from None
        return Reread(self.folder / self.text(key)) if self.text(key) else b""


def _from_files(paths: list[Path], context: str | None) -> Settings:
    merger = KubeConfigMerger("")
    for path in paths:
        merger.load_config(str(path.absolute()))
    # The first file that names one decides, as for kubectl.
    current = (each.get("current-context") for each in merger.config_files.values())
    context = context or next(filter(None, current), None)
    if not context:
        raise ValueError("no context is current, and none was asked for")
    chosen = _entry(merger, "context", context)
    cluster = _entry(merger, "cluster", chosen.text("cluster"))
    user = (
        _entry(merger, "user", chosen.text("user")) if chosen.text("user") else _Entry({}, Path())
    )
    if not cluster.text("server"):
        raise ValueError(f"the cluster {chosen.text('cluster')!r} has no server")
    authority = cluster.content("certificate-authority")
    verify = cluster.fields.get("insecure-skip-tls-verify") is not True
    if authority and not verify:
        raise ValueError("insecure-skip-tls-verify cannot go with a certificate authority")
    return Settings(
        cluster.text("server"),
        _credentials(merger, context, cluster, user),
        authority if isinstance(authority, bytes) else authority.read(),
        verify,
        cluster.text("tls-server-name"),
        cluster.text("proxy-url"),
        tuple(_impersonation(user)),
    )


def _entry(merger: Any, kind: str, name: str) -> _Entry:
    nodes = {node["name"]: node for node in merger.config.value[f"{kind}s"]}
    if name not in nodes:
        known = ", ".join(map(str, nodes)) or "none"
        raise ValueError(f"there is no {kind} {name!r}; there are: {known}")
    node = nodes[name]
    return _Entry(node.value.get(kind) or {}, Path(node.path).parent, node)


def _credentials(merger: Any, context: str, cluster: _Entry, user: _Entry) -> Credentials:
    certificate, key = user.content("client-certificate"), user.content("client-key")
    if bool(certificate) != bool(key):
        raise ValueError("a client certificate and its key must be given together")
    token = Reread(user.folder / user.text("tokenFile")) if user.text("tokenFile") else None
    password = f"{user.text('username')}:{user.text('password')}" if user.text("username") else ""
    stored = Stored(token or user.text("token").encode(), certificate, key, password)
    if token or user.text("token"):
        return stored
    if user.fields.get("exec"):
        return _exec_plugin(cluster, user, stored)
    if user.fields.get("auth-provider"):
        return _Provided(KubeConfigLoader(merger.config, context, config_base_path=None), stored)
    return stored


def _exec_plugin(cluster: _Entry, user: _Entry, stored: Stored) -> Plugin:
    provider = ExecProvider(user.node["user"]["exec"], str(user.folder), cluster.node["cluster"])
    return Plugin(provider.run, stored, user.fields["exec"].get("installHint") or "")


class _Provided(NamedTuple):
    """An `auth-provider` entry, which the loader renews in memory when it has expired."""

    loader: Any
    stored: Stored

    def current(self, refused: Identity | None = None) -> Identity:
        found = SimpleNamespace(api_key={})
        try:
            self.loader.load_and_set(found)
            return self.stored.current()._replace(authorization=found.api_key["BearerToken"])
        except Exception as error:
            raise PermissionError(f"the auth-provider gave no token: {error!r}") from error


def _impersonation(user: _Entry) -> Iterator[tuple[str, str]]:
    for key, header in (("as", "Impersonate-User"), ("as-uid", "Impersonate-Uid")):
        if user.text(key):
            yield header, user.text(key)
    for group in user.fields.get("as-groups") or ():
        yield "Impersonate-Group", str(group)
    for key, values in (user.fields.get("as-user-extra") or {}).items():
        yield from ((f"Impersonate-Extra-{quote(key, safe='')}", str(each)) for each in values)
