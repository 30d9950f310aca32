import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core.attention.evaluation.model_errors import measure_errors
from core.attention.inference.model import shipped_model
from core.recordings.model_error import UNMEASURED


def predictions(people, of_kinds=(0, 0, 0, 0), of_places=0.0, of_women=0.0):
    """Everyone meets five slots of each kind. The truth lies above the estimates by these log-odds."""
    random = np.random.default_rng(0)
    person, kind, place = (axis.ravel() for axis in np.indices((people, len(of_kinds), 5)))
    estimated = random.normal(0, 1, len(person))
    bias = (
        np.array(of_kinds)[kind]
        + of_places * np.array([-1.4, -0.7, 0, 0.7, 1.4])[place]
        + of_women * (person % 2)
    )
    return pd.DataFrame(
        {
            "participant": person,
            "gender": np.where(person % 2, "female", "male"),
            "slot": [f"kind{one}:{other}" for one, other in zip(kind, place, strict=True)],
            "p_noticed": expit(estimated),
            "label": random.random(len(person)) < expit(estimated + bias),
            "attention_s": np.nan,
            "fixation_s": np.nan,
            "scorable": True,
        }
    )


def test_each_part_finds_the_bias_that_was_planted_in_it():
    error = measure_errors(predictions(1500, of_kinds=(0.5, -0.5, 0, 0), of_places=0.3))["p_noticed"]
    assert list(error.kinds.values()) == pytest.approx([0.5, 0.5, 0, 0], abs=0.08)
    assert error.place == pytest.approx(0.3, abs=0.06) and error.overall < 0.05
    by_gender = measure_errors(predictions(1500, of_women=0.8))["p_noticed"]
    assert by_gender.group > 0.35 > 0.2 > error.group and by_gender.overall == pytest.approx(0.4, abs=0.05)


def test_few_labels_cannot_make_a_model_look_exact():
    few, many = (measure_errors(predictions(people))["p_noticed"] for people in (8, 1500))
    assert min(few.overall, few.place, few.group) > 0.15 and max(many.overall, many.place) < 0.06
    assert many.other_kind == many.exposure == UNMEASURED  # no label was of such a slot
    assert measure_errors(predictions(4)) == {}


def test_seconds_err_in_proportion():
    rows = predictions(200).assign(attention_s=2.0, fixation_s=2.6)
    assert measure_errors(rows)["attention_s"].overall == pytest.approx(0.3, abs=0.01)


def test_the_shipped_card_has_the_error_of_both_estimates():
    errors = shipped_model().card.errors
    assert set(errors) == {"p_noticed", "attention_s"}
    assert set(errors["p_noticed"].kinds) == {"native_ad", "dd_top", "dd_right", "organic_result"}
