"""The cluster's roles and bindings. They are watched only once a view has been asked for."""

from collections.abc import Callable

from ....domain.catalog.access import Rights, rights_of
from ....domain.objects.user import User
from ....domain.rbac.grants import GROUP
from ...runtime.cache import Cache
from ...runtime.effects import Steps, Wait
from ...runtime.runtime import Runtime
from .rebuilding import cache_of, is_silent

_KINDS = ("ClusterRoleBinding", "RoleBinding", "ClusterRole", "Role")


class Roles:
    def __init__(self, runtime: Runtime, changed: Callable[[], object]) -> None:
        self._runtime, self._changed = runtime, changed
        self._caches: list[Cache] = []

    def rights_of(self, user: User) -> Steps[Rights]:
        """Raises `ApiError` if roles or bindings cannot be listed."""
        while silent := list(filter(is_silent, self._watched())):
            yield Wait(silent[0].changed)
        for cache in self._caches:
            if cache.error and not cache.served:
                raise cache.error
        everywhere, somewhere, cluster_roles, roles = (cache.objects() for cache in self._caches)
        return rights_of(user, everywhere + somewhere, cluster_roles + roles)

    def forget(self) -> None:
        """The next question lists them afresh."""
        caches, self._caches = self._caches, []
        for cache in caches:
            self._runtime.drop(cache)
        self._changed()

    def _watched(self) -> list[Cache]:
        if not self._caches:
            for kind in _KINDS:
                namespaced = not kind.startswith("Cluster")
                cache = cache_of(self._runtime, f"{GROUP}/v1", kind, namespaced=namespaced)
                cache.on_change(lambda *_: self._changed())
                self._caches.append(cache)
        return self._caches
