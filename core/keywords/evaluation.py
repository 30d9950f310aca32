"""He and Takaku's evaluation (sections 4.4 and 5): each method against each reader's own list."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr

from core.base.intervals import rates
from core.keywords.candidates import top_of
from core.keywords.methods import METHODS
from core.keywords.reading_ranking import weights
from core.keywords.readings import Readings
from core.keywords.study import StudyText

CUTS = (1, 3, 5, 10, 20)
MEASURES = ("precision", "recall", "f")
FEATURES = {"dwell": "Dwell alone", "passes": "Passes alone", "selections": "Selections alone"}
VARIANTS = {"heedlab-all": "Heedlab (all readers)", "heedlab-text": "Heedlab (text only)"}
TITLES = {name: method.title for name, method in METHODS.items()} | VARIANTS | FEATURES
_ABOUT = ["recording", "participant", "habit", "device", "understood"]


def score(texts: Iterable[StudyText], with_still: bool) -> pd.DataFrame:
    """A row for each reading that has a list, each of TITLES, and each cut `k`, with MEASURES from 0 to 1.

    `movement` is the reader's passes over words, the paper's "amount of data".
    """
    frames = [_score(text if with_still else text.only(text.readings.moved)) for text in texts]
    columns = [*_ABOUT, "text", "moved", "movement", "method", "k", *MEASURES]
    frames = [frame for frame in frames if len(frame)]
    return pd.concat(frames, ignore_index=True)[columns] if frames else pd.DataFrame(columns=columns)


def summary(scores: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean of each measure with its 95% interval, in which a participant counts once, for each group."""
    grouped = scores.groupby(by, sort=False)
    table = grouped.size().reset_index(name="readings")
    rows = scores[list(MEASURES)].assign(
        group=grouped.ngroup(), participant=pd.factorize(scores.participant)[0]
    )
    for measure in MEASURES:
        found = rates(rows, "group", measure)
        table["participants"] = found.people.to_numpy()
        table[[measure, f"{measure}_low", f"{measure}_high"]] = found[["rate", "low", "high"]].to_numpy(float)
    return table


def correlation(x: np.ndarray, y: np.ndarray) -> dict[str, float] | None:
    """Pearson's r with its two-sided p and Fisher's 95% interval; None where it is not defined."""
    n = len(x)
    if n < 3 or not np.ptp(x) or np.ptp(y) < 1e-12:
        return None
    r = float(np.corrcoef(x, y)[0, 1])
    inside = np.clip(r, -1 + 1e-12, 1 - 1e-12)
    p = 2 * stdtr(n - 2, -abs(inside) * np.sqrt((n - 2) / (1 - inside**2)))
    half = ndtri(0.975) / np.sqrt(n - 3) if n > 3 else np.inf
    low, high = np.tanh(np.arctanh(inside) + np.array([-half, half]))
    return {"r": r, "low": float(low), "high": float(high), "p": float(p), "readings": n}


def _rankings(readings: Readings) -> dict[str, np.ndarray]:
    """The weights of the text's words by each of TITLES, as [readers, terms] or as one row for all."""
    found = {name: weights(readings, name, "word", together=False) for name in METHODS}
    found["heedlab-all"] = weights(readings, "heedlab", "word", together=True)
    totals = {name: weighed.total for name, weighed in found.items()}
    return totals | {"heedlab-text": found["heedlab"].parts["text"][:1]} | found["paper"].parts


def _score(text: StudyText) -> pd.DataFrame:
    """The rows of `score` for one text."""
    readings, lists = text.readings, text.lists
    list_sizes = np.array([len(terms) for terms in lists])
    column = {term: index for index, term in enumerate(readings.document.first)}
    if not list_sizes.any() or not column:
        return pd.DataFrame()
    is_listed = np.zeros((len(lists), len(column)), bool)
    for row, terms in enumerate(lists):
        is_listed[row, [column[term] for term in terms if term in column]] = True

    answered = np.flatnonzero(list_sizes)
    last_of_cut = np.minimum(CUTS, len(column)) - 1

    def counted_to_each_cut(flags: np.ndarray) -> np.ndarray:
        for_each_reader = np.broadcast_to(flags, (len(lists), flags.shape[1]))
        return for_each_reader.cumsum(axis=1)[answered][:, last_of_cut]

    rankings = _rankings(readings)
    hits, found = np.zeros((2, len(rankings), len(answered), len(CUTS)))
    for index, totals in enumerate(rankings.values()):
        top, has_weight = top_of(totals, max(CUTS))
        hits[index] = counted_to_each_cut(np.take_along_axis(is_listed, top, axis=1) & has_weight)
        found[index] = counted_to_each_cut(has_weight)

    method, reader, cut = np.indices(hits.shape).reshape(3, -1)
    about = text.readers[_ABOUT].assign(
        text=text.name, moved=readings.moved, movement=readings.passes.sum(axis=1)
    )
    wanted = list_sizes[answered, None]
    return about.iloc[answered[reader]].assign(
        method=pd.array(list(rankings), dtype="str").take(method),
        k=np.array(CUTS)[cut],
        precision=(hits / np.maximum(found, 1)).ravel(),
        recall=(hits / wanted).ravel(),
        f=(2 * hits / (found + wanted)).ravel(),
    )
