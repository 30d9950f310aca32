import os
import sys
from dataclasses import replace

import msgspec
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.attention.inference.cards import Figure, Result
from core.attention.models import families, forest
from core.attention.training.papers import GridPlan
from core.store.studies import delete_study, get_study
from core.workflows import jobs, library
from core.workflows.worker import work
from dashboard import context
from dashboard.charts.models import MOST_CURVES, calibration_chart, roc_chart
from dashboard.context import Role
from tests.core.attention.made import QUICK_FOREST, add_study, constant_model, people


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
        app.query_params["view"] = tab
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
    assert any("blank margin" in text.value and "eye tracker **5%**" in text.value for text in app.markdown)


def test_a_study_without_labels_is_told_how_to_get_some(store, open_tab):
    add_study(store, "s", [replace(one, labels={}) for one in people(2)])
    assert "has no labels yet" in open_tab("Train").info[0].value


def test_recalibrating_takes_one_click(store, open_tab):
    add_study(store, "s", people(30))
    tab = "Check against your labels"
    app = open_tab(tab)
    assert any("The labels say **60%**" in text.value for text in app.markdown)
    assert app.dataframe[0].value.Predictor.tolist() == [
        "shipped",
        "Exposure alone",
        "Hover time",
        "Time in view",
    ]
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


@pytest.fixture
def jobs_run_here(monkeypatch):
    """Jobs run to their end as they are started, which is quicker than in a process of their own."""

    def launch(store, folder, request):
        (folder / jobs.REQUEST_FILE).write_bytes(msgspec.json.encode(request))
        work(folder)
        (folder / jobs.PID_FILE).write_text(str(os.getpid()))

    monkeypatch.setattr(jobs, "_launch", launch)
    monkeypatch.delenv("HEEDLAB_DATABASE", raising=False)


def texts(elements):
    return " ".join(element.value.replace("\\", "") for element in elements)


def labels(app):
    return {one.label for one in app.button}


def test_a_comparison_from_a_failed_fit_to_a_model_and_on_to_its_deletion(
    store, open_tab, jobs_run_here, monkeypatch
):
    def run_out_of_memory(*arguments):
        raise MemoryError

    add_study(store, "s", people(30))
    changes = {name: [value] for name, value in QUICK_FOREST.items()}
    plan = GridPlan(families=["zeror", "forest"], changes=changes, split="folds", pooled=True)
    with monkeypatch.context() as patch:
        patch.setitem(forest.FAMILIES, "forest", replace(forest.FAMILIES["forest"], fit=run_out_of_memory))
        jobs.start_job(store, jobs.Request("s", plan=plan))
    tab = "Compare the papers' models"
    app = open_tab(tab)
    assert "**Changed settings:** trees=5 features=0.2 epsilon=0" in texts(app.markdown)
    assert "1 model could not be fitted" in texts(app.warning)
    assert "none is worth training" in texts(app.info)
    assert "Train it for use" not in labels(app)

    button(app, "Try the failed fits again").click()
    assert "Random forest has the highest AUC" in texts(open_tab(tab, app=app).markdown)
    assert not app.warning
    assert "gender female" in app.dataframe[1].value.Group.tolist()
    button(app, "Train it for use").click()
    for shown in (open_tab(tab, app=app), open_tab(tab), open_tab("Train")):
        assert "Kept as forest" in texts(shown.success)
        assert "Train it for use" not in labels(shown)

    library.remove_model(store, "forest")
    library.add_model(store, "forest", constant_model())
    for shown in (open_tab("Train"), open_tab(tab, app=app)):
        assert "forest, which has since been deleted" in texts(shown.info)
        assert not shown.success
    assert "Train it for use" in labels(app)

    delete_study(store, get_study(store, "s"))
    add_study(store, "s", people(30))
    assert "Comparison" not in {box.label for box in open_tab(tab).selectbox}
    assert not open_tab("Train").info


def test_a_wrong_setting_is_named_as_it_is_typed_and_starts_nothing(store, open_tab, jobs_run_here):
    add_study(store, "s", people(2))
    for tab, field, typed, start in (
        ("Train", "Updates", "0", "Start training"),
        ("Compare the papers' models", "Changes to the paper's settings", "epochs=0", "Start comparing"),
    ):
        app = open_tab(tab)
        next(one for one in app.text_input if one.label == field).set_value(typed)
        button(open_tab(tab, app=app), start).click()
        assert "must be a whole number from 1" in texts(open_tab(tab, app=app).error)
    assert jobs.list_jobs(store) == []


def test_with_too_little_data_the_reason_stands_in_the_place_of_the_table():
    def comparison():
        from core.attention.inference.cards import Result
        from dashboard.views.models.results import show_results

        results = [Result(predictor=name, group="g", slots=9, note="Too little data") for name in "ab"]
        show_results(results, "", "grid", simulated=False)

    app = AppTest.from_function(comparison, default_timeout=120).run()
    assert app.info[0].value.endswith("\n\nToo little data")
    assert not (app.dataframe or app.caption or app.exception)


@pytest.mark.parametrize("count", [10, 44])
@pytest.mark.parametrize("draw", [roc_chart, calibration_chart])
def test_a_chart_of_curves_names_every_model_and_says_if_some_wait_in_the_legend(draw, count):
    curves = {
        "roc": [(0, 0), (1, 1)],
        "reliability": [(0.5, 0.5, 9)],
        "figures": {"auc": Figure(0.6, 0.5, 0.7)},
    }
    chart = draw([Result(predictor=f"m{number}", group="g", slots=9, **curves) for number in range(count)])
    drawn = [curve for curve in chart.data if curve.visible != "legendonly"]
    assert len(chart.data) == count
    assert len({(curve.line.color, curve.line.dash) for curve in drawn}) == min(count, MOST_CURVES)
    assert (f"of {count}" in (chart.layout.legend.title.text or "")) == (len(drawn) < count)
