"""Fills in the Secrets that ask for a ServiceAccount's token, and deletes them with the account."""

from ....domain.controllers import accounts
from ....domain.controllers.accounts import ACCOUNT_NAME, ACCOUNT_UID, TOKEN_TYPE
from ....domain.controllers.owners import annotations_of
from ....domain.json_types import Object
from ....domain.objects.names import path_segment
from ....domain.objects.paths import dig
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from . import lookups
from .inventory import Inventory


def _fill(kube: Kube, secret: Object, account: Object) -> Steps[None]:
    token = ""
    if not dig(secret, "data", "token"):
        issued = yield kube.create(
            accounts.token_request(secret),
            namespace=name_of(secret).namespace,
            resource="serviceaccounts",
            subresource="token",
        )
        token = issued["status"]["token"]
    if (filled := accounts.filled(secret, account, token)) != secret:
        yield kube.update(filled)


def set_up(runtime: Runtime) -> None:
    inventory = runtime.shared(Inventory)
    # The Secrets that name each account, and the tokens that have been seen to go.
    naming: dict[Name, dict[Name, None]] = {}
    deleted: set[tuple[Name, Name]] = set()

    def reconcile(kube: Kube, key: tuple[Name, Name]) -> Reconciling:
        secret = yield from lookups.current(kube, "secrets", key[0])
        account = yield from lookups.current(kube, "serviceaccounts", key[1])
        if secret is None:
            if account and key in deleted:
                tidied = accounts.without_secret(account, key[0].name)
                if tidied != account:
                    yield kube.update(tidied)
        elif secret["type"] == TOKEN_TYPE and annotations_of(secret)[ACCOUNT_NAME] == key[1].name:
            if account and accounts.is_token_of(secret, account):
                yield from _fill(kube, secret, account)
            else:
                yield from lookups.delete_as_seen(kube, inventory.types.stored["secrets"], secret)
        deleted.discard(key)
        return None

    loop = runtime.loop("serviceaccount-token-controller", reconcile)

    def secret_changed(secret: Object, *, is_there: bool) -> None:
        name, annotations = name_of(secret), annotations_of(secret)
        account = Name(name.namespace, annotations.get(ACCOUNT_NAME, ""))
        if not account.name or path_segment(account.name):
            return
        loop.add((name, account))
        secrets = naming.setdefault(account, {})
        if is_there:
            secrets[name] = None
            return
        secrets.pop(name, None)
        if not secrets:
            del naming[account]
        if ACCOUNT_UID in annotations:
            deleted.add((name, account))

    def changed(resource: str, old: Object | None, new: Object | None) -> None:
        if resource == "secrets":
            if old:
                secret_changed(old, is_there=False)
            if new:
                secret_changed(new, is_there=True)
        elif resource == "serviceaccounts" and old and not new:
            for secret in naming.get(name_of(old), ()):
                loop.add((secret, name_of(old)))

    inventory.on_change(changed)
