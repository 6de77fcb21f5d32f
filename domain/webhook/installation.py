"""The names under which the webhook is installed in a cluster."""

from collections.abc import Mapping
from typing import Self

from attrs import frozen

from ..objects.names import at_most, dns_label, dns_subdomain
from ..policy.hosts import read_url
from ..policy.needs import Unavailable
from .certificates import Names


def _x509_name(text: str) -> list[str]:
    return at_most(text, 64) + ([] if text.isascii() else ["must be ASCII"])


# The default of each variable, and the rule for its value.
VARIABLES = {
    "NAMESPACE": ("kubeling-system", dns_label),
    "SECRET": ("kubeling-webhook-cert", dns_subdomain),
    "CA_NAME": ("kubeling-ca", _x509_name),
    "CA_ORGANIZATION": ("kubeling", lambda text: at_most(text, 64)),
    "SERVICE_NAME": ("kubeling-webhook", dns_label),
    "MUTATING_CONFIG": ("kubeling-webhook", dns_subdomain),
    "VALIDATING_CONFIG": ("kubeling-webhook", dns_subdomain),
}


@frozen(kw_only=True)
class Installation:
    namespace: str
    secret: str
    names: Names
    mutating_configuration: str
    validating_configuration: str
    url: str | None  # where API servers are to call, in place of the Service

    @classmethod
    def read(cls, environment: Mapping[str, str], url: str | None = None) -> Self:
        """Raises `ValueError`, naming what is wrong. An empty variable counts as unset."""
        given = {name: environment.get(name) or usual for name, (usual, _) in VARIABLES.items()}
        for name, (_, rule) in VARIABLES.items():
            if faults := rule(given[name]):
                raise ValueError(f"{name} is {given[name]!r}: {faults[0]}")
        service = f"{given['SERVICE_NAME']}.{given['NAMESPACE']}.svc"
        hosts = (service,) if url is None else (service, _host_of(url))
        return cls(
            namespace=given["NAMESPACE"],
            secret=given["SECRET"],
            names=Names(given["CA_NAME"], given["CA_ORGANIZATION"], hosts),
            mutating_configuration=given["MUTATING_CONFIG"],
            validating_configuration=given["VALIDATING_CONFIG"],
            url=url and url.rstrip("/"),
        )


def _host_of(url: str) -> str:
    try:
        origin, _, login = read_url(url)
        if origin.scheme == "https" and not (login or {"?", "#"} & set(url)):
            return origin.host
    except Unavailable:
        pass
    raise ValueError("--url is like https://HOST:PORT, with no login and no query")
