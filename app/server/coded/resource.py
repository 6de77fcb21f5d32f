"""`Resource`: what a program says about a type of its own."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from ....domain.codec.json import copy_json
from ....domain.json_types import Object
from ....domain.kinds.custom.in_code import ANYTHING, VERBS, Outline, problems
from ....ports.kube_api import KubeApi
from ..admission.functions import Mutator, Validator
from ..plane import Plane
from .functions import Function, texts
from .registry import Registry
from .served import Behaviour, CodedType
from .subresources import Subresource

Rule: TypeAlias = Callable[[Object, Object | None], object]


class Resource:
    """A type that `Cluster.install` serves as a custom resource, with no definition.

    `prepare(new, old)` changes `new` in place or returns another. `validate(new, old)` returns or
    yields problems, such as `spec: Forbidden: spec is immutable`. On a create `old` is None. Each
    function in `selectable` gives an object's value for that field of a selector.
    """

    def __init__(
        self,
        api_version: str,
        kind: str,
        plural: str,
        *,
        singular: str | None = None,
        short_names: str | Iterable[str] = (),
        categories: str | Iterable[str] = (),
        namespaced: bool = True,
        schema: Object | None = None,
        verbs: str | Iterable[str] = VERBS,
        status: bool = False,
        prepare: Rule | None = None,
        validate: Rule | None = None,
        selectable: Mapping[str, Callable[[Object], str | int | None]] | None = None,
        admission: Iterable[Mutator | Validator] = (),
        subresources: Mapping[str, Subresource] | None = None,
    ) -> None:
        texts([api_version, kind, plural, singular or ""], "api_version, kind, plural and singular")
        names = {
            "plural": plural,
            "singular": singular or kind.lower(),
            "shortNames": texts(short_names, "short_names"),
            "kind": kind,
            "listKind": f"{kind}List",
            "categories": texts(categories, "categories"),
        }
        fields = _by_name(selectable, "selectable")
        self._behaviour = Behaviour(
            None if prepare is None else Function(prepare, "prepare"),
            None if validate is None else Function(validate, "validate"),
            {label: Function(each, f"field {label}") for label, each in fields.items()},
            _hooks(admission),
            _subresources(subresources),
        )
        self._outline = Outline(
            api_version,
            {key: value for key, value in names.items() if value != []},
            bool(namespaced),
            texts(verbs, "verbs"),
            bool(status),
            list(fields),
            {name: each._methods for name, each in self._behaviour.subresources.items()},
        )
        if found := list(problems(self._outline)):
            raise ValueError("; ".join(found))
        if not isinstance(schema, dict | None):
            raise TypeError(f"schema is an OpenAPI v3 schema as a dict, not {schema!r}")
        self._schema: Object = copy_json(ANYTHING if schema is None else schema)

    def __repr__(self) -> str:
        outline = self._outline
        given = (outline.api_version, outline.names["kind"], outline.names["plural"])
        return f"Resource{given!r}"

    def _install(self, api: KubeApi, plane: Plane | None) -> Callable[[], object]:
        if plane is None:
            raise TypeError(
                "a Resource runs inside the API server, so it can be installed only on a "
                "kubeling.Cluster itself; give a real cluster a CustomResourceDefinition, or serve "
                "the type beside it with "
                f"kubeling.Cluster(upstream=..., local=[{self._outline.api_version!r}])"
            )
        schema = self._schema
        if schema != ANYTHING:
            from .schemas import checked_schema

            schema = checked_schema(plane.catalog, self._outline, schema)
        type_ = CodedType(plane, self._outline, schema, self._behaviour)
        return plane.part(Registry).add(type_)


def _by_name(given: Mapping[str, object] | None, what: str) -> dict[str, object]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"{what} is a dict by name, not {given!r}")
    texts(given or (), f"the keys of {what}")
    return dict(given or {})


def _hooks(given: Iterable[object]) -> list[Mutator | Validator]:
    offered = list(given) if isinstance(given, Iterable) else [given]
    hooks = [each for each in offered if isinstance(each, Mutator | Validator)]
    if len(hooks) < len(offered):
        raise TypeError(f"admission is a list like [Validator(function)], not {given!r}")
    return hooks


def _subresources(given: Mapping[str, Subresource] | None) -> dict[str, Subresource]:
    offered = _by_name(given, "subresources")
    found = {name: each for name, each in offered.items() if isinstance(each, Subresource)}
    if len(found) < len(offered):
        raise TypeError(f"subresources is like {{'log': Subresource(function)}}, not {given!r}")
    return found
