"""A store and an archive in format 3. Every later version must open them whole.

Their study has a task under a spotlight, and a visit to a site whose one ad is in a frame and has a name.
"""

from contextlib import closing

import pytest

from core.store.database import Store
from core.store.files import list_files
from core.store.readings import stored_readings
from core.store.scores import mark_pending
from core.store.studies import current_design, get_study
from core.store.tables import answers_table, slots_table
from core.workflows.editing import Editor
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from tests.format_1 import FIXTURES, old_sqlite
from tests.live_study import COMMENT


@pytest.mark.parametrize("kind", ["store", "archive"])
def test_it_opens_whole(kind, tmp_path):
    if kind == "store":
        old_sqlite("store-format-3", tmp_path)
    with closing(Store(tmp_path)) as store:
        if kind == "archive":
            import_path(store, FIXTURES / "archive-format-3.zip", "live")
        study = get_study(store, "live")
        assert study.slot_names == {"ad:7": "Masthead"}
        assert list(list_files(store, study)) == ['page-screenshots/["shop","",1366]']
        assert current_design(store, study).steps[0].spotlight.blur == 12
        assert COMMENT in answers_table(store, study).value.tolist()
        for _ in ("as stored", "as scored again from the raw batches"):
            ads = slots_table(store, study).query("is_ad")
            assert ads.sharp_s.dropna().tolist() == pytest.approx([2.9])
            assert ads.p_noticed.isna().tolist() == [True, False]
            assert ads.clicked.isna().tolist() == [False, True]
            mark_pending(store, study)
            assert score_pending(store, study) == 2


def test_the_store_keeps_builds_unfinished_work_and_the_word_measures(tmp_path):
    old_sqlite("store-format-3", tmp_path)
    with closing(Store(tmp_path)) as store:
        editor = Editor(store, get_study(store, "live"))
        assert (editor.design.title, editor.data["quota"], len(editor.waiting)) == ("Retitled", -1, 1)
        assert len(stored_readings(store, get_study(store, "reading"))) == 1
