from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data beside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def adserp(shared):
    from core.recordings.formats import read_recordings

    return list(read_recordings(shared / "adserp"))


@pytest.fixture
def store(tmp_path):
    from core.store.database import Store

    opened = Store(tmp_path / "data")
    yield opened
    opened.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One real server for a file's tests, with `url`, `token` and `store`."""
    from harness.server import Server

    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running
