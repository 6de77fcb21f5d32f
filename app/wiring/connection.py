"""`connect`: a `Client` over a real cluster."""

from os import PathLike, fspath
from typing import TYPE_CHECKING, Self

from ..cluster import Client

if TYPE_CHECKING:
    from ...adapters.k8s.remote import RemoteApi


class Connection(Client):
    """A `Client` that holds connections until it is closed."""

    def __init__(self, remote: "RemoteApi") -> None:
        super().__init__(remote)
        self._remote = remote

    def close(self) -> None:
        """Stop what is installed, end all watches and hang up. Later requests get 503."""
        self._stop_installed()
        self._remote.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def connect(
    kubeconfig: PathLike[str] | str | None = None, *, context: str | None = None
) -> Connection:
    """A client for the cluster that a kubeconfig names. Nothing is sent until it is used.

    The default is `$KUBECONFIG`, then `~/.kube/config`, then the account of the pod that this runs
    in. Raises `OSError` for a file that cannot be read, and `ValueError` for one that is wrong.
    """
    from ...adapters.k8s.remote import RemoteApi
    from ...adapters.k8s.settings import load_settings

    path = None if kubeconfig is None else fspath(kubeconfig)
    if path == "":
        raise ValueError("the kubeconfig's path is empty")
    settings = load_settings(path, context)
    try:
        return Connection(RemoteApi(settings))
    except ValueError as error:
        raise ValueError(f"{path or 'the kubeconfig'}: {error}") from None
