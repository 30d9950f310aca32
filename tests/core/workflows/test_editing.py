"""Editing a design: what is complete goes into the study, and nothing else is lost."""

from copy import deepcopy
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.store.studies import current_design, get_study, list_studies, set_state
from core.studies.changes import without_notes
from core.studies.design import Instructions
from core.studies.design_data import data_of
from core.studies.design_file import Package
from core.studies.editable import SAMPLES_ENDING, edited_design, fill_in_defaults, fit_to_pages
from core.workflows import building, new_pages, templates
from core.workflows.editing import Editor
from core.workflows.translating import in_language
from harness.pictures import picture


def start(store, design=None):
    name = f"study-{len(list_studies(store))}"
    return Editor(store, building.create(store, name, Package(design or templates.search_template())))


def reloaded(editor):
    return Editor(editor.store, get_study(editor.store, editor.study.name))


def stored(editor):
    return current_design(editor.store, get_study(editor.store, editor.study.name))


def change(editor, part, **settings):
    editor.edit(partial(part.update, settings))


def add_step(editor, text=""):
    editor.edit(lambda: editor.data["steps"].append(data_of(Instructions(text=text), defaults=True)))
    return editor.data["steps"][-1]


def reasons(editor):
    return [waiting.reason for waiting in editor.waiting]


def test_an_incomplete_step_holds_back_nothing_and_is_there_after_a_reload(store):
    editor = start(store)
    add_step(editor)
    change(editor, editor.data, quota=30)
    change(editor, editor.data["finished"], redirect="not a link")
    change(editor, editor.data["finished"], code="C0DE")
    add_step(editor, "Thank you")
    change(editor, editor.data["stimuli"][0], name="renamed")
    design = stored(editor)
    assert (design.quota, design.finished.code, design.finished.redirect) == (30, "C0DE", "")
    assert (len(design.steps), design.stimuli[0].name) == (3, "renamed")

    editor = reloaded(editor)
    assert reasons(editor) == [
        "Step 3, Text: it is empty.",
        "Finished, Redirect: 'not a link' is not a link that begins with https://.",
    ]
    with pytest.raises(HeedlabError, match="Step 3, Text"):
        editor.open()
    change(editor, editor.data["steps"][2], text="Nearly done")
    assert [step.text for step in stored(editor).steps[2:]] == ["Nearly done", "Thank you"]
    editor.drop(editor.waiting[0])
    assert editor.obstacles() == [] and edited_design(editor.data) == stored(editor)


def test_a_fault_is_named_by_its_number_on_screen_while_an_earlier_step_waits_too(store):
    editor = start(store)
    add_step(editor)
    add_step(editor)
    assert reasons(editor) == ["Step 3, Text: it is empty.", "Step 4, Text: it is empty."]


def test_a_change_goes_in_whole_or_not_at_all(store):
    editor = start(store)
    before = stored(editor)
    editor.edit(lambda: editor.data.update(quota=30, title=""))
    assert stored(editor) == before
    change(editor, editor.data, title="Hats")
    assert (stored(editor).quota, stored(editor).title) == (30, "Hats")


def test_two_pages_swap_their_names_while_a_step_waits(store):
    design = templates.search_template()
    first, second = (page.name for page in design.stimuli[:2])
    editor = start(store, replace(design, steps=(replace(design.tasks[0], stimuli=(first,)),)))
    add_step(editor)
    change(editor, editor.data["stimuli"][0], name=second)
    editor = reloaded(editor)
    change(editor, editor.data["stimuli"][1], name=first)
    assert [page.name for page in stored(editor).stimuli[:2]] == [second, first]
    assert stored(editor).tasks[0].stimuli == (second,) and len(editor.waiting) == 1


def test_what_an_open_study_refuses_goes_in_once_it_is_paused(store):
    editor = start(store)
    editor.open()
    editor.edit(lambda: editor.data["steps"].pop(0))
    assert "Pause it first" in reasons(editor)[0] and stored(editor).tasks
    set_state(store, editor.study, "paused")
    editor.retry()
    assert not editor.waiting and not stored(editor).tasks


def test_a_replaced_design_comes_back_with_what_waited_even_after_a_reload(store):
    editor = start(store)
    add_step(editor)
    before = stored(editor)
    editor.replace(Package(templates.reading_template()))
    assert stored(editor) == templates.reading_template() and not editor.waiting
    editor = reloaded(editor)
    editor.undo()
    assert stored(editor) == before and reasons(editor) == ["Step 3, Text: it is empty."]


def test_a_design_loaded_by_the_command_is_shown_and_a_stale_tab_changes_nothing(store):
    editor = start(store)
    other_tab = reloaded(editor)
    add_step(editor)
    with pytest.raises(HeedlabError, match="changed elsewhere"):
        change(other_tab, other_tab.data, quota=3)
    building.revise(store, editor.study, Package(templates.reading_template()))
    assert edited_design(reloaded(editor).data) == templates.reading_template()


def test_the_language_changes_while_a_step_waits(store):
    editor = start(store)
    add_step(editor)
    editor.reword(partial(in_language, language="de"))
    assert stored(editor) == in_language(templates.search_template(), "de") and len(editor.waiting) == 1


def test_a_text_named_png_is_refused_and_changes_nothing(store):
    editor = start(store)

    def add(body):
        editor.files["pictures/ad.png"] = body
        editor.data["creatives"].append({"name": "ad", "file": "pictures/ad.png", "description": ""})

    with pytest.raises(HeedlabError, match=r"ad\.png is not a picture"):
        editor.edit(partial(add, b"Just words"))
    assert editor.data["creatives"] == [] and editor.read_file("pictures/ad.png") is None
    editor.edit(partial(add, picture(30, 20)))
    assert len(stored(editor).creatives) == 1


def test_one_text_of_your_own_runs_and_is_not_called_invented(store):
    old = templates.reading_template()
    editor = start(store, replace(old, finished=replace(old.finished, text=SAMPLES_ENDING)))

    def use_own_text():
        own = new_pages.text_stimulus("Bees", "Bees dance to tell of flowers.", False, ())
        editor.data["stimuli"][:] = [data_of(own, defaults=True)]
        assert len(fit_to_pages(editor.data)) == 2

    editor.edit(use_own_text)
    assert editor.obstacles() == []
    for design in (stored(editor), templates.texts_template([], "Bees dance.").design):
        assert design.trials == 1
        assert not any(word in str(data_of(design)) for word in ("invented", "abstract"))


def test_a_draft_of_an_earlier_release_gets_the_settings_that_came_later(store):
    data = start(store).data
    whole = without_notes(data)
    del (
        data["steps"][0]["time_limit_s"],
        data["steps"][0]["questions"][0]["foils"],
        data["screening"]["phones"],
    )
    del data["stimuli"][0]["carousel"], data["closed"]
    fill_in_defaults(data)
    assert without_notes(data) == whole


EDITS = {
    "add an empty step": lambda data, n: data["steps"].insert(
        n, data_of(Instructions(text=""), defaults=True)
    ),
    "fill in a step": lambda data, n: (
        data["steps"][n % len(data["steps"])].update(title=f"Step {n}")
        if data["steps"][n % len(data["steps"])]["type"] == "questions"
        else data["steps"][n % len(data["steps"])].update(text=f"Text {n}")
    ),
    "move a step": lambda data, n: data["steps"].insert(n, data["steps"].pop()),
    "remove a step": lambda data, n: len(data["steps"]) > 1 and data["steps"].pop(n % len(data["steps"])),
    "rename a page": lambda data, n: data["stimuli"][n % len(data["stimuli"])].update(
        name=["a", "b", "c d", ""][n]
    ),
    "remove a page": lambda data, n: (
        len(data["stimuli"]) > 1 and data["stimuli"].pop(n % len(data["stimuli"]))
    ),
    "set the quota": lambda data, n: data.update(quota=n),
    "reword": lambda data, n: data["wording"].update(agree=f"Yes {n}") if n else data["wording"].clear(),
}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(list(EDITS)), st.integers(0, 3)), min_size=3, max_size=10))
def test_any_edits_survive_a_reload_and_are_undone_one_by_one(store, edits):
    design = templates.search_template()
    pages = tuple(replace(page, results=page.results[:1], ads=(), products=()) for page in design.stimuli)
    task = replace(design.tasks[0], stimuli=(pages[0].name, pages[1].name))
    editor, history = start(store, replace(design, stimuli=pages, steps=(task,))), []
    for name, number in edits:
        before = deepcopy(without_notes(editor.data)), stored(editor)
        editor.edit(partial(EDITS[name], editor.data, number))
        shown, editor = without_notes(editor.data), reloaded(editor)
        assert without_notes(editor.data) == shown
        history += [before] * (len(editor.earlier) - len(history))
        try:
            assert edited_design(editor.data) == stored(editor) and not editor.waiting
        except HeedlabError:
            assert editor.waiting and all(reasons(editor))
    for before in reversed(history):
        editor.undo()
        assert (without_notes(editor.data), stored(editor)) == before
