"""What to try, as a pure function of a kind, a mode and a seed."""

from random import Random
from typing import Any, NamedTuple

from . import changes as changing
from .changes import DROP, Change, changed, compact, dotted, find, paths

_MANAGERS = ["one", "two", "three"]
_PATCHES = ["merge", "strategic", "json"]
_VERBS = {
    "update": 5,
    "patch": 4,
    "apply": 4,
    "subresource": 5,
    "table": 1,
    "list": 1,
    "delete": 1,
}
# Subresources whose body is an object of another kind: where its schema is, and a valid one.
_FOREIGN = {
    "scale": ("apps/v1", "autoscaling/v1", "Scale", {"spec": {"replicas": 2}}),
    "binding": ("v1", "v1", "Binding", {"target": {"kind": "Node", "name": "node-1"}}),
    "eviction": ("v1", "policy/v1", "Eviction", {}),
    "token": ("v1", "authentication.k8s.io/v1", "TokenRequest", {"spec": {"audiences": ["a"]}}),
}
_DELETE_OPTIONS = [
    *[{}] * 3,
    *[{"propagationPolicy": policy} for policy in ("Foreground", "Background", "Orphan", "Bad")],
    *[{"gracePeriodSeconds": seconds} for seconds in (0, 600, -1)],
    *[{"orphanDependents": orphan} for orphan in (True, False)],
    {"orphanDependents": True, "propagationPolicy": "Orphan"},
    {"preconditions": {"uid": "another"}},
    {"preconditions": {"resourceVersion": "999999999"}},
    {"dryRun": ["All"]},
]


class Operation(NamedTuple):
    """One request. `body` is what `changes` are made to, if that is not the case's object."""

    verb: str
    changes: tuple = ()
    subresource: str = ""
    query: tuple = ()
    body: Any = None
    style: int = 0

    def __str__(self):
        words = [self.verb + (f"/{self.subresource}" if self.subresource else "")]
        words += [f"{name}={value}" for name, value in self.query]
        if self.verb == "delete":
            words.append(compact(self.body))
        return " ".join(words)


class Case(NamedTuple):
    kind: Any
    mode: str
    seed: int
    variant: str
    operations: tuple

    @property
    def base(self):
        return self.kind.bases[self.variant]


def modes(kind):
    return ["create"] if kind.stores == "nothing" else ["create", "sequence"]


def generate(kind, mode, seed):
    dice = Random(f"{kind.label} {mode} {seed}")
    variant = dice.choice(list(kind.bases))
    author = _Author(kind, kind.bases[variant], dice)
    operations = [author.dry_create(seed)] if mode == "create" else author.sequence()
    return Case(kind, mode, seed, variant, tuple(operations))


class _Author:
    def __init__(self, kind, base, dice):
        self.kind, self.base, self.dice = kind, base, dice
        # A large schema has so many rules that well-meant changes break some as well.
        self.harshness = 0.5 if len(changing.tour(kind.shape)) > 25 else 1.3
        self.has_few_rules = kind.entry.get("few rules", False)
        # So many more faults are tried on a kind that would otherwise refuse too little.
        self.leniency = kind.entry.get("leniency", 1)

    def changes(self, section="content", breaking=0.6, document=None, shape=None):
        dice, document = self.dice, document or self.base
        count, breaking = dice.choice([1, 1, 1, 2, 2, 3]), breaking * self.leniency
        broken = [dice.randrange(count)] if dice.random() < breaking * self.harshness else []
        if self.has_few_rules and dice.random() < breaking:
            count += round(3 * self.leniency**2)
            broken = range(count)
        drawn = []
        for index in range(count):
            where = dice.choices([section, "metadata", "status"], [87, 10, 3])[0]
            change = changing.draw(
                changed(document, drawn),
                shape or self.kind.shape,
                dice,
                section=where,
                breaking=index in broken,
            )
            drawn.append(change)
        return tuple(drawn)

    def validation(self):
        level = self.dice.choices(["", "Strict", "Ignore"], [90, 7, 3])[0]
        return (("fieldValidation", level),) if level else ()

    def dry_create(self, seed):
        """Even seeds take the fields in turn, so that a long enough run misses none."""
        changes = self.changes()
        if seed % 2 == 0:
            changes = changes[1:]
            breaking = self.dice.random() < 0.45 * self.leniency
            document, shape = changed(self.base, changes), self.kind.shape
            changes += (
                changing.visit(document, shape, self.dice, stop=seed // 2, breaking=breaking),
            )
        return Operation("create", changes, query=(("dryRun", "All"), *self.validation()))

    def sequence(self):
        dice = self.dice
        verbs = dice.choices(list(_VERBS), list(_VERBS.values()), k=dice.randint(2, 5))
        return [*self.opening(), *(op for verb in verbs for op in getattr(self, verb)())]

    def opening(self):
        """Store the object: changed if the server takes that, and otherwise as it is."""
        plain = Operation("create")
        if self.dice.random() < 0.3:
            plain = Operation("apply", query=(("fieldManager", "one"),))
        if self.kind.stores != "anything" or self.dice.random() < 0.5:
            return [plain]
        changes = self.changes(breaking=0.1)
        kept = tuple(
            change for change in changes if _name(changed(self.base, [change])) == _name(self.base)
        )
        return [plain._replace(changes=kept), Operation("ensure")]

    def update(self):
        return [Operation("update", self.changes(breaking=0.5), query=self.validation())]

    def patch(self):
        verb, style = self.dice.choice(_PATCHES), self.dice.randrange(1000)
        return [Operation(verb, self.changes(breaking=0.5), query=self.validation(), style=style)]

    def applier(self):
        force = (("force", "true"),) if self.dice.random() < 0.4 else ()
        return (("fieldManager", self.dice.choice(_MANAGERS)), *force)

    def apply(self):
        """Apply, and often again with less, which gives fields up."""
        dice = self.dice
        first = Operation("apply", self.changes(breaking=0.3), query=self.applier())
        if dice.random() < 0.5:
            return [first]
        droppable = [p for p in paths(self.base) if p[0] not in ("apiVersion", "kind", "metadata")]
        drops = dice.sample(droppable, min(len(droppable), dice.randint(0, 2)))
        query = first.query if dice.random() < 0.6 else self.applier()
        return [first, Operation("apply", tuple(Change(p, DROP) for p in drops), query=query)]

    def subresource(self):
        known = ("status", *_FOREIGN, *self.kind.entry.get("subresources", {}))
        if not (names := [name for name in self.kind.subresources if name in known]):
            return self.update()
        name = self.dice.choice(names + ["status"] * ("status" in names))
        operation = self.foreign(name) if name in _FOREIGN else self.partial(name)
        return [operation, *(self.table() if self.dice.random() < 0.3 else [])]

    def foreign(self, name):
        described_in, api_version, kind, content = _FOREIGN[name]
        head = {"apiVersion": api_version, "kind": kind}
        body = head | {"metadata": {"name": self.base["metadata"]["name"]}} | content
        shape = self.kind.catalog.shape(described_in, kind)
        changes = self.changes(document=body, shape=shape)[: self.dice.choice([0, 1, 1, 2])]
        # kube-apiserver retries an eviction whose precondition fails for ten seconds.
        changes = tuple(change for change in changes if "preconditions" not in str(change))
        verb = self.dice.choice(["update", "apply", *_PATCHES]) if name == "scale" else "create"
        query = self.applier() if verb == "apply" else ()
        return Operation(verb, changes, name, query, body)

    def partial(self, name):
        """Write through a subresource that takes the whole object and heeds a part of it."""
        dice = self.dice
        parts = dice.choice(self.kind.entry.get("subresources", {}).get(name, [{}]))
        start = tuple(Change(_parsed(path), value) for path, value in parts.items())
        document = changed(self.base, start)
        if name in ("status", "approval") or not start or dice.random() < 0.2:
            section = "status" if name in ("status", "approval") else "content"
            more = self.changes(section, 0.5, document)
        else:
            more = self.within(document, dice.choice(start).path)
        verb = dice.choice(["update", "update", "apply", *_PATCHES])
        query = self.applier() if verb == "apply" else ()
        more = more[: dice.choice([0, 1, 2, 4])] if start else more
        return Operation(verb, start + more, name, query, style=dice.randrange(1000))

    def within(self, document, path):
        """Changes to the part of `document` that is at `path`."""
        for _ in range(30):
            drawn = self.changes(breaking=0.5, document=document)
            if inside := tuple(change for change in drawn if change.path[: len(path)] == path):
                return inside
        return ()

    def table(self):
        return [Operation("table", query=(("includeObject", "None"),))]

    def list(self):
        dice, base = self.dice, self.base
        scalars = [p for p in paths(base) if not isinstance(find(base, p), dict | list)]
        fields = [dotted(p) for p in scalars if not any(isinstance(key, int) for key in p)]
        field = dice.choice([*self.kind.entry.get("selectable", []) * 6, "metadata.namespace"])
        field = dice.choice(fields) if dice.random() < 0.3 else field
        value = find(base, _parsed(field))
        value = dice.choice(["", "false", "0"]) if value is DROP else compact(value).strip('"')
        name = base["metadata"]["name"]
        selector = f"metadata.name={name},{field}{dice.choice(['=', '=', '==', '!='])}{value}"
        return [Operation("list", query=(("fieldSelector", selector),))]

    def delete(self):
        """Delete, perhaps while a finalizer holds the object, which is then let go."""
        delete = Operation("delete", body=self.dice.choice(_DELETE_OPTIONS))
        if self.kind.stores != "anything":
            return [delete._replace(body=delete.body | {"dryRun": ["All"]})]
        if self.dice.random() < 0.4:
            return [delete, Operation("get")]
        finalizers = ("metadata", "finalizers")
        hold = Operation("merge", (Change(finalizers, ["example.com/hold"]),))
        then = self.dice.choice([None, [], ["example.com/hold", "example.com/late"]])
        release = Operation("merge", (Change(finalizers, then),))
        return [hold, delete, *self.table(), release, Operation("get")]


def _name(document):
    return find(document, ("metadata", "name"))


def _parsed(path):
    return tuple(int(key) if key.isdigit() else key for key in path.split("."))
