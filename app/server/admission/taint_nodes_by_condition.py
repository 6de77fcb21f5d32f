"""A new Node is tainted as not ready, until a controller finds otherwise."""

from ....domain.json_types import Object
from ....domain.kinds.core.node_scheduling import tainted_not_ready
from .attempt import CREATE, Attempt


def mutate(attempt: Attempt) -> Object:
    return tainted_not_ready(attempt.object) if attempt.operation == CREATE else attempt.object
