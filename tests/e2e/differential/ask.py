"""Send hand-written requests to both servers; print the real answer and the difference.

Standard input holds YAML or JSON documents. A manifest is created as a dry run, at the path that
its kind implies, unless METHOD and PATH are given. A document with a `request` key is a step as
conformance scenarios have them (request, query, headers, body), and a list is several of those.
`$ns` is a fresh namespace, `$id` a fresh name and `$group` a fresh API group. Whatever the requests
create is removed at the end.
"""

import argparse
import sys
from contextlib import closing

import yaml

from . import compare, servers
from .arena import Arena, anonymous, filled
from .changes import DROP, Change, changed, compact, find
from .kinds import Catalog, group_path
from .steps import MEDIA
from .volatile import Veil


class _Loader(yaml.SafeLoader):
    """Leaves timestamps as the text that they are."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_yaml_str)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="differential.ask", description=__doc__)
    servers.add_arguments(parser)
    add = parser.add_argument
    add("method", nargs="?", type=str.upper, metavar="METHOD")
    add("path", nargs="?", metavar="PATH", help="with its query, if any")
    add("--type", choices=list(MEDIA), default="merge", help="of a PATCH")
    add("--store", action="store_true", help="really create manifests, for later steps to use")
    add("--quiet", action="store_true", help="leave out the objects that are returned")
    add("--managed-fields", action="store_true", help="print them too; they are always compared")
    arguments = parser.parse_args()
    if arguments.method and not arguments.path:
        parser.error("a METHOD needs a PATH")
    return arguments


def _documents(arguments):
    if arguments.method in ("GET", "DELETE"):
        return [None]
    documents = [d for d in yaml.load_all(sys.stdin, _Loader) if d is not None]
    if arguments.method:
        return documents
    return [item for d in documents for item in (d if isinstance(d, list) else [d])]


def _step(document, arguments, catalog, names):
    if arguments.method:
        headers = {"Content-Type": MEDIA[arguments.type]} if arguments.method == "PATCH" else {}
        request = f"{arguments.method} {arguments.path}"
        return {"request": request, "headers": headers, "body": document}
    if "request" in document:
        return document
    api_version = filled(document["apiVersion"], names)
    resource = catalog.resource(api_version, document["kind"])
    namespace = (document.get("metadata") or {}).get("namespace") or "$ns"
    scope = f"/namespaces/{namespace}" if resource["namespaced"] else ""
    request = f"POST {group_path(document['apiVersion'])}{scope}/{resource['name']}"
    query = {} if arguments.store else {"dryRun": "All"}
    return {"request": request, "query": query, "body": document}


def _lines(answer, arguments):
    body = answer.body
    yield from (f"  warning {warning}" for warning in answer.warnings)
    if answer.code >= 300 and isinstance(body, dict):
        causes = (body.get("details") or {}).get("causes") or []
        yield from (f"  {c.get('field')} [{c.get('reason')}] {c.get('message')}" for c in causes)
        if not causes:
            yield f"  {body.get('reason')}: {body.get('message')}"
    elif not arguments.quiet:
        hidden = [] if arguments.managed_fields else [Change(("metadata", "managedFields"), DROP)]
        yield f"  {compact(changed(body, hidden))}"


def _read(arena, server, step, names, veil):
    answer = server.ask(filled(step, names))
    method, target = filled(step["request"], names).split(" ", 1)
    name = find(answer.body, ("metadata", "name"))
    if answer.code == 201 and name is not DROP and "dryRun" not in f"{target}{step.get('query')}":
        path = target.partition("?")[0]
        path += f"/{name}" if method == "POST" else ""
        arena.adopt(server, path, answer.body.get("kind"))
    answer = anonymous(answer, names)
    veil.expect_generated_name(step.get("body"))
    return answer, compare.read(answer, veil)


def main():
    arguments = parse_arguments()
    documents = _documents(arguments)
    real, ours = servers.connect(arguments)
    kind = "Service" if "Service" in repr(documents) else ""
    veils = [Veil(repr(documents), kind) for _ in (real, ours)]
    differences = 0
    with closing(real), closing(ours), closing(Arena(real, ours)) as arena:
        names, catalog = arena.names(), Catalog(real)
        for number, document in enumerate(documents, 1):
            step = _step(document, arguments, catalog, names)
            answer, expected = _read(arena, real, step, names, veils[0])
            found = compare.difference(expected, _read(arena, ours, step, names, veils[1])[1])
            differences += found is not None
            verdict = f"DIFFERS in {found.aspect}" if found else "same"
            print(f"{number}. {step['request']} -> {answer.code}, {verdict}")
            marked = [f"  ! {line}" for line in found.lines] if found else []
            for line in (*_lines(answer, arguments), *marked):
                print(line)
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
