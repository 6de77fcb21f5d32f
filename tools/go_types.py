"""Read the struct types out of a 64-bit Go ELF program's reflection data.

The protobuf descriptors in kube-apiserver lack what a faithful decoder needs: JSON names, inline
fields, and whether a field is a pointer. Go's own type data has all of it.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SCALARS = {1: "bool", 2: "int64", 5: "int32", 6: "int64", 8: "byte", 14: "float64", 24: "string"}
MAP, POINTER, SLICE, STRUCT = 21, 22, 23, 25
LOADABLE_SEGMENT = 1


class Field(NamedTuple):
    name: str
    type_address: int
    tags: dict[str, str]


class Program:
    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        (table,) = struct.unpack_from("<Q", self.data, 32)
        size, count = struct.unpack_from("<HH", self.data, 54)
        headers = (struct.unpack_from("<IIQQQQ", self.data, table + i * size) for i in range(count))
        self.segments = [
            (address, offset, length)
            for kind, _, offset, address, _, length in headers
            if kind == LOADABLE_SEGMENT
        ]
        self.structs = list(self._named_structs())
        self.base = self._solve_base()

    def _offset(self, address: int) -> int:
        for start, offset, length in self.segments:
            if start <= address < start + length:
                return address - start + offset
        raise LookupError(f"address {address:#x} is not in the file")

    def _read(self, layout: str, address: int) -> int:
        return struct.unpack_from(layout, self.data, self._offset(address))[0]

    def _named_structs(self) -> Iterator[int]:
        for start, offset, length in self.segments:
            kinds = self.data[offset + 23 : offset + length - 80 : 8]
            for slot, kind in enumerate(kinds):
                at = offset + slot * 8
                if kind & 31 != STRUCT or self.data[at + 20] & 5 != 5:
                    continue
                address = start + slot * 8
                if struct.unpack_from("<Q", self.data, at + 56)[0] == address + 96:
                    yield address

    def _text(self, offset: int) -> tuple[str, int]:
        length = shift = 0
        while True:
            byte = self.data[offset]
            length, shift, offset = length | (byte & 127) << shift, shift + 7, offset + 1
            if byte < 128:
                return self.data[offset : offset + length].decode(errors="replace"), offset + length

    def _name_and_tag(self, address: int) -> tuple[str, str]:
        offset = self._offset(address)
        name, end = self._text(offset + 1)
        return name, self._text(end)[0] if self.data[offset] & 2 else ""

    def _solve_base(self) -> int:
        """Names are offsets from one base; a type whose name is known gives it away."""
        known = b"*intstr.IntOrString"
        places = [
            m.start() - 1 for m in re.finditer(re.escape(bytes([len(known)]) + known), self.data)
        ]
        for address in self.structs:
            if [field.name for field in self.fields(address)] != ["Type", "IntVal", "StrVal"]:
                continue
            for start, offset, length in self.segments:
                for place in (p for p in places if offset <= p < offset + length):
                    base = place - offset + start - self._read("<i", address + 40)
                    package, _ = self._name_and_tag(base + self._read("<i", address + 80))
                    if package == "k8s.io/apimachinery/pkg/util/intstr":
                        return base
        raise LookupError("this program holds no intstr.IntOrString")

    def fields(self, address: int) -> list[Field]:
        found = []
        for index in range(self._read("<Q", address + 64)):
            entry = address + 96 + index * 24
            name, tag = self._name_and_tag(self._read("<Q", entry))
            tags = dict(re.findall(r'(\w+):"([^"]*)"', tag))
            found.append(Field(name, self._read("<Q", entry + 8), tags))
        return found

    def struct_name(self, address: int) -> tuple[str, str]:
        """The import path and the name of a named struct."""
        name, _ = self._name_and_tag(self.base + self._read("<i", address + 40))
        package, _ = self._name_and_tag(self.base + self._read("<i", address + 80))
        return package, name.rpartition(".")[2]

    def type_names(self, address: int) -> list[str]:
        """How Go spells a type and those of its elements, outermost first, without pointers."""
        kind = self._read("B", address + 23) & 31
        name, _ = self._name_and_tag(self.base + self._read("<i", address + 40))
        own = [name.removeprefix("*")] if kind != POINTER else []
        if kind not in (POINTER, SLICE, MAP):
            return own
        return own + self.type_names(self._read("<Q", address + (56 if kind == MAP else 48)))

    def unwrap(self, address: int) -> tuple[str, str | int]:
        """A type as its wrappers (`*`, `[]`, `{}` for a map) and a scalar or a struct's address."""
        wrappers = ""
        while (kind := self._read("B", address + 23) & 31) in (POINTER, SLICE, MAP):
            wrappers += {POINTER: "*", SLICE: "[]", MAP: "{}"}[kind]
            address = self._read("<Q", address + (56 if kind == MAP else 48))
        return wrappers, address if kind == STRUCT else SCALARS[kind]
