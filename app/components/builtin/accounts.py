"""Gives each namespace its default ServiceAccount and the ConfigMap of the root authority."""

from collections.abc import Callable

from ....domain.controllers.accounts import default_account, root_authority
from ....domain.controllers.owners import is_deleting
from ....domain.json_types import Object
from ....domain.kinds.admission.service_account import DEFAULT_ACCOUNT, ROOT_AUTHORITY
from ....domain.objects.paths import dig
from ...client.errors import ApiError
from ...runtime.cache import name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime


def _keep(
    runtime: Runtime,
    controller: str,
    resource: str,
    name: str,
    wanted: Callable[[str, Object | None], Object],
) -> None:
    namespaces, objects = runtime.cache("namespaces"), runtime.cache(resource)

    def reconcile(kube: Kube, namespace: str) -> Reconciling:
        home, existing = namespaces.get(("", namespace)), objects.get((namespace, name))
        if home is None or is_deleting(home) or (obj := wanted(namespace, existing)) == existing:
            return None
        try:
            yield kube.update(obj) if existing else kube.create(obj)
        except ApiError as error:
            causes = dig(error.status, "details", "causes") or ()
            if not any(cause.get("reason") == "NamespaceTerminating" for cause in causes):
                raise
        return None

    loop = runtime.loop(controller, reconcile)
    loop.watch(namespaces, lambda namespace: [name_of(namespace).name])
    loop.watch(objects, lambda obj: [name_of(obj).namespace] * (name_of(obj).name == name))


def set_up(runtime: Runtime) -> None:
    _keep(runtime, "serviceaccount-controller", "serviceaccounts", DEFAULT_ACCOUNT, default_account)
    _keep(runtime, "root-ca-cert-publisher", "configmaps", ROOT_AUTHORITY, root_authority)
