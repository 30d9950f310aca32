"""A participant's way from consent to the ending: showing their screen, and taking what they did on it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from core.store import progress
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.files import files_of
from core.store.participants import Participant, find_participant
from core.store.recordings import has_full_recording
from core.store.studies import current_design, get_design
from core.studies.design import ENDINGS, Design, Task
from core.studies.flow import Screen, screens
from core.studies.spotlight import instructions
from core.studies.stimuli import Stimulus, ad_slots, render
from core.studies.stimuli.variant import Variant
from core.studies.study import Study
from core.studies.veil import shuttered, veil_settings
from core.studies.wording import Words
from core.workflows.standing import close_if_full
from core.workflows.taking_part.answering import Answering
from core.workflows.taking_part.replies import (
    Noted,
    Reload,
    Reply,
    ScreenReply,
    StimulusPage,
    ending_page,
)

Form = Mapping[str, str]
ANSWER_PREFIX = "q-"  # before a question's id, in the name of its field


@dataclass(frozen=True)
class Journey:
    """One request of a participant who has consented."""

    store: Store
    study: Study
    participant: Participant
    design: Design  # the one under which they began
    is_proven: bool  # they came with their secret token, and not just with their platform ID

    def respond(self, form: Form | None, is_researcher: bool = False) -> Reply:
        """Show the participant's screen or, given its form, take that and move on."""
        is_active = self.participant.status == "active"
        if form is None:
            progress.set_away(self.store, self.participant, False)
            return self._show() if is_active else self._ending(is_researcher)
        # A form from an earlier screen, as from a second tab, changes nothing.
        is_current = is_active and form.get("screen") == str(self.participant.screen)
        if "away" not in form:
            return self._submit(form) if is_current else Reload()
        if is_current:
            progress.set_away(self.store, self.participant, form["away"] == "1")
        return Noted()

    def ask_to_withdraw(self) -> ScreenReply:
        return ScreenReply("withdraw", self._words, {"title": self.design.title, "back": self._address})

    def withdraw(self) -> ScreenReply:
        erase_participant(self.store, self.study, self.participant.name)
        return ending_page(self._newest_design, "withdrawn", preview=self.participant.preview)

    def shown(self, turn: int) -> tuple[Stimulus, Variant | None]:
        """The page of one of the participant's turns, and the changes that its cell makes to it."""
        its = self.participant.turns[turn]
        return self.design.stimulus(its.stimulus), self.design.variant(its.condition)

    @cached_property
    def _screens(self) -> list[Screen]:
        return screens(self.design)

    @property
    def _screen(self) -> Screen:
        return self._screens[self.participant.screen]

    @cached_property
    def _answering(self) -> Answering:
        turns_done = sum(screen.kind == "stimulus" for screen in self._screens[: self.participant.screen])
        return Answering(self.store, self.study, self.participant, self.design, self._screen, turns_done)

    @property
    def _newest_design(self) -> Design:
        """The design for the endings and the quota. It is the newest, so a correction reaches everyone."""
        newest = current_design(self.store, self.study) or self.design
        if newest.language == self.design.language:
            return newest
        # They end in the language that they began in, with the newest codes and links.
        endings = {way: replace(getattr(newest, way), text=getattr(self.design, way).text) for way in ENDINGS}
        return replace(self.design, quota=newest.quota, **endings)

    @property
    def _words(self) -> Words:
        return self.design.words

    @property
    def _address(self) -> str:
        return address(self.study, self.participant)

    def _show(self) -> Reply:
        match self._screen:
            case Screen(kind="stimulus", task=Task() as task, turn=int(turn)):
                return self._stimulus_page(task, turn)
            case Screen(kind="briefing", task=Task() as task, turn=int(turn)):
                return self._briefing(task, turn)
            case Screen(kind="choice", task=Task() as task, turn=int(turn)):
                return self._choice(task, turn)
            case Screen(kind="saving"):
                return self._form(self._words("saving"), text=self._words("saving_text"), saving=True)
        return self._questions({}, {})

    def _submit(self, form: Form) -> Reply:
        match self._screen:
            case Screen(kind="stimulus", turn=int(turn)):
                self._end_task(turn, form)
            case Screen(kind="choice", task=Task() as task, turn=int(turn)):
                if form.get("stimulus") not in self._choices(task, turn):
                    return self._choice(task, turn, self._words("option_needed"))
                progress.choose(self.store, self.participant, turn, form["stimulus"])
            case Screen(kind="questions"):
                return self._answer(form)
            case Screen(kind="saving"):
                progress.finish(self.store, self.participant)
                if not self.participant.preview:
                    close_if_full(self.store, self.study, self._newest_design.quota)
            case _:
                progress.advance(self.store, self.participant)
        return Reload()

    def _briefing(self, task: Task, turn: int) -> ScreenReply:
        title = self.shown(turn)[0].label
        notes = [self._words("practice_note")] if task.practice else []
        if task.spotlight:
            notes.append(instructions(task.spotlight.resolved(), self._words))
        if task.time_limit_s:
            notes.append(self._time_allowed(task.time_limit_s))
        return self._form(
            self._words("practice" if task.practice else "task"),
            text=task.text.replace("{query}", title).replace("{title}", title),
            note=" ".join(notes),
            button=self._words("start"),
        )

    def _time_allowed(self, seconds: int) -> str:
        if seconds % 60:
            return self._words("seconds_allowed", count=seconds)
        return self._words("minutes_allowed", count=seconds // 60)

    def _stimulus_page(self, task: Task, turn: int) -> Reply:
        load = progress.load_page(self.store, self.participant, turn)
        seconds_left = task.time_limit_s - (time.time() - load.started_at) if task.time_limit_s else None
        if load.ended or (seconds_left is not None and seconds_left <= 0):
            progress.end_task(self.store, self.participant, turn)
            return Reload()
        stimulus, variant = self.shown(turn)
        settings: dict[str, Any] = {
            "key": load.key,
            "stream": load.stream,
            "screen": self.participant.screen,
            "seconds_left": seconds_left,
            "ads": ad_slots(stimulus, variant),
            "no_blockers": self.design.screening.ads_visible and not self.participant.preview,
        }
        html = render(stimulus, variant, files_of(self.store, self.study), self._words)
        if task.spotlight:
            html = shuttered(html, self._words)
            settings["spotlight"] = veil_settings(task.spotlight.resolved())
        return StimulusPage(html, self._words, settings)

    def _end_task(self, turn: int, form: Form) -> None:
        is_blocked = "ads_hidden" in form and self.design.screening.ads_visible
        reason = "ad_blocker" if is_blocked and not self.participant.preview else ""
        hidden = [slot for slot in ad_slots(*self.shown(turn)) if slot in form.get("hidden", "").split()]
        progress.end_task(self.store, self.participant, turn, reason, hidden)

    def _choice(self, task: Task, turn: int, problem: str = "") -> ScreenReply:
        choices = self._choices(task, turn)
        return self._form(self._words("choose"), 422 if problem else 200, choices=choices, problem=problem)

    def _choices(self, task: Task, turn: int) -> dict[str, str]:
        """The titles of the pages that may be chosen, by name."""
        turns = self.participant.turns
        pool = self.design.pool(task, self.design.cells.get(turns[turn].condition))
        seen = {each.stimulus for each in turns}
        return {name: self.design.stimulus(name).label for name in pool if name not in seen}

    def _questions(self, given: Mapping[str, str], problems: Mapping[str, str]) -> ScreenReply:
        screen = self._screen
        headings = {0: "instructions", 1: "one_question"}  # by the number of questions
        return self._form(
            screen.title or self._words(headings.get(len(screen.questions), "several_questions")),
            status=422 if problems else 200,
            text=screen.text,
            given=given,
            problems=problems,
            **self._answering.template_values(),
        )

    def _answer(self, form: Form) -> Reply:
        given = {
            name.removeprefix(ANSWER_PREFIX): value
            for name, value in form.items()
            if name.startswith(ANSWER_PREFIX)
        }
        problems = self._answering.take(given)
        return self._questions(given, problems) if problems else Reload()

    def _ending(self, is_researcher: bool) -> ScreenReply:
        participant, values = self.participant, self._frame()
        design = self._newest_design
        if participant.status == "finished" and is_researcher:
            values["own"] = {"study": self.study.name, "participant": participant.name}
        if participant.status == "finished" and has_full_recording(self.store, participant.id):
            values |= {"text": design.words("partly_saved"), "note": design.words("partly_saved_note")}
        if participant.status == "screened_out" and self.is_proven:
            values["text"] = design.words(f"screened_out_{participant.reason}")
        return ending_page(design, participant.status, **values)

    def _form(self, heading: str, status: int = 200, **values: Any) -> ScreenReply:
        number = self.participant.screen
        usual = {"heading": heading, "button": self._words("continue"), "screen": number}
        usual["progress"] = (number + 1) / len(self._screens)
        return ScreenReply("screen", self._words, self._frame() | usual | values, status)

    def _frame(self) -> dict[str, Any]:
        """The values of what stands around every screen."""
        way_out = {"withdraw": f"{self._address}/withdraw"} if self.is_proven else {"elsewhere": True}
        return {"title": self.design.title, "preview": self.participant.preview, **way_out}


def address(study: Study, participant: Participant) -> str:
    """The participant's own address. It shows whichever screen is next, so Back finds no earlier one."""
    return f"/s/{study.name}/{participant.token}"


def find_journey(store: Store, study: Study, token: str) -> Journey | None:
    participant = find_participant(store, study, token=token) if token.isprintable() else None
    return journey_of(store, study, participant, is_proven=True) if participant else None


def journey_of(store: Store, study: Study, participant: Participant, is_proven: bool) -> Journey:
    return Journey(store, study, participant, get_design(store, participant.design_id), is_proven)
