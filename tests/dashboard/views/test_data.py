import pytest
from streamlit.testing.v1 import AppTest

from core.simulation import logs
from core.store.studies import create_study, delete_study, get_study
from core.store.tables import slots_table
from core.workflows.background_imports import latest_import
from core.workflows.exports import EXPORTS
from dashboard import context


@pytest.mark.parametrize(
    ("role", "downloads"), [(context.Role.VISITOR, len(EXPORTS)), (context.Role.STAKEHOLDER, 0)]
)
def test_only_the_researcher_may_import(store, monkeypatch, role, downloads):
    create_study(store, "s", simulated=True)
    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "role", lambda: role)
    page = AppTest.from_string("from dashboard.views.data import show\nshow()", default_timeout=120).run()
    assert not page.exception
    assert (len(page.text_input), len(page.get("download_button"))) == (0, downloads)


def test_the_simulated_logs_import_as_they_are_and_only_once(store, monkeypatch):
    monkeypatch.setattr(context, "store", lambda: store)
    monkeypatch.setattr(context, "role", lambda: context.Role.RESEARCHER)
    page = AppTest.from_string("from dashboard.views.data import show\nshow()", default_timeout=120).run()
    for added in (logs.PEOPLE, 0):
        next(button for button in page.button if button.label == "Try with simulated logs").click().run()
        running = latest_import(store)
        assert running.ended.wait(120) and (running.report.added, running.report.remarks) == (added, [])
        assert not page.run().exception
    study = get_study(store, logs.STUDY)
    assert study.simulated and slots_table(store, study).p_noticed.notna().sum() == logs.PEOPLE
    assert page.query_params["study"] in (logs.STUDY, [logs.STUDY])
    assert page.success
    delete_study(store, study)
    assert not page.run().success
