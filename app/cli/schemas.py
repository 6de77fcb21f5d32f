"""`kubeling schemas`."""

import argparse
import shlex
import sys
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

import orjson

from ...domain.json_types import Object
from ...ports.kube_api import KubeApi
from ..client.errors import ApiError
from ..client.resources import Resources
from .connecting import add_connection_arguments
from .failure import BAD_INPUT, REFUSED, Failed
from .moving import as_bad_input
from .signals import on_stop_signals
from .streams import write_output

if TYPE_CHECKING:
    from ..components.catalog.lookups import Lookups

SUMMARY = "List the types that a cluster serves, show one's fields, or serve them over HTTP."
_PORT = 8989


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "type", nargs="?", metavar="TYPE", help="a schema's id, or any name that kubectl takes"
    )
    add_connection_arguments(parser)
    parser.add_argument("-o", "--output", choices=("text", "json", "yaml"), help="default: text")
    parser.add_argument(
        "--as", dest="user", metavar="USER", help="show this user's view, or serve for this user"
    )
    parser.add_argument(
        "--as-group",
        dest="groups",
        action="append",
        default=[],
        metavar="GROUP",
        help="a group of that user; may be repeated",
    )
    parser.add_argument("--serve", action="store_true", help="serve the HTTP API on loopback")
    parser.add_argument("--port", type=int, metavar="N", help=f"default: {_PORT}; 0 is a free one")
    parser.add_argument(
        "--token-file",
        type=Path,
        metavar="FILE",
        help='serve for these users, with token,user,uid,"group,group" on each line',
    )
    parser.add_argument("--debug", action="store_true", help="log each rebuild and request")


def run(options: argparse.Namespace) -> int:
    import logging

    from ..log import logger
    from ..wiring.connection import connect

    _check(options)
    if options.serve or options.debug:
        logging.basicConfig(format="kubeling: %(message)s")
    if options.debug:
        logger().setLevel(logging.DEBUG)
    with as_bad_input(), connect(options.kubeconfig, context=options.context) as cluster:
        (_serve if options.serve else _show)(cluster.api, options)
    return 0


def _check(options: argparse.Namespace) -> None:
    has_user, has_tokens = options.user is not None, options.token_file is not None
    for is_wrong, why in (
        (options.groups and not has_user, "--as-group needs --as"),
        (has_user and has_tokens, "give --as or --token-file, not both"),
        (options.serve and (options.type or options.output), "--serve takes no TYPE and no -o"),
        (not options.serve and has_tokens, "--token-file needs --serve"),
        (not options.serve and options.port is not None, "--port needs --serve"),
    ):
        if is_wrong:
            raise Failed(why, BAD_INPUT)


def _show(api: KubeApi, options: argparse.Namespace) -> None:
    from ...domain.catalog.links import collection
    from ..components.catalog import reports
    from ..components.catalog.callers import impersonated
    from ..components.catalog.catalog import SchemaCatalog
    from ..components.catalog.rebuilding import UNWATCHED

    user = None if options.user is None else impersonated(api, options.user, options.groups).user
    with SchemaCatalog(api) as catalog:
        shown = catalog.view(user.name, groups=user.groups) if user else catalog
    for name, why in catalog.failures.items():
        if not why.startswith(UNWATCHED):  # which does not matter to one look
            print(f"warning: {name}: {why}", file=sys.stderr)
    schema = None if options.type is None else _named(shown, api, options.type)
    if options.output in (None, "text"):
        text = reports.field_table(schema) if schema else reports.resource_table(shown.resources())
        write_output(text.encode())
    else:
        write_output(_encoded(schema or collection(shown.schemas()), options.output))


def _named(shown: "Lookups", api: KubeApi, name: str) -> Object:
    if schema := shown.by_name(name):
        return schema
    try:
        served = Resources(api).named(name, None)
    except ApiError:
        raise Failed(f"there is no type {name!r}; `kubeling schemas` lists them", REFUSED) from None
    if schema := shown.by_gvr(served.group, served.version, served.plural):
        return schema
    raise Failed(f"the type {name!r} is outside this view", REFUSED)


def _encoded(value: Object, output: str) -> bytes:
    from ...domain.codec.yaml import write_yaml

    if output == "yaml":
        return write_yaml(value)
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _serve(api: KubeApi, options: argparse.Namespace) -> None:
    from ..components.catalog.catalog import SchemaCatalog
    from ..wiring.catalog import address_of, listen, one_token, tokens_in

    file, port = options.token_file, _PORT if options.port is None else options.port
    tokens = tokens_in(api, file) if file else one_token(api, options.user, options.groups)
    server = address_of(options.kubeconfig, options.context)
    stop: SimpleQueue[int] = SimpleQueue()
    with SchemaCatalog(api) as catalog:
        catalog.view("")  # fails now, and not at each request, if RBAC objects cannot be listed
        on_stop_signals(stop.put)
        with listen(catalog, api, tokens, port=port, server=server) as site:
            print(f"Serving at {site.url}/v1/schemas. Press Ctrl-C to stop.", file=sys.stderr)
            token = "" if file else f" KUBELING_TOKEN={next(iter(tokens))}"
            write_output(f"export KUBELING_URL={shlex.quote(site.url)}{token}\n")
            stop.get()
