"""The schema catalog of a real cluster, and its HTTP API on loopback."""

from collections.abc import Mapping
from pathlib import Path

from ...adapters.http.kubeconfig import new_token
from ...adapters.http.site import Site
from ...adapters.k8s.settings import load_settings
from ...ports.kube_api import Headers, KubeApi, Request, Response
from ..client.errors import ApiError
from ..components.catalog.callers import Caller, Callers, impersonated, itself, read_tokens
from ..components.catalog.catalog import SchemaCatalog, answer_for
from ..components.catalog.gateway import reply
from ..log import logger


def address_of(kubeconfig: str | None, context: str | None) -> str:
    """The cluster's URL, without any credentials that it holds."""
    scheme, _, rest = load_settings(kubeconfig, context).server.rpartition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme or 'https'}://{host.rpartition('@')[2]}{slash}{path}".rstrip("/")


def one_token(api: KubeApi, user: str | None, groups: list[str]) -> dict[str, Caller]:
    """A new one, for `user` or else for whom `api` is."""
    return {new_token(): itself(api) if user is None else impersonated(api, user, groups)}


def tokens_in(api: KubeApi, file: Path) -> dict[str, Caller]:
    try:
        return read_tokens(api, file.expanduser().read_text(encoding="utf-8"))
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def listen(
    catalog: SchemaCatalog, api: KubeApi, tokens: Mapping[str, Caller], *, port: int, server: str
) -> Site:
    callers = Callers(api, tokens)

    def authenticate(pairs: list[tuple[str, str]]) -> Headers | None:
        headers = Headers(pairs)
        return headers if callers.holder(headers) else None

    def respond(request: Request) -> Response:
        try:
            caller = callers.of(request.headers)
        except ApiError as error:
            return reply(error.status, error.code)
        response = answer_for(catalog, caller, request, server)
        asked = request.method, request.target, caller.user.name
        logger().debug("%s %r for %r: %d", *asked, response.status)
        return response

    return Site(respond, port=port, authenticate=authenticate)
