import pytest

from core.base.errors import HeedlabError
from core.store.studies import get_study, list_studies
from core.store.tables import slots_table
from core.workflows import background_imports
from core.workflows.background_imports import dismiss, latest_import, start_import
from tests.logs import evtrack_text, path_of

LOGS = {f"{number}.csv": evtrack_text(path_of(number)).encode() for number in (1, 2)}


def finished(running):
    assert running.ended.wait(120)
    return running


def test_files_that_are_given_no_study_never_join_one(store):
    one = {"Pilot 2.csv": LOGS["1.csv"]}
    assert finished(start_import(store, one, {})).report.study == "Pilot-2"
    with pytest.raises(HeedlabError, match="already a study called 'Pilot-2'"):
        start_import(store, one, {})
    with pytest.raises(HeedlabError, match="Name the study"):
        start_import(store, LOGS, {})


def test_labels_can_be_uploaded_alone(store):
    finished(start_import(store, LOGS, {}, "s"))
    assert finished(start_import(store, {}, {"said.csv": b"log,noticed\n1,1\n2,0\n"}, "s")).failure == ""
    assert slots_table(store, get_study(store, "s")).reported.tolist() == [1, 0]


def test_one_import_runs_at_a_time_and_can_be_stopped(store, monkeypatch):
    import_path = background_imports.import_path

    def once_asked_to_stop(*arguments):
        assert latest_import(store).stop.wait(120)
        return import_path(*arguments)

    monkeypatch.setattr(background_imports, "import_path", once_asked_to_stop)
    running = start_import(store, LOGS, {}, "s")
    dismiss(store)
    with pytest.raises(HeedlabError, match="'s' is under way"):
        start_import(store, LOGS, {}, "other")
    running.stop.set()
    assert "stopped" in finished(running).failure
    assert list_studies(store) == []
    dismiss(store)
    assert latest_import(store) is None
