"""Checks of the adapters that a program hands in."""


def require_method(adapter: object, method: str, protocol: str) -> None:
    if not callable(getattr(adapter, method, None)):
        raise TypeError(f"{protocol} is an object with a method {method}(), not {adapter!r}")


def require_api(api: object, taker: str) -> None:
    """The usual slip is to pass a cluster in place of its `api`."""
    if not callable(getattr(api, "send", None)):
        raise TypeError(f"{taker} takes a KubeApi, such as cluster.api, not {api!r}")
