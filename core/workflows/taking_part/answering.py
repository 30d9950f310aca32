"""A screen of questions: what it shows to one participant, and keeping what they answer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from core.recordings.labels.recognised import RECOGNISED
from core.recordings.labels.reported import REPORTED
from core.store import progress
from core.store.database import Store
from core.store.files import files_of
from core.store.participants import Participant
from core.studies.answers import check_answers, failed_checks, reported_labels
from core.studies.design import Design
from core.studies.flow import Screen
from core.studies.questions import Question
from core.studies.recognition import Item, Showing, line_up, said_seen
from core.studies.stimuli.pictures import picture_url, read_picture
from core.studies.stimuli.variant import Variant
from core.studies.study import Study


@dataclass(frozen=True)
class Answering:
    """One participant on one screen of questions."""

    store: Store
    study: Study
    participant: Participant
    design: Design
    screen: Screen
    turns_done: int  # how many of their pages the participant has seen

    def template_values(self) -> dict[str, Any]:
        """What assets/participant/questions.html needs."""
        files = files_of(self.store, self.study)
        return {
            "questions": self.screen.questions,
            "line_up": self._line_up,
            "picture_url": lambda name: picture_url(name, files),
            "picture_width": lambda name: read_picture(name, files).css_width,
        }

    def take(self, given: Mapping[str, str]) -> dict[str, str]:
        """Keep the answers and move on. Or keep nothing, and return what is wrong, by question."""
        questions, turn = self.screen.questions, self.screen.turn
        answers, problems = check_answers(questions, given, self.design.words)
        recognised = said_seen(self._line_up, given)
        if self._recognition and self._recognition.required and len(recognised) < len(self._line_up):
            problems[self._recognition.id] = self.design.words("every_picture")
        if problems:
            return problems
        if self.screen.task and self.screen.task.practice:
            progress.advance(self.store, self.participant)
            return {}

        by_turn: dict[int | None, dict[str, str]] = defaultdict(dict, {turn: dict(answers)})
        labels: dict[int, dict[str, dict[str, bool]]] = defaultdict(dict)
        if turn is not None:
            labels[turn][REPORTED.name] = reported_labels(questions, answers, self._slots_shown(turn))
        # A hit or a miss belongs to each trial that showed the creative, and a foil to the participant.
        for item, said_yes in recognised.items():
            if not item.showings:
                by_turn[None][item.id] = item.outcome(said_yes)
            for showing in item.showings:
                by_turn[showing.turn][item.id] = item.outcome(said_yes)
                labels[showing.turn].setdefault(RECOGNISED.name, {})[showing.slot] = said_yes
        progress.answer(self.store, self.participant, by_turn, labels, failed_checks(questions, answers))
        return {}

    @property
    def _recognition(self) -> Question | None:
        return next((question for question in self.screen.questions if question.type == "recognition"), None)

    @cached_property
    def _line_up(self) -> list[Item]:
        if self._recognition is None:
            return []
        return line_up(self._recognition, self.design.creatives, self._showings(), self.participant.token)

    def _showings(self) -> Iterator[Showing]:
        """Each time that a creative was put in front of the participant, or may yet be."""
        for number, turn in enumerate(self.participant.turns):
            variant = self.design.variant(turn.condition) or Variant()
            is_past = number < self.turns_done
            # The page of a turn to come may not be chosen yet, so any of its creatives could appear.
            creatives = variant.creatives
            if is_past:
                creatives = self.design.stimulus(turn.stimulus).shown_creatives(variant)
            for slot, creative in creatives.items():
                counts = is_past and not turn.practice and slot not in turn.hidden
                yield Showing(creative.name, number, slot, counts)

    def _slots_shown(self, number: int) -> list[str]:
        """The slots of a turn, less those that its variant removed and those that the page itself hid."""
        turn = self.participant.turns[number]
        variant = self.design.variant(turn.condition) or Variant()
        slots = self.design.stimulus(turn.stimulus).shown_slots(variant)
        return [slot for slot in slots if slot not in turn.hidden]
