"""A large study's pages hold back arrivals for a while, and nothing else."""

import pytest

from core.store import kept
from tests.core.store.history import History


@pytest.fixture
def held(store, monkeypatch):
    """A study that counts as large, whose moment is being held while one more person has arrived."""
    monkeypatch.setattr(kept, "LARGE_STUDY", 2)
    monkeypatch.setattr(kept, "HELD_S", float("inf"))
    history = History([store], seed=0)
    history.import_new()
    history.score()
    before = kept.held_moment(store, history.study)
    for action in (history.arrive, history.take_part, history.score, history.visit_site):
        action()
    assert kept.held_moment(store, history.study) == before != history.study
    return history


@pytest.mark.parametrize(
    "action", ["decide", "erase", "import_new", "change_model", "change_rules", "rename_page", "attach_gaze"]
)
def test_a_large_study_holds_back_arrivals_and_nothing_else(store, held, action):
    getattr(held, action)()
    assert kept.held_moment(store, held.study) == held.study


def test_a_held_moment_ends_in_time_or_when_asked_and_a_small_study_has_none(store, held, monkeypatch):
    kept.catch_up(store, held.study)
    assert kept.held_moment(store, held.study) == held.study
    held.arrive()
    monkeypatch.setattr(kept, "LARGE_STUDY", 1000)
    with monkeypatch.context() as later:
        later.setattr(kept, "HELD_S", 0)
        assert kept.held_moment(store, held.study) == held.study
    held.arrive()
    assert kept.held_moment(store, held.study) == held.study
