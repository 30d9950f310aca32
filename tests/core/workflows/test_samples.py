import numpy as np
import pytest

from core.base.errors import HeedlabError
from core.recordings.measures import slot_measures
from core.recordings.packing import pack
from core.store.studies import delete_study, get_study, list_studies, set_state
from core.store.tables import participants_table, recordings_table, slots_table
from core.studies.samples import sample_design
from core.workflows.readings import load_texts
from core.workflows.samples import TWINS, add_samples
from core.workflows.scoring import score_pending


@pytest.mark.parametrize(("sample", "people"), TWINS.values())
def test_a_seed_fixes_the_people(sample, people):
    first, again, other = ([pack(r) for r in people(sample_design(sample), seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_every_searcher_clicks_one_slot_that_is_in_view():
    sample, people = TWINS["simulated-serp"]
    for measures in map(slot_measures, people(sample_design(sample), 3)):
        assert measures.clicked.sum() == 1 and measures.in_view_s[measures.clicked == 1] > 0


def test_simulated_and_real_people_never_share_a_study(store):
    add_samples(store)
    for study in list_studies(store):
        assert study.simulated == (study.state == "closed") == (len(participants_table(store, study)) > 0)
    with pytest.raises(HeedlabError, match="simulated"):
        set_state(store, get_study(store, "simulated-serp"), "open")


def test_the_twins_fill_every_analysis(store):
    add_samples(store)
    search, reading = (get_study(store, name) for name in TWINS)
    for study in (search, reading):
        score_pending(store, study)
    assert recordings_table(store, search).groupby(["condition", "stimulus"]).size().nunique() == 1
    assert slots_table(store, search).p_noticed.notna().mean() > 0.95
    moved = np.concatenate([text.readings.moved for text in load_texts(store, reading).texts])
    assert moved.mean() == pytest.approx(2 / 3, abs=0.05)


def test_a_deleted_sample_stays_deleted(store):
    add_samples(store)
    delete_study(store, get_study(store, "sample-serp"))
    add_samples(store)
    assert len(list_studies(store)) == 3
