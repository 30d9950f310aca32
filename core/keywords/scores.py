"""How well the methods matched readers' lists: for each reading, and as means with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr

from core.base.intervals import rates
from core.keywords.methods import METHODS

CUTS = (1, 3, 5, 10, 20)  # how many of a method's top words are compared with a list
MEASURES = ("precision", "recall", "f")
FEATURES = {"dwell": "Dwell alone", "passes": "Passes alone", "selections": "Selections alone"}
VARIANTS = {"heedlab-all": "Heedlab (all readers)", "heedlab-text": "Heedlab (text only)"}
TITLES = {name: method.title for name, method in METHODS.items()} | VARIANTS | FEATURES
ABOUT_READER = ["recording", "participant", "habit", "device", "understood"]
ROUNDING = 1e-12  # two measures that are closer than this are the same


@dataclass(frozen=True, eq=False)
class Scores:
    """The counts from which the MEASURES of some readings follow."""

    # ABOUT_READER, `text`, `moved` and `movement`: the passes over words, the paper's "amount of data".
    readings: pd.DataFrame
    hits: np.ndarray  # [TITLES, CUTS, readings]: the method's top words that the reader listed
    found: np.ndarray  # the same shape: all its top words, which may be fewer than the cut
    wanted: np.ndarray  # for each reading, the words on the reader's list

    def __len__(self) -> int:
        return len(self.readings)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The readings of all the parts, in order."""
        if not parts:
            nothing = np.zeros((len(TITLES), len(CUTS), 0), int)
            return cls(pd.DataFrame(), nothing, nothing, np.zeros(0, int))
        return cls(
            pd.concat([part.readings for part in parts], ignore_index=True),
            np.concatenate([part.hits for part in parts], axis=2),
            np.concatenate([part.found for part in parts], axis=2),
            np.concatenate([part.wanted for part in parts]),
        )

    def only(self, chosen: np.ndarray) -> "Scores":
        """A copy with only the readings for which `chosen` is true."""
        readings = self.readings[chosen].reset_index(drop=True)
        return Scores(readings, self.hits[:, :, chosen], self.found[:, :, chosen], self.wanted[chosen])

    def of(self, method: str, k: int, measure: str) -> np.ndarray:
        """One of MEASURES, from 0 to 1, for each reading, if the method gives `k` words."""
        place = list(TITLES).index(method), CUTS.index(k)
        hits, found = self.hits[place].astype(float), self.found[place]
        if measure == "precision":
            return hits / np.maximum(found, 1)
        return hits / self.wanted if measure == "recall" else 2 * hits / (found + self.wanted)

    def table(self) -> pd.DataFrame:
        """A row for each text, method, reading and cut `k`, in that order, with the MEASURES."""
        method, cut, reading = np.indices(self.hits.shape).reshape(3, -1)
        order = np.lexsort((reading, method, pd.factorize(self.readings.text)[0][reading]))
        measures = {
            measure: np.concatenate([self.of(name, k, measure) for name, k in product(TITLES, CUTS)])[order]
            for measure in MEASURES
        }
        return self.readings.iloc[reading[order]].assign(
            method=pd.array(list(TITLES), dtype="str").take(method[order]),
            k=np.array(CUTS)[cut[order]],
            **measures,
        )


def summary(
    scores: Scores,
    methods: Sequence[str] = tuple(TITLES),
    cuts: Sequence[int] = CUTS,
    measures: Sequence[str] = MEASURES,
    by: str = "",
) -> pd.DataFrame:
    """The mean of each measure with its 95% interval, in which a participant counts once.

    There is a row for each method and cut `k`, and for each value of the readings' column `by`, if given.
    """
    rankings = list(product(methods, cuts))
    kind, kinds = pd.factorize(scores.readings[by] if by else np.zeros(len(scores)))
    table = pd.DataFrame(product(methods, cuts, kinds), columns=["method", "k", by])
    table = table[[by, "method", "k"] if by else ["method", "k"]]
    rows = pd.DataFrame(
        {
            "group": (len(kinds) * np.arange(len(rankings))[:, None] + kind).ravel(),
            "participant": np.tile(pd.factorize(scores.readings.participant)[0], len(rankings)),
        }
    )
    for measure in measures:
        values = np.concatenate([scores.of(method, k, measure) for method, k in rankings])
        found = rates(rows.assign(value=values), "group", "value")
        means = {measure: found.rate, f"{measure}_low": found.low, f"{measure}_high": found.high}
        table = table.assign(readings=found.rows, participants=found.people, **means)
    return table


def movement_correlation(readings: pd.DataFrame) -> dict[str, float] | None:
    """Pearson's r of `movement` and `f`, with its two-sided p and Fisher's 95% interval, if it is defined.

    A longer text has more passes and another F, whoever reads it. So each reading is measured from its
    text's mean, and then each participant counts once, with the mean of their readings.
    """
    by_text, by_person = readings.groupby("text"), readings.groupby("participant")
    apart = readings[["movement", "f"]] - by_text[["movement", "f"]].transform("mean")
    x, y = apart.groupby(readings.participant).mean().to_numpy(float).T
    # The texts' means use up one degree of freedom if all read every text, and one each if all read one.
    used = (1 / (by_text.f.transform("size") * by_person.f.transform("size"))).sum()
    df = round(len(x) - used) - 1
    if df < 1 or min(np.ptp(x), np.ptp(y)) < ROUNDING:
        return None
    r = float(np.corrcoef(x, y)[0, 1])
    inside = np.clip(r, -1 + ROUNDING, 1 - ROUNDING)
    p = 2 * stdtr(df, -abs(inside) * np.sqrt(df / (1 - inside**2)))
    half = ndtri(0.975) / np.sqrt(df - 1) if df > 1 else np.inf
    low, high = np.tanh(np.arctanh(inside) + np.array([-half, half]))
    return {"r": r, "low": float(low), "high": float(high), "p": float(p), "participants": len(x)}
