"""`/s/<study>/<token>`: shows a participant's current screen, and takes what they did on it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from core.recordings.labels.reported import REPORTED, label_of_rating
from core.store import progress
from core.store.database import Store
from core.store.erasure import erase_participant
from core.store.files import read_file
from core.store.participants import Participant, find_participant
from core.store.studies import current_design, get_design
from core.studies.design import Design, Task
from core.studies.flow import Screen, check_answers, failed_checks, screens
from core.studies.questions import THE_AD
from core.studies.stimuli import Stimulus, ad_slots, render
from core.studies.stimuli.text import TextPage
from core.studies.study import Study
from dashboard.server.entrance import COOKIE, WITHDRAWN, address, withdrawn_page
from dashboard.server.web import PAGE_HEADERS, page, set_cookie, templates

SCREENED_OUT = {
    "pointer": "This study needs a computer with a mouse or a touchpad, so it cannot run on this device.",
    "window": "This study needs a larger browser window than this one.",
    "ad_blocker": "A content blocker hides part of this study, so it cannot run in this browser.",
}


def take_part(request: Request, study: Study, form: Mapping[str, str] | None) -> Response:
    journey = _find(request, study)
    if journey.participant.status != "active":
        researcher = request.app.state.access.is_researcher(request.cookies)
        return journey.ending(researcher) if form is None else journey.onward()
    if form is None:
        return journey.show()
    # A form from an earlier screen, as from a second tab, changes nothing.
    return journey.submit(form) if form.get("screen") == str(journey.participant.screen) else journey.onward()


def withdraw(request: Request, study: Study, form: Mapping[str, str] | None) -> Response:
    journey = _find(request, study)
    if form is None:
        return page("withdraw", title=journey.design.title, back=address(study, journey.participant))
    erase_participant(journey.store, study, journey.participant.name)
    if journey.participant.preview:
        return withdrawn_page()
    return set_cookie(withdrawn_page(), request, COOKIE, WITHDRAWN, f"/s/{study.name}")


def _find(request: Request, study: Study) -> "Journey":
    store, token = request.app.state.access.store, request.path_params["token"]
    participant = find_participant(store, study, token=token) if token.isprintable() else None
    if participant is None:
        raise HTTPException(
            404, "Nothing is held under this link. If you withdrew, your data has been erased."
        )
    return Journey(store, study, participant, get_design(store, participant.design_id))


@dataclass(frozen=True)
class Journey:
    store: Store
    study: Study
    participant: Participant
    design: Design

    @property
    def screen(self) -> Screen:
        return screens(self.design)[self.participant.screen]

    def onward(self) -> Response:
        return RedirectResponse(address(self.study, self.participant), 303)

    def ending(self, researcher: bool) -> Response:
        if self.participant.status == "finished":
            text = "You have finished, and everything is saved."
            own = {"study": self.study.name, "participant": self.participant.name} if researcher else None
            return self._page("ending", heading="Thank you", text=text, ending=self.design.finished, own=own)
        text = SCREENED_OUT[self.participant.reason] + " Thank you for your time."
        return self._page(
            "ending", heading="Sorry, not this time", text=text, ending=self.design.screened_out
        )

    def show(self) -> Response:
        match screen := self.screen:
            case Screen(kind="stimulus", task=Task() as task, turn=int(turn)):
                return self._show_stimulus(task, turn)
            case Screen(kind="briefing", task=Task(time_limit_s=limit), turn=int(turn)):
                label = _label(self._stimulus(turn))
                text = screen.text.replace("{query}", label).replace("{title}", label)
                note = f"You have {_spell(limit)} once you start." if limit else ""
                return self._form("Your task", text=text, note=note, button="Start")
            case Screen(kind="choice", task=Task() as task):
                return self._form("Choose one", choices=self._choices(task))
            case Screen(kind="saving"):
                return self._form("Saving…", text="Please keep this page open for a moment.", saving=True)
        return self._questions({}, {})

    def submit(self, form: Mapping[str, str]) -> Response:
        store, participant = self.store, self.participant
        match screen := self.screen:
            case Screen(kind="stimulus", turn=int(turn)):
                blocked = (
                    self.design.screening.ads_visible and "ads_hidden" in form and not participant.preview
                )
                progress.end_task(store, participant, turn, "ad_blocker" if blocked else "")
            case Screen(kind="choice", task=Task() as task, turn=int(turn)):
                if form.get("stimulus") in self._choices(task):
                    progress.choose(store, participant, turn, form["stimulus"])
            case Screen(kind="questions", questions=questions):
                given = {name.removeprefix("q-"): value for name, value in form.items() if name[:2] == "q-"}
                answers, problems = check_answers(questions, given)
                if problems:
                    return self._questions(given, problems)
                failed = failed_checks(questions, answers)
                progress.answer(
                    store,
                    participant,
                    screen.turn,
                    answers,
                    {REPORTED.name: self._labels(screen, answers)},
                    failed,
                )
            case Screen(kind="saving"):
                progress.finish(store, participant, (current_design(store, self.study) or self.design).quota)
            case _:
                progress.advance(store, participant)
        return self.onward()

    def _show_stimulus(self, task: Task, turn: int) -> Response:
        load = progress.load_page(self.store, self.participant, turn)
        seconds_left = task.time_limit_s - (time.time() - load.started_at) if task.time_limit_s else None
        if load.ended or (seconds_left is not None and seconds_left <= 0):
            progress.end_task(self.store, self.participant, turn)
            return self.onward()
        stimulus, condition = self._stimulus(turn), self.design.condition(self.participant.condition)
        settings = {
            "key": load.key,
            "stream": load.stream,
            "screen": self.participant.screen,
            "seconds_left": seconds_left,
            "ads": ad_slots(stimulus, condition) if self.design.screening.ads_visible else [],
        }
        html = render(stimulus, condition, partial(read_file, self.store, self.study))
        script = templates.get_template("script.html").render(settings=settings)
        return HTMLResponse(html + script, headers=PAGE_HEADERS)

    def _labels(self, screen: Screen, answers: Mapping[str, str]) -> dict[str, bool]:
        """An answer about "the ad" labels a slot only where exactly one ad was shown."""
        labels = {}
        for question in screen.questions:
            if question.about and question.id in answers and screen.turn is not None:
                shown = ad_slots(
                    self._stimulus(screen.turn), self.design.condition(self.participant.condition)
                )
                slots = shown if question.about == THE_AD else [question.about]
                label = label_of_rating(int(answers[question.id]))
                if len(slots) == 1 and label is not None:
                    labels[slots[0]] = label
        return labels

    def _stimulus(self, turn: int) -> Stimulus:
        return self.design.stimulus(self.participant.stimuli[turn])

    def _choices(self, task: Task) -> dict[str, str]:
        unseen = (name for name in self.design.pool(task) if name not in self.participant.stimuli)
        return {name: _label(self.design.stimulus(name)) for name in unseen}

    def _questions(self, given: Mapping[str, str], problems: Mapping[str, str]) -> Response:
        screen = self.screen
        usual = {0: "Instructions", 1: "One question"}.get(len(screen.questions), "A few questions")
        return self._form(
            screen.title or usual,
            status=422 if problems else 200,
            text=screen.text,
            questions=screen.questions,
            given=given,
            problems=problems,
        )

    def _form(self, heading: str, button: str = "Continue", **values: Any) -> Response:
        number = self.participant.screen
        share = (number + 1) / len(screens(self.design))
        return self._page("screen", heading=heading, button=button, screen=number, progress=share, **values)

    def _page(self, template: str, **values: Any) -> Response:
        leave = address(self.study, self.participant) + "/withdraw"
        return page(
            template, title=self.design.title, preview=self.participant.preview, withdraw=leave, **values
        )


def _label(stimulus: Stimulus) -> str:
    return stimulus.title if isinstance(stimulus, TextPage) else stimulus.query or stimulus.name


def _spell(seconds: int) -> str:
    amount, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
    return f"{amount} {unit}{'s' * (amount != 1)}"
