"""What became of each policy in one review."""

from typing import Literal, NamedTuple, TypeAlias

from ..json_types import Object

# In references; in CUE and templates; in origins; anywhere else.
ErrorType: TypeAlias = Literal[
    "prepare_cue_params_error", "cue_execute_error", "cue_origin_error", "unknown"
]


class RuleError(Exception):
    """A rule cannot be evaluated."""

    def __init__(self, message: str, error_type: ErrorType | None = None) -> None:
        super().__init__(message)
        self.error_type = error_type


class Outcome(NamedTuple):
    """Of one override rule that matched, or of one validate policy whose selectors did."""

    kind: str  # the policy's
    policy: str  # its name, as NAMESPACE/NAME if it is namespaced
    error_type: ErrorType | None = None  # None if it ran without an error
    refused: bool = False
    message: str = ""  # of the error or the refusal
    change: tuple[Object, Object] | None = None  # before and after, if the rule changed something
    overriders: Object | None = None  # the rule's, with credentials masked
