"""The way to evaluate the CUE in a policy."""

from typing import Protocol

from ..domain.json_types import Json, Object


class CueEvaluator(Protocol):
    """Evaluates CUE with its standard library, and with no files, commands, modules or network.

    Both methods raise `ValueError` for a fault in the text or the data, `TimeoutError` once the
    evaluator's time limit has passed, and another `OSError` if it cannot run at all. The message
    is shown to the policy's author. Equal arguments give equal results. Safe from any thread.
    """

    def check(self, source: str, /) -> None:
        """Raise if `source` does not parse, or has a conflict or an unknown name.

        Values that are still open are fine, and so are tags that nothing sets.
        """

    def evaluate(self, source: str, data: Object, expression: str, /) -> Json:
        """The value of `expression` at the top level of `source` unified with `data`.

        It must be concrete; other fields need not be. `data` is never read as CUE text.
        """
