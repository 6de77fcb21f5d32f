"""The `kubeling` logger, which is silent until the program sets up logging."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logging import Logger


@cache
def logger() -> "Logger":
    import logging

    log = logging.getLogger("kubeling")
    log.addHandler(logging.NullHandler())
    return log
