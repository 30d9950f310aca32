"""The recognition question: which creatives a participant is asked about, and what their answers mean."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.studies.design import Design, Questions, Task
from core.studies.questions import Question, part_id
from core.studies.stimuli.variant import Creative

YES, NO = "yes", "no"
# What is stored for an answer, by whether the creative was shown and whether they said that it was.
OUTCOMES = {
    (True, True): "hit",
    (True, False): "miss",
    (False, True): "false_alarm",
    (False, False): "correct_rejection",
}


@dataclass(frozen=True)
class Showing:
    """One time that a creative is put in a slot for a participant."""

    creative: str
    turn: int
    slot: str
    counts: bool  # false in practice, where the page hid the slot, and in a turn that is still to come


@dataclass(frozen=True)
class Item:
    """A creative that a participant is asked about. With no showings, it is a foil."""

    id: str  # of the answer
    creative: Creative
    showings: tuple[Showing, ...]

    def outcome(self, said_seen: bool) -> str:
        return OUTCOMES[bool(self.showings), said_seen]


def line_up(
    question: Question, creatives: Sequence[Creative], showings: Iterable[Showing], seed: str
) -> list[Item]:
    """The creatives that they were shown and the foils, in a random order that is the same for the same seed.

    A creative that they meet only in showings that do not count is neither, and is left out.
    """
    by_creative: dict[str, list[Showing]] = {}
    for showing in showings:
        by_creative.setdefault(showing.creative, []).append(showing)
    shown, foils = [], []
    for creative in creatives:
        counted = tuple(showing for showing in by_creative.get(creative.name, ()) if showing.counts)
        item = Item(part_id(question, creative.name), creative, counted)
        if counted:
            shown.append(item)
        elif creative.name not in by_creative:
            foils.append(item)
    chance = random.Random(seed)
    chance.shuffle(foils)
    items = shown + foils[: question.foils]
    chance.shuffle(items)
    return items


def said_seen(items: Iterable[Item], given: Mapping[str, str]) -> dict[Item, bool]:
    """Whether they said that they saw it, for each item that they answered."""
    return {item: given[item.id] == YES for item in items if given.get(item.id) in (YES, NO)}


def recognition_problems(design: Design) -> Iterator[str]:
    """A sentence for each thing that would leave a recognition question with no hits or no foils."""
    trials = 0
    for step in design.steps:
        if isinstance(step, Task) and not step.practice:
            trials += step.count
        elif isinstance(step, Questions):
            for question in step.questions:
                if question.type == "recognition":
                    yield from _problems(design, question, trials)


def _problems(design: Design, question: Question, trials_before: int) -> Iterator[str]:
    if not trials_before or not any(variant.creatives for variant in design.all_variants()):
        yield (
            f"The question '{question.id}' asks which creatives were seen, but none is shown before it. "
            "Let a level put a creative in a slot, and ask after the task."
        )
        return
    for cells in design.groups.values():
        shown = {creative.name for cell in cells for creative in cell.variant.creatives.values()}
        if len(shown) == len(design.creatives) and design.trials >= len(cells):
            yield (
                f"The question '{question.id}' would have no foil, because participants see every creative. "
                "Add a creative that no level shows."
            )
