"""Measuring a model's error for whole groups of slots, from its estimates of people whom it had not seen.

Each kind of slot, each place and each group of people has a bias: the amount by which its estimates would
have to move to match its labels. Part of that is chance. A random-effects model takes the chance out, and
gives the spread that remains. It starts from UNMEASURED, so few labels cannot make a model look exact.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.attention.evaluation.metrics import MIN_PARTICIPANTS
from core.attention.training.dataset import TRAITS
from core.recordings.basis import EXPOSURE
from core.recordings.model_error import SENSITIVITY, UNMEASURED, ModelError
from core.recordings.recording import slot_kind

TRUTH = {"p_noticed": "label", "attention_s": "fixation_s"}
SPREADS_TRIED = np.linspace(0.005, 3, 600)  # in the units of `ModelError`
DECIMALS = 3


class _Biases(NamedTuple):
    """The bias of each of several sets of rows."""

    value: pd.Series
    weight: pd.Series  # the sum of the rows' sensitivities, which is how much they can tell
    pulls: pd.DataFrame  # [sets, participants]: each person's pull on the value


def measure_errors(predictions: pd.DataFrame) -> dict[str, ModelError]:
    """The error of each kind of estimate that these out-of-fold predictions have a truth for."""
    errors = {}
    for column, truth in TRUTH.items():
        rows = predictions[predictions.scorable].dropna(subset=[column, truth]).reset_index(drop=True)
        estimates = rows[column].to_numpy(float)
        rows = rows.assign(residual=rows[truth] - estimates, weight=SENSITIVITY[column](estimates))
        rows = rows[rows.weight > 0]
        if rows.participant.nunique() >= MIN_PARTICIPANTS:
            errors[column] = _error(rows.assign(every="", kind=rows.slot.map(slot_kind)))
    return errors


def _error(rows: pd.DataFrame) -> ModelError:
    whole = _biases(rows, "every")
    chance = max((whole.pulls.to_numpy() ** 2).sum(), 1 / whole.weight.item())
    kinds = _departures(rows, "kind", "every")
    between_kinds = _spread(kinds)
    groups = pd.concat([_departures(rows, trait, "every") for trait in TRAITS if trait in rows])
    exposure = UNMEASURED
    if "basis" in rows:
        exposure = _sizes(_departures(rows, "basis", "every"), UNMEASURED).get(EXPOSURE, UNMEASURED)
    return ModelError(
        overall=round(float(np.sqrt(whole.value.item() ** 2 + chance)), DECIMALS),
        exposure=exposure,
        kinds=_sizes(kinds, between_kinds),
        other_kind=max(between_kinds, UNMEASURED),  # the model learned from the kinds that gave this spread
        group=_spread(groups.drop(index="", errors="ignore")),
        place=_spread(_departures(rows, "slot", "kind")),
    )


def _biases(rows: pd.DataFrame, by: str) -> _Biases:
    residuals, weights = (
        rows.pivot_table(name, by, "participant", "sum", fill_value=0) for name in ("residual", "weight")
    )
    weight = weights.sum(axis=1)
    value = residuals.sum(axis=1) / weight
    return _Biases(value, weight, (residuals - weights.mul(value, axis=0)).div(weight, axis=0))


def _departures(rows: pd.DataFrame, by: str, within: str) -> pd.DataFrame:
    """How far each set's bias lies from that of the larger set that it is within, if it has enough people.

    `chance` is the variance that chance gives a `departure`. `rest` is the share of the larger set that lies
    outside the set: where there is no rest, there can be no departure.
    """
    own, larger = _biases(rows, by), _biases(rows, within)
    parents = rows.groupby(by)[within].first()[own.value.index]
    rest = (1 - own.weight / larger.weight[parents].to_numpy()).clip(lower=0)
    between_people = ((own.pulls - larger.pulls.loc[parents].to_numpy()) ** 2).sum(axis=1)
    found = pd.DataFrame(
        {
            "departure": own.value - larger.value[parents].to_numpy(),
            # A few people may agree by luck, so chance is at least what independent slots would give.
            "chance": np.maximum(between_people, rest / own.weight),
            "rest": rest.round(9),
        }
    )
    return found[rows.groupby(by).participant.nunique() >= MIN_PARTICIPANTS]


def _spread(departures: pd.DataFrame) -> float:
    """The root mean square of the spread of true departures, given these and a half-normal prior."""
    told = departures[departures.rest > 0]
    variance = np.outer(SPREADS_TRIED**2, told.rest) + told.chance.to_numpy()
    misfit = (np.log(variance) + told.departure.to_numpy() ** 2 / variance).sum(axis=1)
    log_posterior = -(misfit + (SPREADS_TRIED / UNMEASURED) ** 2) / 2
    mean_square = np.average(SPREADS_TRIED**2, weights=np.exp(log_posterior - log_posterior.max()))
    return round(float(np.sqrt(mean_square)), DECIMALS)


def _sizes(departures: pd.DataFrame, spread: float) -> dict[str, float]:
    """The root mean square of each set's true departure, given its own labels and the spread of them all."""
    expected = spread**2 * departures.rest
    trust = (expected / (expected + departures.chance)).where(departures.rest > 0, 0)
    sizes = np.sqrt((trust * departures.departure) ** 2 + trust * departures.chance)
    return {str(name): round(float(size), DECIMALS) for name, size in sizes.items()}
