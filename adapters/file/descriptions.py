"""Prose for `kubectl explain`, read from the models of the installed `kubernetes` package.

The models' source is scanned as text: importing them takes seconds, and kubectl fetches these
documents before every apply.
"""

import re
from ast import literal_eval
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_CLASS = re.compile(r'^class \w+\(BaseModel\):\s+"""\s*(.*?)\s*(?:Attributes:|""")', re.M | re.S)
_FIELD = re.compile(r'^    (\w+): .*?Field\((.*?)description=("(?:[^"\\]|\\.)*")', re.M)
_ALIAS = re.compile(r'alias="([^"]+)"')


@cache
def _models() -> dict[str, Path]:
    """By file name without underscores, since acronyms are not split by any one rule."""
    package = find_spec("kubernetes")
    if package is None or package.origin is None:
        return {}
    files = (Path(package.origin).parent / "client" / "models").glob("*.py")
    return {file.stem.replace("_", ""): file for file in files}


@cache
def descriptions_of(type_name: str) -> Mapping[str, str]:
    qualified = type_name.lower().replace(".", "")
    plain = type_name.lower().partition(".")[2].replace(".", "")
    file = _models().get(qualified) or _models().get(plain)
    source = file.read_text(encoding="utf-8") if file else ""
    own = _CLASS.search(source)
    if own is None:
        return {}
    prose = {"": own[1]} if own[1] else {}
    for name, arguments, text in _FIELD.findall(source, own.end()):
        alias = _ALIAS.search(arguments)
        prose[alias[1] if alias else name] = literal_eval(text)
    return prose
