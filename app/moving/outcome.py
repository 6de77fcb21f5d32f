"""What became of the objects that were to move."""

from attrs import define, field


@define
class Outcome:
    moved: int = 0
    unchanged: int = 0
    notes: list[str] = field(factory=list)
    failures: list[str] = field(factory=list)
