"""The address of a cluster that has none, as the official clients need it."""

import hashlib
import os
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

# exec and port-forward open their own sockets, through any proxy in the environment, and so does
# a client built from this one's configuration. All of them refuse this scheme before they try.
_SCHEME = "in-process"
_ALLOWED_IN_TARGETS = "!$%&'()*+,/:;=?@"


def unreachable_configuration(configuration_class: type) -> Any:
    """A configuration that takes nothing from kubeconfigs or proxies and leads nowhere."""
    # DynamicClient caches discovery in a file named after the host, so clusters must not share one.
    host = f"{_SCHEME}://{os.urandom(8).hex()}.kubeling.invalid"
    configuration = configuration_class(host=host)
    configuration.proxy = None
    weakref.finalize(configuration, _remove_discovery_cache, host)
    return configuration


def target_of(url: str) -> str:
    """The path and query of `url`, as they would go on the wire."""
    _, _, target = url.partition("://")[2].partition("/")
    return quote("/" + target, safe=_ALLOWED_IN_TARGETS)


def _remove_discovery_cache(host: str) -> None:
    digest = hashlib.md5(host.encode(), usedforsecurity=False).hexdigest()
    with suppress(OSError):
        Path(tempfile.gettempdir(), f"osrcp-{digest}.json").unlink()
