"""Reading and writing the record, and making sure that its type is served."""

from collections.abc import Iterator
from contextlib import contextmanager

from ....domain.allocation import record
from ....domain.json_types import Object
from ....ports.kube_api import KubeApi
from ...client.errors import ApiError
from ...client.establishing import await_served
from ...client.resources import Resources
from ...client.verbs import Verbs

NAME = "namespace-security-allocation-controller"


@contextmanager
def unless_missing() -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.code != 404:
            raise


def served_version(api: KubeApi) -> str | None:
    resources = Resources(api)
    for api_version in record.API_VERSIONS:
        with unless_missing():
            return resources.of_kind(api_version, record.KIND).api_version
    return None


def serve_type(api: KubeApi) -> str:
    """The record's API version, once it is served."""
    if api_version := served_version(api):
        return api_version
    crd = record.definition()
    # Applied, since RBAC can limit that to one name, and cannot so limit a plain create.
    Verbs(api).patch(
        crd["kind"],
        crd["metadata"]["name"],
        crd,
        type="apply",
        api_version=crd["apiVersion"],
        manager=NAME,
    )
    if not served_version(api):
        await_served(api, [crd], [])
    return record.API_VERSION


def read_record(verbs: Verbs, api_version: str) -> Object | None:
    with unless_missing():
        return verbs.get(record.PLURAL, record.NAME, api_version=api_version)
    return None


def read_state(api: KubeApi) -> tuple[Object | None, list[Object]]:
    """The record, if there is one, and the namespaces. Nothing is written."""
    verbs, api_version = Verbs(api), served_version(api)
    # In this order, a block that is given out meanwhile does not seem to be unrecorded.
    namespaces = verbs.list("namespaces", api_version="v1")
    return read_record(verbs, api_version) if api_version else None, namespaces
