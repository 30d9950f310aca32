import sys

import pytest
from hypothesis import settings

from harness.shared_data import SHARED_DATA

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def same_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, and a later test's new processes would run it."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data beside the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def adserp(shared):
    from harness.files import read_recordings

    return list(read_recordings(shared / "adserp"))


@pytest.fixture
def store(tmp_path):
    from core.store.database import Store

    opened = Store(tmp_path / "data")
    yield opened
    opened.close()


@pytest.fixture(scope="session")
def reused_server(tmp_path_factory):
    from harness.server import Server

    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="module")
def server(reused_server):
    """A real server with `url`, `token` and `store`, which holds only the sample studies when a file begins.

    A server takes seconds to start, so the files use one in turn. Tests must leave the simulated studies
    as they are.
    """
    yield reused_server
    _clear_away_what_tests_made(reused_server.store)
    if not reused_server.is_running():  # a test killed it, and failed before it could start it again
        reused_server.start()


def _clear_away_what_tests_made(store):
    from core.store.keys import list_keys, revoke_key
    from core.store.models import model_cards
    from core.store.studies import create_study, list_studies
    from core.studies.samples import SAMPLES, sample_design
    from core.workflows.deleting import delete_study_and_jobs
    from core.workflows.library import remove_model
    from core.workflows.samples import TWINS

    for key in [*list_keys(store, "api"), *list_keys(store, "share")]:
        revoke_key(store, key)
    for study in list_studies(store):
        if study.name not in TWINS:
            delete_study_and_jobs(store, study)
    for name in model_cards(store):
        remove_model(store, name)
    for name in SAMPLES:
        create_study(store, name, sample_design(name), state="open")
