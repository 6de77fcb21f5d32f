"""The public surface as text: names, parameters and defaults, without annotations."""

import inspect

import kubeling
from kubeling.adapters.http.server import LoopbackServer
from kubeling.app.client.watching import Watch
from kubeling.app.components.catalog.lookups import View
from kubeling.app.install import Handle
from kubeling.ports.kube_api import Headers

# Users meet these as results, and never construct them.
RETURNED = (Handle, Headers, LoopbackServer, View, Watch)
_PARENTS = {kubeling.Cluster: kubeling.Client, kubeling.Simulation: kubeling.Cluster}


def _spelled(name, function):
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def _methods(cls):
    for base in reversed(cls.__mro__):
        parent = _PARENTS.get(cls, object)
        if not base.__module__.startswith("kubeling") or base in parent.__mro__:
            continue
        for name, member in vars(base).items():
            function = getattr(cls, name) if isinstance(member, classmethod) else member
            if inspect.isroutine(function) and callable(function) and not name.startswith("_"):
                yield _spelled(f"{cls.__name__}.{name}", function)


def _takes_nothing_of_its_own(value):
    is_exception = inspect.isclass(value) and issubclass(value, Exception)
    if is_exception and not inspect.isfunction(value.__init__):
        return True
    # Users are handed these two, which are exported for their annotations.
    return value in (kubeling.Kube, kubeling.Capabilities) or getattr(value, "_is_protocol", False)


def signatures():
    for name in sorted(kubeling.__all__):
        value = getattr(kubeling, name)
        yield name if _takes_nothing_of_its_own(value) else _spelled(name, value)
        if inspect.isclass(value):
            yield from sorted(_methods(value))
    for cls in RETURNED:
        yield from sorted(_methods(cls))
