"""Every family gives nothing to a slot that nobody could see. Models of format 1 still score."""

from dataclasses import replace

import numpy as np
import pytest

from core.attention.inference.cards import Calibration
from core.attention.inference.estimates import TOUCH, estimate
from core.attention.inference.model import read_model, shipped_model
from core.base.paths import ROOT
from core.recordings.exposure import NOT_SERVED
from core.recordings.recording import Kind
from tests.core.attention.inference.hidden_ads import BOX, CLEAR, HIDDEN, HOLED, ad
from tests.core.attention.made import constant_model
from tests.core.attention.models.default.visits import BROWSE, visit, wander

FORMAT_1_MODEL = ROOT / "tests" / "fixtures" / "model-format-1"
HOVERING = wander(450, 400, 0, 6000)
MODELS = {
    "shipped": shipped_model,
    "format 1": lambda: read_model(FORMAT_1_MODEL),
    "another family": lambda: constant_model(0.9),
    "recalibrated": lambda: constant_model(0.9, calibration=Calibration(0.01, 2)),
}


def scored(rows, slots, model="shipped"):
    return estimate(MODELS[model](), [visit(rows, slots)]).iloc[0]


@pytest.mark.parametrize("model", MODELS)
def test_a_hidden_slot_gets_nothing_and_an_empty_one_no_estimate(model):
    assert scored(HOVERING, ad({0: CLEAR}), model).p_noticed > 0.8
    for shapes in ({0: HIDDEN}, {0: CLEAR, 60: HIDDEN}):
        hidden = scored(HOVERING, ad(shapes), model)
        assert (hidden.p_noticed, hidden.reason) == (0, "")
        assert not hidden.attention_s > 0
    empty = scored(HOVERING, ad({0: CLEAR}, served=False), model)
    assert (empty.reason, empty.basis, np.isnan(empty.p_noticed)) == (NOT_SERVED, "", True)


def test_a_slot_earns_only_while_and_where_it_is_clear():
    plain = scored(HOVERING, {"ad:0": BOX}).attention_s
    assert scored(HOVERING, ad({0: CLEAR})).attention_s == pytest.approx(plain, rel=1e-4)
    assert 0 < scored(HOVERING, ad({0: HIDDEN, 5000: CLEAR})).attention_s < plain / 3
    assert 0 < scored(HOVERING, ad({0: HOLED})).attention_s < plain / 2


def test_a_click_on_the_consent_wall_is_no_click_on_the_ad_behind_it():
    rows = [*wander(450, 400, 0, 1000), *wander(450, 700, 1200, 6000)]
    walled = ad({0: HIDDEN, 1100: CLEAR})
    clicked, pointed = (scored([*rows, (1050, kind, 450, 400)], walled) for kind in (Kind.CLICK, Kind.HOVER))
    assert clicked.p_noticed == pointed.p_noticed


def test_a_sticky_ad_keeps_earning_after_the_page_has_scrolled_past():
    rows = [(100, Kind.SCROLL, 0, 1500), *wander(450, 1900, 200, 6000)]
    assert scored(rows, ad({0: CLEAR}, pinned=True)).p_noticed > 0.8
    assert scored(rows, ad({0: CLEAR})).p_noticed < 0.05


def test_a_model_of_format_1_gives_the_numbers_that_it_gave_and_needs_a_cursor():
    model = read_model(FORMAT_1_MODEL)
    found = estimate(model, [visit(BROWSE)])[:9]
    assert found.attention_s.tolist() == pytest.approx(
        [1.1115, 2.1944, 0.6429, 0.1063, 0.1415, 0.4119, 3.0648, 0.3565, 0.0715], abs=1e-4
    )
    assert found.p_exposure.isna().all()
    assert set(estimate(model, [replace(visit(BROWSE), pointer="touch")]).reason) == {TOUCH}
