"""For a while, makes one cluster the only one that unchanged code finds.

The official client reads `KUBECONFIG` once, at import, and keeps defaults in its classes. So beside
the environment, its loaders are redirected, and a client that was made earlier is refused.
"""

import os
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import yaml

_USUAL = "~/.kube/config"
# Each of these would win over the kubeconfig, in kubectl or helm.
_OVERRIDES = ("KUBERNETES_MASTER", "HELM_KUBE", "HELM_NAMESPACE")
_IN_PROCESS = ".kubeling.invalid"


def _files_in(paths: str) -> set[Path]:
    return {Path(each).expanduser().resolve() for each in paths.split(os.pathsep) if each}


def _loading_instead(
    load: Callable[..., None], ambient: set[Path], kubeconfig: Path
) -> Callable[..., None]:
    @wraps(load)
    def redirecting(merger: object, paths: object) -> None:
        is_ambient = isinstance(paths, str | Path) and _files_in(str(paths)) & ambient
        load(merger, str(kubeconfig) if is_ambient else paths)

    return redirecting


def _confine(owner: object, name: str, url_at: int, address: str) -> Any:
    """A patch for a function whose argument number `url_at` says where it connects."""
    call = getattr(owner, name)

    @wraps(call)
    def confining(*arguments: Any, **options: Any) -> Any:
        parts = urlsplit(options.get("url") or arguments[url_at])
        if parts.netloc != address and not (parts.hostname or "").endswith(_IN_PROCESS):
            raise RuntimeError(
                f"this test may reach only its own cluster, not {parts.netloc}; a client that is "
                "made before the test starts, as at import, keeps the server that it was given"
            )
        return call(*arguments, **options)

    return patch.object(owner, name, confining)


def _redirect_client(
    package: str, kubeconfig: Path, account: Path, address: str, ambient: set[Path]
) -> Iterator[Any]:
    """The patches for `kubernetes` or `kubernetes.aio`."""
    files, in_pod, rest, sockets = (
        import_module(f"{package}.{name}")
        for name in (
            "config.kube_config",
            "config.incluster_config",
            "client.rest",
            "stream.ws_client",
        )
    )
    ambient = ambient | _files_in(files.KUBE_CONFIG_DEFAULT_LOCATION)
    merger, client = files.KubeConfigMerger, import_module(f"{package}.client")
    for module in (files, import_module(f"{package}.config")):
        yield patch.object(module, "KUBE_CONFIG_DEFAULT_LOCATION", str(kubeconfig))
    yield patch.object(merger, "__init__", _loading_instead(merger.__init__, ambient, kubeconfig))
    yield patch.object(in_pod, "SERVICE_TOKEN_FILENAME", str(account / "token"))
    yield patch.object(in_pod, "SERVICE_CERT_FILENAME", str(account / "ca.crt"))
    yield patch.object(client.ApiClient, "_default", None)
    yield patch.object(client.Configuration, "_default", None)
    yield _confine(rest.RESTClientObject, "request", 2, address)
    if hasattr(sockets, "WsApiClient"):
        yield _confine(sockets.WsApiClient, "request", 2, address)
    else:
        yield _confine(sockets, "create_websocket", 1, address)


@contextmanager
def redirected(kubeconfig: Path) -> Iterator[None]:
    """`kubeconfig` is that of a loopback server."""
    settings = yaml.safe_load(kubeconfig.read_text())
    cluster = settings["clusters"][0]["cluster"]
    server = urlsplit(cluster["server"])
    ambient = _files_in(_USUAL) | _files_in(os.environ.get("KUBECONFIG", ""))
    with ExitStack() as stack:
        account = Path(stack.enter_context(TemporaryDirectory()))
        (account / "token").write_text(settings["users"][0]["user"]["token"])
        (account / "ca.crt").write_bytes(b64decode(cluster["certificate-authority-data"]))
        # First, lest the client be imported with the test's variables, and keep them afterwards.
        for package in ("kubernetes", "kubernetes.aio"):
            for each in _redirect_client(package, kubeconfig, account, server.netloc, ambient):
                stack.enter_context(each)
        stack.enter_context(patch.dict(os.environ))
        for name in [name for name in os.environ if name.startswith(_OVERRIDES)]:
            del os.environ[name]
        os.environ["KUBECONFIG"] = str(kubeconfig)
        os.environ["KUBERNETES_SERVICE_HOST"] = str(server.hostname)
        os.environ["KUBERNETES_SERVICE_PORT"] = str(server.port)
        for package in ("kubernetes", "kubernetes.aio"):
            import_module(f"{package}.config").load_incluster_config()
        yield
