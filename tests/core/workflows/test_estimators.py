"""A study's figures rest on one model, which is named, and marked if it learned from simulated data."""

import threading
import time
from dataclasses import replace

import pytest
from sqlalchemy import update

from core.attention.inference.bulk import estimates_table
from core.attention.inference.model import shipped_model
from core.recordings.estimator import SIMULATED_MODEL
from core.recordings.model_error import ModelError
from core.results.scope import scope
from core.results.summary import summarise
from core.store.adding import add_recordings
from core.store.revisions import touch
from core.store.schema import recordings, slots
from core.store.studies import get_study
from core.store.tables import recordings_table
from core.workflows import library
from core.workflows.auctions import impressions
from core.workflows.exports import study_table
from core.workflows.maps import make_map
from core.workflows.results import load_data
from core.workflows.scoring import score_pending
from core.workflows.sharing.snapshots import publish
from dashboard.report.document import report
from dashboard.server import scorer
from harness.files import read_recordings
from tests.core.attention.made import constant_model
from tests.core.results.made_up import fill, two_formats, visit

RELEASED_VERSION = "0b568c77f544"


def study_in(store):
    return get_study(store, "made-up")


def use(store, model):
    library.add_model(store, "other", model)
    library.choose_model(store, study_in(store), "other")


def versions(store):
    return set(recordings_table(store, study_in(store)).model)


def as_if_released(store, which=True):
    """Give these recordings the estimates and the version of an earlier shipped model."""
    with store.write() as connection:
        ids = connection.scalars(
            update(recordings).where(which).values(model=RELEASED_VERSION).returning(recordings.c.id)
        )
        earlier = update(slots).where(slots.c.recording_id.in_(list(ids)))
        connection.execute(earlier.values(p_noticed=0.01, p_exposure=None))
        touch(connection, study_in(store).id)


def test_one_visit_under_another_model_cannot_flip_the_headline(store):
    fill(store, two_formats(6))
    use(store, constant_model(0.999))
    add_recordings(store, study_in(store), [visit("late", "native_ad:0", condition="native")])
    score_pending(store, study_in(store))
    assert versions(store) == {constant_model(0.999).version}
    answer = summarise(load_data(store, study_in(store))).sections[0]
    assert answer.sentences[0].startswith("No format is ahead")
    assert f"the model “other” (version {constant_model(0.999).version})" in " ".join(answer.notes)


def test_after_an_upgrade_a_study_keeps_its_estimates_until_it_grows(store):
    fill(store, two_formats(6))
    as_if_released(store)
    assert score_pending(store, study_in(store)) == 0
    data = load_data(store, study_in(store))
    assert data.estimator.title == f"shipped with an earlier release (version {RELEASED_VERSION})"
    assert data.estimator.errors["p_noticed"] == ModelError() and not data.estimator.error_is_measured
    caption = make_map(store, data, "gaze").caption
    assert "gaze is estimated by the model “shipped”" in caption and RELEASED_VERSION in caption

    add_recordings(store, study_in(store), [visit("late", condition="top")])
    assert score_pending(store, study_in(store), idle_s=60) == 13
    assert versions(store) == {shipped_model().version}


def test_until_a_mixed_study_is_scored_again_its_figures_are_of_one_model(store, monkeypatch):
    before = fill(store, two_formats(6)).slots
    as_if_released(store, recordings.c.name == "rec-top-0")
    data = load_data(store, study_in(store))
    others = before.recording != "rec-top-0"
    assert impressions(data).p_noticed.mean() == pytest.approx(before.p_noticed[others & before.is_ad].mean())
    assert "The estimates of 1 recording are left out" in summarise(data).sections[0].caution
    assert publish(store, study_in(store)).data.recordings.empty

    monkeypatch.setattr(scorer, "INTERVAL_S", 0.01)
    stop = threading.Event()
    server = threading.Thread(target=scorer.keep_scoring, args=(store, stop))
    server.start()
    deadline = time.monotonic() + 60
    while len(versions(store)) > 1 and time.monotonic() < deadline:
        time.sleep(0.02)
    stop.set()
    server.join()
    assert versions(store) == {shipped_model().version}
    assert publish(store, study_in(store)).data.people == 12


def test_a_model_that_learned_from_simulation_says_so_wherever_its_estimates_go(store):
    fill(store, [])
    use(store, constant_model(simulated=True, errors={"p_noticed": ModelError(0, 0, {}, 0, 0, 0)}))
    add_recordings(store, study_in(store), two_formats(6))
    exported = study_table(store, study_in(store), "slots")
    assert (
        exported.model_simulated.all()
        and set(exported.model_name) == {"other"}
        and not exported.simulated.any()
    )
    for data in (load_data(store, study_in(store)), publish(store, study_in(store)).data):
        answer = summarise(data).sections[0]
        assert SIMULATED_MODEL in answer.caution and "fitted on simulated data" in scope(data)
        assert all("fitted on simulated data" in table.Model.iloc[0] for table in answer.tables.values())
        assert data.estimator.errors["p_noticed"] == ModelError()
    assert SIMULATED_MODEL in make_map(store, data, "cursor").caption
    assert SIMULATED_MODEL in report(store, data)
    assert estimates_table(library.get_model(store, "other"), two_formats(1)).model_simulated.all()


def test_scoring_knows_a_training_recording_that_is_logged_a_pixel_apart(store, shared):
    trial = next(iter(read_recordings(shared / "adserp")))
    shifted = replace(trial, events=replace(trial.events, x=trial.events.x + 1))
    stranger = replace(shifted, name="another", participant="someone")
    assert fill(store, [shifted, stranger]).scored.familiar.tolist() == [True, False]
