import pytest

from tests.live_study import run_study


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """A store with the study `live`, whose server has stopped, and how many events were sent to it."""
    store, sent = run_study(tmp_path_factory.mktemp("live"))
    yield store, sent
    store.close()
