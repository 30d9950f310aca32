"""Every screen, ending and refusal of a study, in the study's language."""

import json

import pytest
import regex
from bs4 import BeautifulSoup
from msgspec.structs import replace
from starlette.testclient import TestClient

from core.base.errors import HeedlabError
from core.store.database import StoreLostError
from core.store.studies import set_state
from core.store.tables import answers_table
from core.studies.design import Ending, Recruitment
from core.studies.design_file import Package
from core.studies.languages import SHIPPED
from core.studies.spotlight import SpotlightSetting
from core.studies.wording import ENGLISH, PLACEHOLDER, Words, messages
from core.workflows import building
from dashboard.server.access import Access
from dashboard.server.arrivals import ArrivalLimit
from dashboard.server.routes import public_app
from dashboard.server.web import MAX_FORM_BYTES
from harness.languages import every_screen, open_with_pictures
from harness.participant import Participant

GOOD = {"number": "2,5", "text": "一 二 三", "several.1": "yes", "several.2": "yes"}
WRONG = (
    {"q-number": "1", "q-text": "一", "q-several.1": "yes"},
    {"q-number": "51", "q-text": "一 " * 13} | {f"q-several.{n}": "yes" for n in (1, 2, 3, 4)},
    {"q-number": "?", "q-text": "一" * 10_001},
)


def with_spotlights(design):
    """The picture gets a spotlight that follows the pointer, and the text one that follows clicks."""
    presets = {("image",): "mouseview", ("text",): "bubbleview"}

    def changed(step):
        preset = presets.get(getattr(step, "stimuli", ()))
        return replace(step, spotlight=SpotlightSetting(preset=preset)) if preset else step

    return replace(design, steps=tuple(map(changed, design.steps)))


class Walk:
    """Takes part in every way there is, on a server in this process, and keeps each page that it gets."""

    def __init__(self, store, monkeypatch, design):
        self.store, self.monkeypatch = store, monkeypatch
        self.app = public_app(Access(store))
        self.study = open_with_pictures(store, with_spotlights(design))
        self.pages = []

    def arrive(self, **parameters):
        http = TestClient(self.app)
        http.event_hooks["response"].append(self._keep)
        return Participant("", self.study.name, http, **parameters)

    def _keep(self, response):
        if response.read():
            self.pages.append(BeautifulSoup(response.text, "lxml"))

    def revise(self, **changes):
        stored = building.design_of(self.store, self.study)
        building.revise(self.store, self.study, Package(replace(stored, **changes)))

    def finish(self, person):
        while person.page.form or person.on_stimulus:
            if person.page.select("[name=stimulus]"):
                person.submit()
            if person.page.select("[name=q-number]"):
                for answers in WRONG:
                    assert person.submit(**answers).response.status_code == 422
            after = person.submit() if person.on_stimulus else person.step(**GOOD)
            after.response.raise_for_status()
        return person

    def everywhere(self):
        self.arrive().submit(consent="decline")
        for number, device in enumerate(({"pointer": "touch"}, {"width": 300}, {"ads_hidden": 1})):
            self.arrive(PROLIFIC_PID=f"id{number}").consent(**device)
        self.arrive(PROLIFIC_PID="id0")
        self._finish_in_full_and_in_part()
        self._withdraw()
        self._be_refused()
        self.revise(quota=2)
        self.arrive().consent()
        self.arrive()
        for state in ("paused", "closed"):
            set_state(self.store, self.study, state)
            self.arrive()
        return self.pages

    def _finish_in_full_and_in_part(self):
        person = self.arrive()
        self.revise(consent="…", finished=Ending(code="123", redirect="http://127.0.0.1/"))
        self.finish(person.consent().consent())
        with self.monkeypatch.context() as patch:
            patch.setattr("core.workflows.taking_part.journey.has_full_recording", lambda *_: True)
            person.reload()

    def _withdraw(self):
        person = self.arrive(PROLIFIC_PID="id9", SESSION_ID="1").consent()
        self.arrive(PROLIFIC_PID="id9", SESSION_ID="1")
        self.arrive(PROLIFIC_PID="id9", SESSION_ID="2")
        person.http.get(f"{person.response.url}/withdraw")
        person.http.post(f"{person.response.url}/withdraw")
        person.http.cookies.clear()
        person.reload()

    def _be_refused(self):
        self.arrive(preview="1")
        self.arrive(PROLIFIC_PID="1" * 300)
        self.arrive().submit(consent="agree")
        self.arrive().submit(consent="1" * MAX_FORM_BYTES)
        self.arrive().http.get(f"/s/{self.study.name}/1/2/3")
        with self.monkeypatch.context() as patch:
            patch.setattr(ArrivalLimit, "BURST", 0)
            self.arrive().consent()
        faults = {
            "core.workflows.taking_part.entrance.require_place": HeedlabError,
            "dashboard.server.routes.find_study": StoreLostError,
        }
        for function, error in faults.items():
            with self.monkeypatch.context() as patch:
                patch.setattr(function, failing(error("Something in English")))
                self.arrive()
        self.revise(recruitment=Recruitment(required=True))
        self.arrive()
        self.revise(recruitment=Recruitment())


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def words_on(page):
    """What can be read or heard on a page, with what its script may put there."""
    script = page.select_one("script[data-settings]")
    said = json.loads(script["data-settings"])["words"] if script else {}
    labels = [tag[name] for name in ("alt", "aria-label", "title") for tag in page.select(f"[{name}]")]
    by_script = [text for name, text in said.items() if name not in ("language", "direction")]
    shutter = "".join(style.string for style in page.select("[data-heed-shutter]"))
    by_style = "".join(chr(int(code, 16)) for code in regex.findall(r"\\([0-9a-f]{6})", shutter))
    return " ".join([page.get_text(" "), *labels, *by_script, by_style])


def is_said(text, said):
    """Whether a message, or each item of a menu, is among the words, with anything in its placeholders."""
    patterns = (".*".join(map(regex.escape, PLACEHOLDER.split(item)[::2])) for item in text.split(" · "))
    return all(regex.search(pattern, said) for pattern in patterns)


@pytest.mark.parametrize("language", SHIPPED)
def test_every_screen_is_in_the_language_and_every_message_is_on_some_screen(store, monkeypatch, language):
    pages = Walk(store, monkeypatch, every_screen(language)).everywhere()
    direction = "rtl" if language == "ar" else "ltr"
    assert {(page.html["lang"], page.html["dir"]) for page in pages} == {(language, direction)}
    said = "\n".join(dict.fromkeys(map(words_on, pages)))
    entries = list(Words(language).entries())
    assert {entry.name.partition(".")[0] for entry in entries if is_said(entry.shipped, said)} == set(
        messages()
    )
    if language in ("ja", "ar"):
        names = {"Findry", "JavaScript", "AI", "ID", "IP", "PROLIFIC", "PID", "time"}  # the last is {time}
        assert set(regex.findall(r"\p{Latin}+", said)) <= names


def test_every_word_can_be_reworded_and_stays_text(store, monkeypatch):
    markup = "<i x='1' y=\"2\">&amp; $& \\1 %"
    wording = {
        name: " ".join([markup, *(f"{{{one}}}" for one in message.placeholders)])
        for name, message in messages().items()
    }
    pages = Walk(store, monkeypatch, every_screen("ja", wording=wording)).everywhere()
    assert not any(page.select("i, [x='1'][y='2']") for page in pages)
    assert all(markup in words_on(page) for page in pages)
    said = "\n".join(map(words_on, pages))
    left = [entry.name for entry in Words("ja").entries() if len(entry.shipped) > 5 and entry.shipped in said]
    assert left == []


def test_a_number_is_stored_with_a_point_whatever_was_typed(store, monkeypatch):
    walk = Walk(store, monkeypatch, every_screen("de"))
    walk.finish(walk.arrive().consent())
    assert answers_table(store, walk.study).set_index("question").value["number"] == "2.5"


def test_someone_under_way_ends_in_the_language_that_they_began_in_with_the_newest_code(store, monkeypatch):
    walk = Walk(store, monkeypatch, every_screen("de"))
    person = walk.arrive().consent()
    walk.revise(language="fr", finished=Ending(text="Fini.", code="NEW1"))
    assert (
        "Vielen Dank Sie sind fertig, und alles ist gespeichert. Ihr Code: NEW1" in walk.finish(person).text
    )
    assert "J’accepte" in walk.arrive().text


def test_agreeing_counts_only_for_the_words_that_were_on_the_button(store, monkeypatch):
    walk = Walk(store, monkeypatch, every_screen("en"))
    person = walk.arrive()
    walk.revise(wording={"agree": "I am 18 or over, and agree"})
    assert ENGLISH("consent_changed") in person.consent().text


def test_a_link_to_no_study_is_explained_in_the_language_of_the_browser(store):
    response = TestClient(public_app(Access(store))).get("/s/none", headers={"Accept-Language": "es-MX,en"})
    assert response.status_code == 404
    assert "No hay ningún estudio" in response.text
