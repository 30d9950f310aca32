from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.attention.models.family import Example
from core.attention.representations.aggregates import AGGREGATES, aggregate
from core.attention.representations.features import NAMES, features
from core.recordings.recording import Kind
from harness.plain_features import plain_aggregate, plain_features
from tests.core.attention.representations.paths import recording_of

AD = {"ad:0": (400, 0, 600, 200)}
VISIT = [
    (0, 0, 100),
    (500, 0, 100, Kind.HOVER),
    (700, 0, 100, Kind.CLICK),
    (1000, 300, 100),
    (2000, 500, 100),
    (2500, 500, 100, Kind.CLICK),
    (4000, 900, 100),
    (4000, 900, 100, Kind.HOVER),
    (5000, 0, 0, Kind.END),
]


def named(recording, slot=0):
    return dict(zip(NAMES, features([Example(recording, np.array([slot]))])[0], strict=True))


def aggregated(values):
    return dict(zip(AGGREGATES, aggregate(np.array([values], float))[0], strict=True))


def test_a_visit_to_the_ad_worked_by_hand():
    expected = {
        "positions": 4,
        "moves_towards": 2,
        "moves_away": 1,
        "near_moves_away": 0,
        "near_positions": 2,
        "travel_px": 900,
        "travel_inside_px": 200,
        "dwell_s": 5,
        "clicks_inside": 1,
        "clicks_outside": 1,
        "clicks_before": 1,
        "time_to_click_s": 2.5,
        "hovers": 1,
        "other_hovers": 2,
        "other_hovers_before": 1,
        "hover_share": 1 / 3,
        "time_to_hover_s": 2,
        "time_to_other_hover_s": 0.5,
        "hover_s": 2,
        "other_hover_s": 3,
        "intra_distance_outside_px": 1800,
        "hausdorff_px": np.hypot(400, 100),
        "speed.max": 300,
        "acceleration.min": -100,
        "distance.sum": 800,
    }
    found = named(recording_of(VISIT, AD))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_on_a_page_of_several_slots_the_other_elements_are_the_other_slots():
    slots = AD | {"ad:1": (250, 0, 350, 200), "ad:2": (0, 700, 100, 800)}
    visited, missed = (named(recording_of(VISIT, slots), slot) for slot in (0, 2))
    assert (visited["other_hovers"], visited["other_hovers_before"]) == (1, 1)
    assert (missed["hovers"], missed["other_hovers_before"], missed["time_to_hover_s"]) == (0, 2, 5)


def test_entropies_and_spectra_match_known_values():
    example = aggregated([4, 7, 9, 10, 6, 11, 3])  # Bandt and Pompe's own
    assert example["permutation_entropy_2"] == pytest.approx(0.918, abs=1e-3)
    assert example["permutation_entropy_3"] == pytest.approx(1.522, abs=1e-3)
    assert aggregated(range(10))["shannon_entropy"] == pytest.approx(np.log2(10))
    assert aggregated([85, 80, 89] * 17)["approximate_entropy_2"] == pytest.approx(0, abs=1e-4)
    turns = 2 * np.pi * np.arange(100)
    waves = aggregated(np.sin(0.05 * turns) + 3 * np.sin(0.2 * turns))
    assert [waves[f"frequency_{rank}"] for rank in (1, 2, 3)] == [0.2, 0.05, 0]


@given(
    st.sampled_from([1, 2, 3, 5, 6, 7, 63, 64, 65, 130, 450]),
    st.sampled_from([1, 2, 1000]),
    st.integers(0, 99),
)
def test_aggregates_agree_with_plain_formulas(length, levels, seed):
    values = np.random.default_rng(seed).integers(levels, size=length).astype(float)
    assert aggregate(values[None])[0] == pytest.approx(plain_aggregate(pd.Series(values)), rel=1e-9, abs=1e-9)


def test_real_recordings_agree_with_the_pandas_loop(adserp):
    examples = [Example(recording, np.array([0, 2])) for recording in adserp[::30]]
    np.testing.assert_allclose(features(examples), plain_features(examples), rtol=1e-5, atol=1e-6)


def test_a_large_batch_gives_each_recording_its_own_row():
    short, longer = (recording_of(rows, AD) for rows in (VISIT[:5], VISIT))
    pair = [Example(recording, np.zeros(50, int)) for recording in (short, longer)]
    np.testing.assert_array_equal(features(pair * 25), np.tile(features(pair), (25, 1)))


@pytest.mark.parametrize("moves", range(4))
def test_short_paths_and_flat_boxes_give_finite_features(moves):
    recording = recording_of([(0, 5 * step, 0) for step in range(moves)], {"ad:0": (5, 0, 5, 0)})
    assert np.isfinite(list(named(replace(recording, viewport=(0, 0))).values())).all()


def test_a_slot_with_no_box_has_no_features():
    recording = recording_of(VISIT, AD | {"ad:1": [np.nan] * 4})
    assert np.isnan(features([Example(recording, np.arange(2))])).mean(axis=1).tolist() == [0, 1]
