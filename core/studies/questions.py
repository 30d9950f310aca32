"""The questions that a study can ask."""

from typing import Literal

from core.base.names import Name
from core.studies.parts import Part, Wording

THE_AD = "ad"  # what a question is `about` when it means whichever ad the page showed


class Question(Part, frozen=True, kw_only=True):
    id: Name
    text: Wording
    # `likert` stores the option's number, from 1. `check` is a choice with a right answer.
    type: Literal["likert", "choice", "number", "text", "check"]
    options: tuple[Wording, ...] = ()
    required: bool = True
    correct: str = ""  # check: the right option
    minimum: float | None = None  # number: the least value; text: the least number of words
    maximum: float | None = None  # likewise
    about: str = ""  # five-point likert after a task: the slot that it labels, or `ad` for the one shown

    def __post_init__(self) -> None:
        if self.type in ("likert", "choice", "check") and len(self.options) < 2:
            raise ValueError(f"Question '{self.id}' needs two or more options")
        if self.type == "check" and self.correct not in self.options:
            raise ValueError(f"Question '{self.id}' needs one of its options as `correct`")
        if self.about and (self.type != "likert" or len(self.options) != 5):
            raise ValueError(f"Question '{self.id}' labels a slot, so it must be a five-point likert")
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError(f"Question '{self.id}' has a minimum above its maximum")
