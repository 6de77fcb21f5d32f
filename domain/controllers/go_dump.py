"""A pod template as the text that Kubernetes hashes: every Go field, with its type, in order."""

from functools import cache

from ..json_types import Json, Object
from ..objects.quantity import parse_quantity
from .template_layout import STRUCTS

_NIL = "<nil>"
_MAP_VALUES = {"map[string]string": "string", "v1.ResourceList": "resource.Quantity"}
_FORMATS = {"decimal": "DecimalSI", "binary": "BinarySI", "exponent": "DecimalExponent"}
# A template has no use for times of its own, so all count as unset.
_TIME = "{Time:(time.Time){wall:(uint64)0 ext:(int64)0 loc:(*time.Location)<nil>}}"


def dump(value: Json, type_: str) -> str:
    return f"({type_}){_bare(value, type_)}"


def _bare(value: Json, type_: str) -> str:
    if type_.startswith("*"):
        return _NIL if value is None else _bare(value, type_[1:])
    if type_.startswith("[]"):
        return f"[{' '.join(_bare(item, type_[2:]) for item in value)}]" if value else _NIL
    if type_ in STRUCTS:
        return _struct(value or {}, type_)
    if type_ in _MAP_VALUES:
        pairs = [f"{key}:{_bare(value[key], _MAP_VALUES[type_])}" for key in sorted(value or ())]
        return f"map[{' '.join(pairs)}]" if pairs else _NIL
    return _scalar(value, type_)


@cache
def _fields(type_: str) -> list[list[str]]:
    """The name, type and JSON key of each."""
    return [
        [*field.split(":"), field[0].lower() + field[1 : field.index(":")]][:3]
        for field in STRUCTS[type_].split()
    ]


def _struct(value: Object, type_: str) -> str:
    fields = (
        f"{name}:{dump(value.get(key) if key else value, inner)}"
        for name, inner, key in _fields(type_)
    )
    return f"{{{' '.join(fields)}}}"


def _scalar(value: Json, type_: str) -> str:
    match type_:
        case "bool":
            return "true" if value else "false"
        case "int32" | "int64":
            return str(value or 0)
        case "v1.Time":
            return _TIME
        case "resource.Quantity":
            return _quantity(value or "0")
        case "intstr.IntOrString":
            kind, number, text = (1, 0, value) if isinstance(value, str) else (0, value or 0, "")
            return f"{{Type:(intstr.Type){kind} IntVal:(int32){number} StrVal:(string){text}}}"
    return str(value or "")


def _quantity(text: str) -> str:
    """Go keeps the digits and their power of ten, or for a binary suffix the whole number."""
    quantity = parse_quantity(text)
    assert quantity is not None, "the server stores only quantities that it can read"
    if quantity.notation == "binary" or not quantity.value:
        amount, scale = quantity.scaled(), 0
    else:
        number = text.partition("e")[0].rstrip("numkMGTPE")
        amount = int(number.replace(".", ""))
        step = quantity.value / amount
        scale = len(str(step.numerator)) - len(str(step.denominator))
    spelling = text if text == "0" else quantity.spelling
    return (
        f"{{i:(resource.int64Amount){{value:(int64){amount} scale:(resource.Scale){scale}}} "
        f"d:(resource.infDecAmount){{Dec:(*inf.Dec)<nil>}} s:(string){spelling} "
        f"Format:(resource.Format){_FORMATS[quantity.notation]}}}"
    )
