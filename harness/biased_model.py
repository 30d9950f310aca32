"""Simulated studies whose true rates are known, scored by a model that is wrong on purpose."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

TRUE_LOG_ODDS = {"first": 0.6, "second": -1.0}  # of being noticed, for each kind of slot
MODEL_LOG_ODDS = {"first": -0.3, "second": 0.5}  # the model even has their order wrong
SEEN_SPREAD = 1.8  # between slots, in log-odds; the model sees this, though too faintly
PERSON_SPREAD = 0.7  # between people; the model does not see this
SLOTS_EACH = 4  # of each kind that a person meets


@cache
def true_rates() -> pd.Series:
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    spread = np.hypot(SEEN_SPREAD, PERSON_SPREAD)
    return pd.Series(
        {
            kind: np.average(expit(odds + spread * points), weights=weights)
            for kind, odds in TRUE_LOG_ODDS.items()
        }
    )


def biased_study(random: np.random.Generator, labelled: int, unlabelled: int, within: bool) -> pd.DataFrame:
    """A row for each slot. Everyone meets both kinds if `within`, and otherwise people take turns."""
    people = labelled + unlabelled
    person = np.repeat(np.arange(people), SLOTS_EACH * (2 if within else 1))
    which = np.arange(len(person)) % 2 if within else person % 2
    true_odds, model_odds = (np.array(list(odds.values()))[which] for odds in (TRUE_LOG_ODDS, MODEL_LOG_ODDS))
    seen = random.normal(0, SEEN_SPREAD, len(person))
    noticed = random.random(len(person)) < expit(
        true_odds + seen + random.normal(0, PERSON_SPREAD, people)[person]
    )
    return pd.DataFrame(
        {
            "participant": person,
            "kind": np.array(list(TRUE_LOG_ODDS))[which],
            "p_noticed": expit(model_odds + 0.6 * seen),
            "label": np.where(person < labelled, noticed, np.nan),
        }
    )
