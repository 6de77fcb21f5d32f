"""The blocks of PEM text, found as Go finds them: whatever is no whole block is passed over."""

from binascii import a2b_base64
from collections.abc import Iterator
from typing import NamedTuple

_BEGIN, _END, _DASHES = b"\n-----BEGIN ", b"\n-----END ", b"-----"


class Block(NamedTuple):
    label: str
    has_headers: bool
    content: bytes


def pem_blocks(text: bytes) -> Iterator[Block]:
    for piece in (b"\n" + text).split(_BEGIN)[1:]:
        inside, _, after = piece.partition(_END)
        opening, *lines = inside.split(b"\n")
        opening, closing = opening.rstrip(b" \t\r"), after.partition(b"\n")[0].rstrip(b" \t\r")
        if opening != closing or not opening.endswith(_DASHES):
            continue
        headers = next((at for at, line in enumerate(lines) if b":" not in line), len(lines))
        try:
            content = a2b_base64(b"".join(b"".join(lines[headers:]).split()), strict_mode=True)
        except ValueError:
            continue
        yield Block(opening.removesuffix(_DASHES).decode(errors="replace"), headers > 0, content)
