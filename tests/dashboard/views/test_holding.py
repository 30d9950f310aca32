"""In a large study the figures stand while people arrive, until the researcher asks for the newest."""

import pytest
from streamlit.testing.v1 import AppTest

from core.store import kept
from dashboard import context
from dashboard.context import Role
from tests.core.store.history import History


@pytest.fixture
def history(store, monkeypatch):
    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "role", lambda: Role.RESEARCHER)
    monkeypatch.setattr(kept, "LARGE_STUDY", 2)
    monkeypatch.setattr(kept, "HELD_S", float("inf"))
    made = History([store], seed=0)
    made.import_new()
    made.score()
    return made


def test_update_brings_in_those_who_have_arrived(history):
    def page():
        import streamlit as st

        from dashboard import context
        from dashboard.filter_menu import filter_menu

        st.text(len(filter_menu(context.study()).data.scored))

    def seen(app):
        return app.text[0].value, [button.label for button in app.button]

    app = AppTest.from_function(page, default_timeout=120).run()
    assert seen(app) == ("2", [])
    history.arrive()
    history.score()
    assert seen(app.run()) == ("2", ["Update"])
    assert seen(app.button[0].click().run()) == ("3", [])


def test_a_link_to_someone_who_has_just_arrived_opens_their_recording(history):
    def page():
        from dashboard.views.recording import show

        show()

    kept.held_moment(history.store, history.study)
    app = AppTest.from_function(page, default_timeout=120).run()
    history.arrive()
    history.score()
    newest = context.recordings_table(history.study).recording.iloc[-1]
    app.query_params["recording"] = newest
    assert app.run().selectbox(key="recording").value == newest


def test_the_eye_tracker_page_lists_only_the_latest_people_and_takes_any_other_name(history, monkeypatch):
    def page():
        from dashboard.views.eye_tracking import show

        show()

    monkeypatch.setattr("dashboard.views.eye_tracking.MOST_LISTED", 1)
    history.arrive()
    history.score()
    latest = context.recordings_table(history.study).participant.iloc[-1]
    app = AppTest.from_function(page, default_timeout=120).run()
    [listed] = app.selectbox[0].options[1:]
    assert listed.startswith(latest) and app.selectbox[0].proto.accept_new_options
