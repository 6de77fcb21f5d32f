"""Print the module that lists the Go structs of a pod template, from a kube-apiserver program.

python tools/derive_template_layout.py KUBE_APISERVER >domain/controllers/template_layout.py
"""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from go_types import Field, Program

ROOT = ("k8s.io/api/core/v1", "PodTemplateSpec")
# Their fields are not what their JSON holds.
OPAQUE = {"resource.Quantity", "intstr.IntOrString", "v1.Time", "v1.FieldsV1"}
HEADER = '''"""The Go structs of a pod template. Written by tools/derive_template_layout.py.

A field is `Name:type`, then `:key` if its JSON key is not the name with a small first letter.
A struct that is inlined has the empty key.
"""

STRUCTS = {'''


def describe(program: Program, field: Field) -> str:
    wrappers, _ = program.unwrap(field.type_address)
    pointer = "*" if wrappers.startswith("*") else ""
    text = f"{field.name}:{pointer}{program.type_names(field.type_address)[0]}"
    key = field.tags["json"].partition(",")[0]
    return text if key == field.name[0].lower() + field.name[1:] else f"{text}:{key}"


def reachable(program: Program) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    pending = [address for address in program.structs if program.struct_name(address) == ROOT]
    while pending:
        address = pending.pop()
        name = program.type_names(address)[0]
        if name not in found and name not in OPAQUE:
            fields = program.fields(address)
            found[name] = [describe(program, field) for field in fields]
            cores = (program.unwrap(field.type_address)[1] for field in fields)
            pending += [core for core in cores if isinstance(core, int)]
    return found


def module(structs: dict[str, list[str]]) -> Iterator[str]:
    yield HEADER
    for name, fields in sorted(structs.items()):
        start = f'    "{name}": """'
        yield from textwrap.wrap(
            " ".join(fields) + '""",',
            width=100,
            initial_indent=start,
            subsequent_indent=" " * 8,
            break_long_words=False,
        )
    yield "}  # fmt: skip"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("\n".join(module(reachable(Program(Path(sys.argv[1]))))))
