"""The name of a signer: a domain, a slash and a path."""

from ...objects import names
from ...objects.field_errors import Errors, invalid, required, too_long
from ...objects.wording import quote

_LONGEST = 571
_SHAPE = "must be a fully qualified domain and path of the form 'example.com/signer-name'"


def _first_bad_part(path: str, text: str, rule: names.NameRule) -> Errors:
    for part in text.split("."):
        if problems := rule(part):
            detail = f"validating label {quote(part)}"
            return [invalid(path, text, f"{detail}: {problem}") for problem in problems]
    return ()


def validate_signer_name(name: str, path: str) -> Errors:
    if not name:
        yield required(path)
        return
    if name.count("/") != 1:
        yield invalid(path, name, _SHAPE)
        return
    domain, signer = name.split("/")
    if len(domain.encode()) > 253:
        yield too_long(path, 253)
    yield from _first_bad_part(path, domain, names.dns_label)
    if "." not in domain:
        yield invalid(
            path, domain, "should be a domain with at least two segments separated by dots"
        )
    yield from _first_bad_part(path, signer, names.dns_subdomain)
    if len(name.encode()) > _LONGEST:
        yield too_long(path, _LONGEST)
