import pytest
from sqlalchemy import update
from streamlit.testing.v1 import AppTest

from core.store.adding import add_recordings
from core.store.erasure import erase_participant
from core.store.revisions import touch
from core.store.schema import recordings
from core.store.studies import delete_study, get_study
from core.store.tables import recordings_table
from core.workflows.scoring import score_pending
from dashboard import context
from dashboard.context import Role
from harness.designs import open_study
from tests.core.results.made_up import fill, visit


@pytest.fixture
def show(store, monkeypatch):
    """The Participants page on three recordings of four seconds."""

    def page():
        from dashboard.views.study import show

        show()

    def run(role=Role.RESEARCHER):
        monkeypatch.setattr(context, "store", lambda: store)
        monkeypatch.setattr(context, "role", lambda: role)
        return AppTest.from_function(page, default_timeout=120).run()

    fill(store, [visit(name) for name in "abc"])
    return run


def tick(app, rows):
    """Selected rows are set for each run, as the browser sends them."""
    app.session_state[app.session_state["ticks"].key] = {"selection": {"rows": rows, "columns": []}}


def press(app, label, rows=()):
    if rows:
        tick(app, rows)
        tick(app.run(), rows)
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app


def excluded(store):
    table = recordings_table(store, get_study(store, "made-up"))
    return table.recording[table.excluded].tolist()


def said(app):
    return " ".join(element.value for element in app.markdown)


def test_a_bot_is_not_counted_as_finished(show, store):
    study = get_study(store, "made-up")
    add_recordings(
        store, study, [visit("bot", automated=True), visit("d", participant="who-a", automated=True)]
    )
    score_pending(store, study)
    counts = {tile.label: tile.value for tile in show().metric}
    assert (counts["Finished"], counts["Bots"]) == ("3", "1")


def test_a_rule_excludes_until_a_recording_is_kept_by_hand(show, store):
    app = show()
    assert "3 of 3 recordings count" in said(app)
    app.number_input[1].set_value(5.0)
    app.multiselect[0].select("too_fast")
    assert "0 of 3 recordings count" in said(press(app, "Apply the rules"))
    assert "1 of 3 recordings counts" in said(press(app, "Keep selected", [1]))
    assert app.dataframe[-1].value.Verdict.tolist() == ["Excluded", "Kept by you", "Excluded"]
    assert set(app.dataframe[-1].value.Flags) == {"Too fast"}
    press(app, "Follow the rules", [1])
    assert excluded(store) == ["rec-a", "rec-b", "rec-c"]


def test_a_selection_is_of_the_rows_that_the_search_found(show, store):
    app = show()
    app.text_input[0].set_value("who-c").run()
    press(app, "Exclude selected", [0])
    assert excluded(store) == ["rec-c"]
    assert app.text_input[0].set_value("nobody").run().dataframe[-1].value.empty


def test_a_tick_stays_with_its_recording_when_a_slower_participant_finishes(show, store):
    def scored_by(model):
        with store.write() as connection:
            connection.execute(update(recordings).where(recordings.c.name == "rec-a").values(model=model))
            touch(connection, 1)

    scored_by(None)
    app = show()
    scored_by("a model")
    app.run()  # the list is drawn again while the tick on its first row, rec-b, is on its way
    press(app, "Exclude selected", [0])
    assert excluded(store) == ["rec-b"]


def test_ticks_are_dropped_when_someone_above_them_is_erased(show, store):
    app = show()
    tick(app, [1])
    erase_participant(store, get_study(store, "made-up"), "who-a")
    assert next(button for button in app.run().button if button.label == "Exclude selected").disabled


def test_erasing_removes_one_person_and_counts_them(show, store):
    app = show()
    app.text_input[-1].set_value("*nobody*")
    assert r"no participant called \*nobody\*" in press(app, "Erase for good").error[0].value
    app.text_input[-1].set_value(" who-b ")
    assert "has been erased" in press(app, "Erase for good").success[0].value
    tiles = {tile.label: tile.value for tile in app.metric}
    assert (tiles["Finished"], tiles["Withdrew"]) == ("2", "1")
    assert recordings_table(store, get_study(store, "made-up")).participant.tolist() == ["who-a", "who-c"]


def test_a_visitor_of_the_demo_is_offered_no_change(show):
    app = show(Role.VISITOR)
    assert "3 of 3 recordings count" in said(app) and not app.button


def test_a_sites_visitors_are_counted_apart_from_the_quota(show, store):
    delete_study(store, get_study(store, "made-up"))
    study = open_study(store, quota=6, origins=("https://example.org",))
    add_recordings(store, study, [visit(str(n), participant=f"visitor-{n}") for n in range(11)])
    app = show()
    counts = {tile.label: tile.value for tile in app.metric}
    assert (counts["Site visitors"], counts["Finished"]) == ("11", "0")
    assert app.get("progress")[0].proto.text == "0 of a quota of 6 have finished."
