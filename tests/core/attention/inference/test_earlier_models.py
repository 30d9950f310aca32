"""A model that version 0.1.0 fitted reads the path that it learned from, and has a version of its own."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import update

from core.attention.inference.cards import decode_card, encode_card
from core.attention.inference.estimates import estimate
from core.attention.inference.model import Model, read_model, shipped_model
from core.attention.models import zeror
from core.attention.models.families import get_family, settings_for
from core.attention.representations.features import NAMES
from core.attention.representations.interactions import INTERACTIONS
from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.recordings.polling import poll_by_ticks
from core.recordings.recording import Events, Kind, Recording, Slots
from core.store.adding import add_recordings
from core.store.schema import recordings
from core.store.scores import scoring_versions
from core.store.studies import get_study
from core.workflows import library
from core.workflows.estimators import estimator_of
from core.workflows.scoring import score_pending
from tests.core.attention.made import add_study, constant_model

FORMAT_1_MODEL = ROOT / "tests" / "fixtures" / "model-format-1"
BOX = Slots.fixed({"ad:0": (100, 100, 400, 300)})


def moving(times):
    events = Events.of(times, [Kind.MOVE] * len(times), [t / 4 for t in times], [t % 170 for t in times])
    return Recording("r", "r", events, (1200, 700), (1200, 700), BOX)


def test_the_earlier_path_is_the_last_move_in_each_150_ms():
    assert poll_by_ticks(moving(range(0, 500, 10))).t.tolist() == [140, 290, 440, 490]
    assert poll_by_ticks(moving([0, 140, 145, 300, 460])).t.tolist() == [0, 140, 145, 300, 460]


@pytest.mark.parametrize("family", ["forest", "gru", "alexnet"])
def test_each_model_is_given_the_path_that_it_learned_from(family, monkeypatch):
    given = []

    def encode(examples, settings):
        given.extend(get_family(family).encode(examples, settings_for(family)).values())
        return zeror.encode(examples, settings)

    monkeypatch.setitem(zeror.FAMILIES, "zeror", replace(get_family("zeror"), encode=encode))
    earlier = Model(constant_model().onnx, decode_card('{"family": "zeror"}'))
    by_tick = [*range(140, 3000, 150)]
    estimate(earlier, [moving(range(0, 3000, 10))])
    estimate(constant_model(), [moving(by_tick)])
    estimate(constant_model(), [moving(range(0, 3000, 10))])
    if family == "forest":  # hovers are timed by every move, and not by the path
        given = [row[:, ~np.isin(NAMES, INTERACTIONS)] for row in given]
    assert np.allclose(given[0], given[1], atol=1e-4) and not np.allclose(given[0], given[2], atol=1e-4)


def test_its_estimates_of_today_do_not_pass_for_those_that_it_gave_before():
    earlier = read_model(FORMAT_1_MODEL)
    assert earlier.first_version == "0b568c77f544" != earlier.version
    assert Model(earlier.onnx, decode_card(encode_card(earlier.card))).version == earlier.version
    assert shipped_model().version == shipped_model().first_version


def test_a_model_of_a_later_release_is_refused():
    with pytest.raises(HeedlabError, match="fitted by a newer Heedlab"):
        decode_card(json.dumps({"family": "forest", "input_rules": 99}))


def test_a_study_that_it_scored_before_still_names_it_and_is_scored_again_once_it_grows(store):
    model = Model(constant_model().onnx, decode_card('{"family": "zeror"}'))
    study = add_study(store, "s", [moving(range(0, 3000, 10))])
    library.add_model(store, "mine", model)
    library.choose_model(store, study, "mine")
    with store.write() as connection:
        connection.execute(update(recordings).values(model=model.first_version))
    study = get_study(store, "s")
    assert estimator_of(store, study, model.first_version).name == "mine"

    add_recordings(store, study, [replace(moving(range(0, 3000, 20)), name="late")])
    assert score_pending(store, study) == 2
    assert scoring_versions(store, study) == [model.version]
