"""The string formats that a custom resource's schema may name, and the readers behind them."""

import ipaddress
import re
import unicodedata
from collections.abc import Callable
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote

from ..objects.durations import SECOND, parse_duration
from ..objects.ip import parse_cidr, parse_ip

_EPOCH = date(1970, 1, 1).toordinal()
_DAYS_IN_400_YEARS = 146097
# The short names of a unit, then what its long names begin with.
_SPOKEN_UNITS = (
    (("ns",), "nano", 1),
    (("us", "\u00b5s"), "micro", 1000),
    (("ms",), "milli", 10**6),
    (("s",), "sec", SECOND),
    (("m",), "min", 60 * SECOND),
    (("h", "hr"), "hour", 3600 * SECOND),
    (("d",), "day", 86400 * SECOND),
    (("w", "wk"), "week", 7 * 86400 * SECOND),
)
_TIMESTAMP = r"(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))"


def _whole(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.ASCII)


def parse_spoken_duration(text: str) -> int | None:
    """A Go duration, or any text with amounts such as `3 days` in it."""
    exact = parse_duration(text).value_or(None)
    if exact is not None:
        return exact
    terms = []
    for amount, word in re.findall("(?<![0-9])([0-9]+)[ \t\n\f\r]*([A-Za-z\u00b5]+)", text):
        digits, word = amount.lstrip("0") or "0", word.lower()
        if len(digits) > 19 or int(digits) >= 2**63:
            return None
        units = (
            unit for short, stem, unit in _SPOKEN_UNITS if word in short or word.startswith(stem)
        )
        terms += [int(digits) * unit for unit in units]
    return (sum(terms) + 2**63) % 2**64 - 2**63 if terms else None


def _days_since_1970(year: int, month: int, day: int) -> int | None:
    try:
        ordinal = date(year or 400, month, day).toordinal()
    except ValueError:
        return None
    return ordinal - _EPOCH - (0 if year else _DAYS_IN_400_YEARS)


def parse_timestamp(text: str) -> tuple[int, int] | None:
    """An RFC 3339 time as nanoseconds since 1970, and its offset from UTC in seconds."""
    found = _whole(_TIMESTAMP, text)
    if not found:
        return None
    year, month, day, hour, minute, second = map(int, found.groups()[:6])
    hours, minutes = int(found[9] or 0), int(found[10] or 0)
    days = _days_since_1970(year, month, day)
    if days is None or hour > 23 or minute > 59 or second > 59 or hours > 24 or minutes > 60:
        return None
    offset = (hours * 3600 + minutes * 60) * (-1 if found[8] == "-" else 1)
    seconds = days * 86400 + hour * 3600 + minute * 60 + second - offset
    return seconds * SECOND + int((found[7] or "")[:9].ljust(9, "0")), offset


class Uri(NamedTuple):
    """`host` has its port; `path` and `query` are as they were written."""

    scheme: str
    user: str
    host: str
    path: str
    query: str


def parse_request_uri(text: str) -> Uri | str:
    """An absolute URI or an absolute path, or else why it is neither."""
    if re.search(r"[\x00-\x1f\x7f]", text):
        return "net/url: invalid control character in URL"
    if not text or text[0] == ":":
        return "missing protocol scheme" if text else "empty url"
    scheme, colon, rest = text.partition(":")
    if not colon or not _whole("[A-Za-z][-+.A-Za-z0-9]*", scheme):
        scheme, rest = "", text
    rest, _, query = rest.partition("?")
    if not rest.startswith("/") and text != "*":
        return Uri(scheme.lower(), "", "", "", query) if scheme else "invalid URI for request"
    user = host = ""
    if scheme and rest.startswith("//"):
        authority, slash, path = rest[2:].partition("/")
        (user, _, host), rest = authority.rpartition("@"), slash + path
    fault = _host_fault(host) or _user_fault(user) or escape_fault(rest)
    return fault or Uri(scheme.lower(), user, unquote(host), rest, query)


def escape_fault(text: str) -> str | None:
    found = re.search("%(?![0-9a-fA-F]{2}).{0,2}", text)
    return f'invalid URL escape "{found[0]}"' if found else None


def _user_fault(user: str) -> str | None:
    if not _whole(r"[-\w.:~!$&'()*+,;=%@]*", user):
        return "net/url: invalid userinfo"
    return escape_fault(user)


def _host_fault(host: str) -> str | None:
    address, bracket, port = host.rpartition("]")
    if not host.startswith("["):
        port = host[host.rfind(":") :] if ":" in host else ""
    elif not bracket:
        return "missing ']' in host"
    if not _whole(r"(:\d*)?", port):
        return f'invalid port "{port}" after host'
    name = host.partition("%25")[0] if host.startswith("[") else host
    if escaped := re.search("%(?!25)[0-7][0-9a-fA-F]", name):
        return f'invalid URL escape "{escaped[0]}"'
    if stray := re.search(r"[ #\\^`{|}]", host):
        shown = stray[0].replace("\\", "\\\\")
        return f'invalid character "{shown}" in host name'
    if host.startswith("[") and not _is_ipv6(address[1:].partition("%25")[0]):
        return "invalid IP-literal"
    return escape_fault(host)


def _is_ipv6(text: str) -> bool:
    try:
        return ipaddress.IPv6Address(text).scope_id is None
    except ValueError:
        return False


def _is_mac(text: str) -> bool:
    digits = "[0-9a-fA-F]"
    shapes = (
        rf"{digits}{{2}}([:-]){digits}{{2}}(\1{digits}{{2}})*",
        rf"{digits}{{4}}(\.{digits}{{4}})+",
    )
    size = len(re.sub("[-:.]", "", text))
    return size in (12, 16, 40) and any(_whole(shape, text) for shape in shapes)


def _is_hostname(text: str) -> bool:
    if len(text.encode()) > 255 or any(len(part.encode()) > 63 for part in text.split(".")):
        return False
    # Every letter becomes `a` and every symbol `0`, so that one ASCII pattern can judge.
    classes = {"L": "a", "S": "0"}
    shape = "".join(classes.get(unicodedata.category(char)[0], char) for char in text)
    return bool(_whole(r"[a\d]-?[a\d]{0,62}|([a\d]([-a\d]{0,61}[a\d])?\.)+a{2,63}", shape))


def _is_email(text: str) -> bool:
    atom = r"[^\x00-\x20\x7f()<>\[\]:;@\\,\".]++"
    dotted, quoted = rf"{atom}(?:\.{atom})*+", r'"(?:[^"\\\x00-\x08\x0a-\x1f\x7f]|\\.)'
    address = rf'(?:{dotted}|{quoted}++")@[ \t]*+(?:{dotted}|\[[0-9a-fA-F:.]++\])'
    comment = r"\([^()]*+\)"
    phrase = rf'(?:{atom}|{quoted}*+"|[. \t]|{comment})*+'
    mailbox = rf"[ \t]*+(?:{address}|{phrase}<[ \t]*+{address}>)(?:[ \t]|{comment})*+"
    if not all(map(parse_ip, re.findall(r"@\[([^\[\]]*)\]", text))):
        return False
    return bool(_whole(rf"{mailbox}|{phrase}:{mailbox};[ \t]*", text))


def _is_isbn10(text: str) -> bool:
    digits = re.sub("[- \t\n\f\r]", "", text)
    values = (10 if digit == "X" else int(digit) for digit in digits)
    return (
        bool(_whole(r"\d{9}[\dX]", digits))
        and sum(i * v for i, v in enumerate(values, 1)) % 11 == 0
    )


def _is_isbn13(text: str) -> bool:
    digits = re.sub("[- \t\n\f\r]", "", text)
    weighted = (int(digit) * (3 if i % 2 else 1) for i, digit in enumerate(digits))
    return bool(_whole(r"\d{13}", digits)) and sum(weighted) % 10 == 0


def _is_credit_card(text: str) -> bool:
    digits = re.sub("[^0-9]", "", text)
    issuers = (
        r"4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}"
        r"|(2131|1800|35\d{3})\d{11}"
    )
    luhn = (sum(divmod(int(digit) * (1 + i % 2), 10)) for i, digit in enumerate(digits[::-1]))
    return bool(_whole(issuers, digits)) and sum(luhn) % 10 == 0


def _is_date(text: str) -> bool:
    return parse_timestamp(f"{text}T00:00:00Z") is not None


def _is_date_time(text: str) -> bool:
    day, clock, *_ = [*text.lower().split("t"), ""]
    shape = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)"
    return _is_date(day) and bool(_whole(shape, clock))


def _pattern(pattern: str) -> Callable[[str], bool]:
    return lambda text: bool(_whole(pattern.replace(r"\h", "[0-9a-fA-F]"), text))


def _uuid(version: str, variant: str) -> Callable[[str], bool]:
    return _pattern(rf"\h{{8}}-?\h{{4}}-?{version}\h{{3}}-?{variant}\h{{3}}-?\h{{12}}")


_CHANNEL = r"[ \t\n\f\r]*(0|[1-9]\d?|1\d\d|2[0-4]\d|25[0-5])[ \t\n\f\r]*"
_BASE64 = "[A-Za-z0-9+/]"
_FORMATS: dict[str, Callable[[str], bool]] = {
    "bsonobjectid": _pattern(r"\h{24}"),
    "byte": _pattern(f"({_BASE64}{{4}})*{_BASE64}{{2}}(==|{_BASE64}=|{_BASE64}{{2}})"),
    "cidr": lambda text: parse_cidr(text) is not None,
    "creditcard": _is_credit_card,
    "date": _is_date,
    "datetime": _is_date_time,
    "duration": lambda text: parse_spoken_duration(text) is not None,
    "email": _is_email,
    "hexcolor": _pattern(r"#?(\h{3}|\h{6})"),
    "hostname": _is_hostname,
    "ipv4": lambda text: "." in text and parse_ip(text) is not None,
    "ipv6": _is_ipv6,
    "isbn": lambda text: _is_isbn10(text) or _is_isbn13(text),
    "isbn10": _is_isbn10,
    "isbn13": _is_isbn13,
    "mac": _is_mac,
    "password": lambda _: True,
    "rgbcolor": _pattern(rf"rgb\({_CHANNEL},{_CHANNEL},{_CHANNEL}\)"),
    "ssn": _pattern(r"\d{3}[- ]\d\d[- ]\d{4}"),
    "uri": lambda text: isinstance(parse_request_uri(text), Uri),
    "uuid": _uuid(r"\h", r"\h"),
    "uuid3": _uuid("3", r"\h"),
    "uuid4": _uuid("4", "[89abAB]"),
    "uuid5": _uuid("5", "[89abAB]"),
}


def is_known_format(name: str) -> bool:
    return name.replace("-", "") in _FORMATS


def matches_format(name: str, text: str) -> bool:
    """Dashes in a format's name do not count, and a format that is not known allows anything."""
    judge = _FORMATS.get(name.replace("-", ""))
    return judge is None or judge(text)
