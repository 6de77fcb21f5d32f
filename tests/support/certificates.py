"""RSA keys for tests, which are slow to make and so are made once."""

import functools

from kubeling.adapters.http.identity import new_key
from kubeling.domain.webhook.certificates import Flaw, Pems, renewed
from kubeling.domain.webhook.installation import Installation

DAY = 86400
NOW = 1_800_000_000
NAMES = Installation.read({}).names


@functools.cache
def key(number):
    return new_key()


@functools.cache
def issued(at=NOW, names=NAMES, keys=(0, 1)):
    return renewed(Pems(), Flaw(True, "is missing"), [key(n) for n in keys], names, at)
