"""A KubeApi that makes every request as another user."""

from collections.abc import Iterable

from attrs import evolve

from ...ports.kube_api import KubeApi, Request, Response
from ..pace import pace_of


class Impersonating:
    def __init__(self, api: KubeApi, user: str, groups: Iterable[str]) -> None:
        if not user or isinstance(groups, str):
            raise ValueError("impersonation takes a user's name and a list of groups")
        self._api: KubeApi = api._api if isinstance(api, Impersonating) else api
        self.pace = pace_of(api)
        self._headers = (("Impersonate-User", user), *(("Impersonate-Group", g) for g in groups))

    def send(self, request: Request) -> Response:
        # Whoever holds this cannot become a third user by sending headers of their own.
        others = (p for p in request.headers.pairs if not p[0].lower().startswith("impersonate-"))
        return self._api.send(evolve(request, headers=(*others, *self._headers)))
