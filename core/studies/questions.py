"""The questions that a study can ask."""

from typing import Literal

from core.base.names import Name
from core.studies.parts import Count, Part, Wording, require_distinct

THE_AD = "ad"  # what a question is `about` when it means whichever ad the page showed
WITH_OPTIONS = ("likert", "choice", "several", "check")
BETWEEN_OPTIONS = "; "  # in the stored answer to a question that takes several


class Question(Part, frozen=True, kw_only=True):
    """A question, whose `type` says how it is answered.

    `likert` stores the option's number, from 1. `several` takes any number of the options. `check` is a
    choice with a right answer. `recognition` shows the study's creatives, and asks of each if it was seen.
    """

    id: Name
    text: Wording
    type: Literal["likert", "choice", "several", "number", "text", "check", "recognition"]
    options: tuple[Wording, ...] = ()
    pictures: tuple[str, ...] = ()  # one of the study's files for each option, shown in place of its words
    required: bool = True
    correct: str = ""  # check: the right option
    minimum: float | None = None  # the least value of a number, words of a text, or options of `several`
    maximum: float | None = None  # the most, in the same unit
    about: str = ""  # five-point likert after a task: the slot that it labels, or `ad` for the one shown
    foils: Count | None = None  # recognition: the most creatives to ask about that the person was not shown

    def __post_init__(self) -> None:
        if self.type in WITH_OPTIONS and len(self.options) < 2:
            raise ValueError(f"Question '{self.id}' needs two or more options")
        if self.type == "check" and self.correct not in self.options:
            raise ValueError(f"Question '{self.id}' needs one of its options as the correct one")
        if self.about and (self.type != "likert" or len(self.options) != 5):
            raise ValueError(
                f"Question '{self.id}' asks if a slot was noticed, so it needs a five-point Likert scale"
            )
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError(f"Question '{self.id}' has a lower limit above its upper limit")
        if self.pictures and len(self.pictures) != len(self.options):
            raise ValueError(
                f"Question '{self.id}' has {len(self.pictures)} pictures for {len(self.options)} options, "
                "and needs one for each"
            )
        if self.pictures or self.type == "several":
            require_distinct(f"options of '{self.id}'", self.options)
        if self.type == "several":
            self._check_several()

    @property
    def values(self) -> list[str]:
        """What is stored for each option."""
        if self.type == "likert":
            return [str(number) for number in range(1, len(self.options) + 1)]
        return [option.strip() for option in self.options]

    def _check_several(self) -> None:
        if any(BETWEEN_OPTIONS.strip() in option for option in self.options):
            raise ValueError(f"Question '{self.id}' has an option with a semicolon, which separates answers")
        if (self.minimum or 0) > len(self.options) or (self.maximum is not None and self.maximum < 1):
            raise ValueError(f"Question '{self.id}' cannot be answered within its limits")


def part_id(question: Question, part: str | int) -> str:
    """The name of one part of an answer: a box that was ticked, or a creative that was asked about."""
    return f"{question.id}.{part}"
