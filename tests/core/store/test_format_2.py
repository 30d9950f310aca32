"""A store and an archive of `tests.live_study` in format 2. Every later version must open them whole."""

from contextlib import closing

import pytest

from core.store.database import Store
from core.store.files import read_file
from core.store.recordings import load_recordings
from core.store.scores import mark_pending
from core.store.studies import get_study
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from tests.format_1 import FIXTURES, old_sqlite
from tests.live_study import COMMENT


@pytest.mark.parametrize("kind", ["store", "archive"])
def test_it_opens_whole(kind, tmp_path):
    if kind == "store":
        old_sqlite("store-format-2", tmp_path)
    with closing(Store(tmp_path)) as store:
        if kind == "archive":
            import_path(store, FIXTURES / "archive-format-2.zip", "live")
        study = get_study(store, "live")
        assert read_file(store, study, "page.html") == b"<p>\xff</p>"
        assert participants_table(store, study).external_id.tolist() == ["one", "two", "three"]
        assert COMMENT in answers_table(store, study).value.tolist()
        assert recordings_table(store, study).decision.tolist() == ["exclude", "", ""]
        ads = slots_table(store, study).query("is_ad")
        assert ads.reported.dropna().tolist() == [1, 0] and ads.basis.tolist()[:2] == ["cursor", "cursor"]
        mark_pending(store, study)  # so that the raw batches are read too
        assert score_pending(store, study) == 3
        assert [len(recording.events) for recording in load_recordings(store, study)] == [44, 44, 10]
