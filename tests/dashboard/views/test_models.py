import sys
from dataclasses import replace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.attention.models import families
from core.attention.training.papers import GridPlan
from core.store.studies import get_study
from core.workflows import jobs, library
from core.workflows.worker import work
from dashboard import context
from dashboard.context import Role
from tests.core.attention.made import add_study, people


def page():
    from dashboard.views.models import show

    show()


@pytest.fixture
def open_tab(store, monkeypatch):
    monkeypatch.setattr(context, "store", lambda: store)
    st.cache_data.clear()
    st.cache_resource.clear()

    def run(tab, role=Role.RESEARCHER, app=None):
        monkeypatch.setattr(context, "role", lambda: role)
        app = app or AppTest.from_function(page, default_timeout=120)
        app.session_state["models-tab"] = tab
        assert not app.run().exception
        return app

    return run


def button(app, label):
    return next(one for one in app.button if one.label == label)


def test_a_visitor_sees_the_shipped_comparison_and_can_change_nothing(store, open_tab):
    add_study(store, "s", people(2))
    app = open_tab("Train", Role.VISITOR)
    assert not app.tabs
    assert not app.button
    assert {"Hover time", "Time in view", "The papers' BLSTM"} < set(app.dataframe[0].value.Predictor)


def test_a_study_without_labels_is_told_how_to_get_some(store, open_tab):
    add_study(store, "s", [replace(one, labels={}) for one in people(2)])
    assert "has no labels yet" in open_tab("Train").info[0].value


def test_recalibrating_takes_one_click(store, open_tab):
    add_study(store, "s", people(30))
    tab = "Check against your labels"
    app = open_tab(tab)
    assert any("The labels say **60%**" in text.value for text in app.markdown)
    button(app, "Recalibrate to these labels").click()
    open_tab(tab, app=app)
    assert library.model_for(store, get_study(store, "s")).card.label == "reported"
    assert "no fair figure" in open_tab(tab).info[0].value


def test_without_torch_the_page_says_how_to_get_it(store, open_tab, monkeypatch):
    add_study(store, "s", people(2))
    monkeypatch.setattr(families, "find_spec", lambda name: None)
    app = open_tab("Compare the papers' models")
    assert f"{sys.executable} -m pip install torch==" in app.info[0].value
    assert button(app, "Start comparing").disabled


def test_a_finished_comparison_offers_its_winner(store, open_tab):
    add_study(store, "s", people(30))
    folder = jobs.start_job(store, jobs.Request("s", plan=GridPlan(families=["zeror"], pooled=True)))
    jobs.cancel_job(jobs.read_job(folder))
    work(folder)  # here, which is quicker than in a process of its own
    app = open_tab("Compare the papers' models")
    assert any("**ZeroR** has the highest AUC, 0.500" in text.value for text in app.markdown)
    assert "gender female" in app.dataframe[1].value.Group.tolist()
    assert not button(app, "Train it for use").disabled
