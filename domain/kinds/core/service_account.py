"""ServiceAccount."""

from collections.abc import Iterable

from ...json_types import Object
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

ENFORCE_MOUNTABLE = "kubernetes.io/enforce-mountable-secrets"


def _secrets_by_name_only(account: Object, *_: object) -> Object:
    if "secrets" not in account:
        return account
    secrets = [{"name": each["name"]} if "name" in each else {} for each in account["secrets"]]
    return {**account, "secrets": secrets}


def _enforces(account: Object | None) -> bool:
    return account is not None and ENFORCE_MOUNTABLE in account["metadata"].get("annotations", ())


def _warnings(new: Object, old: Object | None) -> Iterable[str]:
    if _enforces(new) and not _enforces(old):
        yield (
            f"metadata.annotations[{ENFORCE_MOUNTABLE}]: deprecated in v1.32+; "
            "prefer separate namespaces to isolate access to mounted secrets"
        )


V1 = Rules(
    prepare_create=_secrets_by_name_only,
    prepare_update=_secrets_by_name_only,
    warnings=_warnings,
    returns_deleted=True,
    table=Table((NAME, Column("Secrets", lambda sa, _: len(sa.get("secrets", ()))), AGE)),
)
