from itertools import islice

import pandas as pd
import pytest

from core.simulation.searchers import searchers
from core.store import frames, tables
from core.store.adding import add_recordings
from core.store.recordings import load_recordings
from core.store.studies import create_study
from core.studies.samples import SEARCH, sample_design
from core.workflows.scoring import score_pending

TABLES = (tables.participants_table, tables.recordings_table, tables.slots_table, tables.answers_table)


def scored(store, name, seed):
    study = create_study(store, name)
    add_recordings(store, study, islice(searchers(sample_design(SEARCH), seed), 5))
    score_pending(store, study)
    return study


@pytest.mark.parametrize("table", TABLES)
def test_a_table_read_in_parts_is_the_same(store, monkeypatch, table):
    study = scored(store, "one", 1)
    whole = table(store, study)
    monkeypatch.setattr(frames, "ROWS_AT_ONCE", 2)
    store.kept.clear()
    pd.testing.assert_frame_equal(table(store, study), whole)
    assert table(store, create_study(store, "empty")).dtypes.equals(whole.dtypes)


def test_slots_are_those_of_the_named_recordings_of_one_study(store):
    scored(store, "namesakes", 2)
    study = scored(store, "one", 1)
    whole, (_, second, *_) = tables.slots_table(store, study), load_recordings(store, study)
    few = tables.slots_table(store, study, [second.name], ["p_noticed"])
    assert tuple(few.slot) == second.slots.names and set(few.condition) == {second.condition}
    assert "hover_s" not in few
    expected = whole[whole.recording == second.name].reset_index(drop=True)
    pd.testing.assert_frame_equal(few, expected[few.columns])


def test_a_bare_recording_lacks_only_what_people_said(store):
    study = scored(store, "one", 1)
    full, bare = (next(load_recordings(store, study, bare=bare)) for bare in (False, True))
    assert full.answers and full.traits and not (bare.answers or bare.traits or bare.labels)
    assert (bare.participant, bare.condition) == (full.participant, full.condition)
    assert bare.events.x.tolist() == full.events.x.tolist()
