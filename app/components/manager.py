"""Starts the built-in controllers, all on one runtime so that they share their caches."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..client.verbs import Verbs
from ..runtime.running import Running, start
from ..runtime.runtime import Runtime
from . import builtin


@cache
def _built_in() -> list[Callable[[Runtime], None]]:
    """Each module of `builtin` that has a `set_up`, in the order of their names."""
    names = sorted(each.name for each in iter_modules(builtin.__path__))
    modules = [import_module(f".{name}", builtin.__name__) for name in names]
    return [module.set_up for module in modules if hasattr(module, "set_up")]


def start_built_in(client: Verbs, node_count: int) -> Running:
    parts = _built_in()
    if node_count:
        from .nodes import nodes

        nodes.register(client, node_count)
        parts = [*parts, nodes.set_up]

    def set_up(runtime: Runtime) -> None:
        for part in parts:
            part(runtime)

    return start(client.api, "kube-controller-manager", set_up)
