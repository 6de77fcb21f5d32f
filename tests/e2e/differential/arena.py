"""Plays cases on both servers under names of their own, and leaves nothing behind."""

import json
import re
import secrets
import time
from contextlib import ExitStack, closing
from itertools import count
from typing import Any, NamedTuple

from . import aggregation, compare
from .changes import find
from .servers import HUNG_UP
from .steps import object_path, step_for
from .volatile import Veil

_DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_MERGE = {"Content-Type": "application/merge-patch+json"}


class Outcome(NamedTuple):
    """`writes` and `refused` count the reference's answers. `steps` lead up to the `difference`,
    which the first `reach` operations are enough for.
    """

    writes: int
    refused: int
    difference: Any
    steps: list
    reach: int


def filled(value, names):
    text = re.sub(r"\$(id|ns|group|ip)\b", lambda match: names[match[1]], json.dumps(value))
    return json.loads(text)


def _is_established(definition):
    conditions = definition.get("status", {}).get("conditions") or []
    return any(c["type"] == "Established" and c["status"] == "True" for c in conditions)


# The real server's own controllers write to these soon after they are created.
_SETTLED = {
    "CustomResourceDefinition": _is_established,
    "FlowSchema": lambda schema: schema.get("status", {}).get("conditions"),
}


def remove(server, path):
    """Make the object at `path` go away, whatever holds it."""
    delete = {"request": f"DELETE {path}", "body": {"gracePeriodSeconds": 0}}
    answer = server.ask(delete)
    if answer.code == 404 or not isinstance(answer.body, dict) or path.startswith(_DEFINITIONS):
        return
    if answer.body.get("metadata", {}).get("finalizers"):
        release = {"metadata": {"finalizers": None}}
        answer = server.ask({"request": f"PATCH {path}", "headers": _MERGE, "body": release})
    if answer.code < 300 and find(answer.body, ("kind",)) == "Namespace":
        server.ask({"request": f"PUT {path}/finalize", "body": answer.body | {"spec": {}}})
        server.ask(delete)


class Arena:
    def __init__(self, real, ours):
        self.servers = real, ours
        self._run = secrets.token_hex(3)
        self._serial = count()
        self._namespaces = {}
        self._defined = {}
        self._cleanup = ExitStack()

    def close(self):
        self._cleanup.close()

    def _create(self, collection, body):
        path = f"{collection}/{body['metadata']['name']}"
        for server in self.servers:
            answer = server.ask({"request": f"POST {collection}", "body": body})
            # A failure on our side shows as a difference in the cases that depend on it.
            if answer.code != 201 and server is self.servers[0]:
                raise RuntimeError(f"cannot create {path}: {answer.code} {answer.body}")
            self.adopt(server, path, body["kind"])

    def _namespace(self, setting):
        """The namespace that has the labels and the objects which `setting` asks for."""
        key = repr(setting)
        if key not in self._namespaces:
            name = self._namespaces[key] = f"ns-{self._run}-{len(self._namespaces):02}"
            metadata = {"name": name, "labels": setting.get("labels", {})}
            body = {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
            self._create("/api/v1/namespaces", body)
            for plural, body in setting.get("holds", {}).items():
                self._create(f"/api/v1/namespaces/{name}/{plural}", body)
        return self._namespaces[key]

    def define(self, kind):
        """Install a custom kind's definition. The sooner, the less its first case waits."""
        if kind.definition and kind.label not in self._defined:
            names = {"group": f"x{self._run}.example.com"}
            self._create(_DEFINITIONS, filled(kind.definition, names))
            self._defined[kind.label] = time.monotonic() + self.servers[0].young_definition

    def adopt(self, server, path, kind):
        """Let a new object settle, and remove it when the arena closes."""
        self._cleanup.callback(remove, server, path)
        if kind in _SETTLED:
            server.wait(path, _SETTLED[kind])

    def names(self, setting=None):
        """What the placeholders stand for in one case."""
        serial = next(self._serial)
        unique = f"x{self._run}{serial % 0x10000:04x}"
        return {
            "id": unique,
            "ns": self._namespace(setting or {}),
            "group": f"{unique}.example.com",
            "ip": f"2001:db8:1{self._run[:3]}:1{self._run[3:]}::{serial % 0xFFFF + 1:x}",
        }

    def names_for(self, kind):
        if not kind.definition:
            return self.names(kind.entry.get("namespace"))
        self.define(kind)
        time.sleep(max(0, self._defined[kind.label] - time.monotonic()))
        return self.names() | {"group": f"x{self._run}.example.com"}

    def play(self, case):
        """Go through `case` on both servers, up to the first difference of substance.

        Gives None if the reference hangs up before that, since there is no answer to agree with.
        """
        names = self.names_for(case.kind)
        real, ours = (_replay(case, server, names) for server in self.servers)
        writes = refused = 0
        steps, first = [], (None, [], 0)
        with closing(real), closing(ours):
            for (reach, step, code, expected), (*_, got) in zip(real, ours, strict=False):
                if code == HUNG_UP:
                    return None
                steps.append(step)
                is_write = not step["request"].startswith("GET")
                writes += is_write
                refused += is_write and code >= 400
                found = compare.difference(expected, got)
                if found and not found.is_wording:
                    return Outcome(writes, refused, found, steps, reach)
                if found and not first[0]:
                    first = found, list(steps), reach
                if is_write and code < 300 and case.kind.name == "ClusterRole":
                    aggregation.catch_up(*self.servers, filled(object_path(case), names))
        return Outcome(writes, refused, *first)


def anonymous(answer, names):
    """`answer` with the placeholders back in, so that it reads the same in every run."""
    text = json.dumps(answer)
    for name in ("group", "ns", "id", "ip"):
        text = text.replace(names[name], f"${name}")
    return type(answer)(*json.loads(text))


def _replay(case, server, names):
    """Yield each step with its number, code and reading. Closing this removes what it stored."""
    path = filled(object_path(case), names)
    veil = Veil(repr((case.base, case.operations)), case.kind.name)
    is_stored = False
    try:
        for reach, operation in enumerate(case.operations, 1):
            if operation.verb == "ensure" and is_stored:
                continue
            live = None
            if operation.verb == "update":
                current = anonymous(server.ask({"request": f"GET {path}"}), names)
                live = current.body if current.code == 200 else None
            step = step_for(case, operation, live)
            answer = anonymous(server.ask(filled(step, names)), names)
            if operation.verb == "create":
                veil.expect_generated_name(step["body"])
            if answer.code == 201 and case.mode == "sequence" and not is_stored:
                is_stored = "dryRun" not in step.get("query", {})
                if is_stored and case.kind.name in _SETTLED:
                    server.wait(path, _SETTLED[case.kind.name])
            yield reach, step, answer.code, compare.read(answer, veil)
    finally:
        if is_stored:
            remove(server, path)
