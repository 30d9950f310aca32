"""The paper's test (section 5.1): a mixed analysis of variance, then Fisher's least significant difference.

The text varies between readings and the method within them. For the paper's 19 readings of 3 texts by 4
methods, that gives its F(3, 48). Texts count equally however many read them (type III sums of squares).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr, stdtrit

from core.base.intervals import ALPHA, holm
from core.keywords.scores import Scores

NO_ERROR = 1e-12  # a sum of squares below this is only rounding


@dataclass(frozen=True, eq=False)
class Anova:
    effects: pd.DataFrame  # effect, df, error_df, F, p, partial_eta_squared; the method's is first
    pairs: pd.DataFrame  # higher, lower, difference, low, high, p, p_holm

    def clearly_below(self, method: str) -> list[str]:
        """The methods that this one beats by Holm's p, provided that the methods differ at all."""
        if not self.effects.p.iloc[0] < ALPHA:
            return []
        return self.pairs.lower[(self.pairs.higher == method) & (self.pairs.p_holm < ALPHA)].tolist()


def compare(scores: Scores, methods: Sequence[str], k: int, measure: str) -> Anova | None:
    """Test these methods on one measure, when each gives `k` words."""
    values = pd.DataFrame({method: scores.of(method, k, measure) for method in sorted(methods)})
    return mixed_anova(values, scores.readings.text)


def mixed_anova(values: pd.DataFrame, texts: pd.Series) -> Anova | None:
    """`values` has a row a reading and a column a method. None if no error is left to test against."""
    text_of, names = pd.factorize(texts)
    (readings, methods), groups = values.shape, len(names)
    if methods < 2 or readings <= groups:
        return None
    group_sizes = np.bincount(text_of)
    scores = values.to_numpy(float)
    reading_means = scores.mean(axis=1)
    within = scores - reading_means[:, None]
    # The cells have a row for each text and a column for each method.
    cell_means = np.array([within[text_of == group].mean(axis=0) for group in range(groups)])
    error = ((within - cell_means[text_of]) ** 2).sum()
    error_df = (readings - groups) * (methods - 1)
    if error < NO_ERROR:
        return None

    method_means = cell_means.mean(axis=0)
    effective = groups**2 / (1 / group_sizes).sum()  # the readings behind a mean in which texts count equally
    effects = [_effect("Method", effective * (method_means**2).sum(), methods - 1, error, error_df)]
    if groups > 1:
        text_means = np.bincount(text_of, reading_means) / group_sizes
        between_texts = group_sizes @ (text_means - reading_means.mean()) ** 2
        within_texts = ((reading_means - text_means[text_of]) ** 2).sum()
        effects.append(_effect("Text", between_texts, groups - 1, within_texts, readings - groups))
        interaction = (group_sizes @ (cell_means - within.mean(axis=0)) ** 2).sum()
        effects.append(_effect("Method × text", interaction, (groups - 1) * (methods - 1), error, error_df))
    standard_error = np.sqrt(2 * error / error_df / effective)
    return Anova(pd.DataFrame(effects), _pairs(values.columns, method_means, standard_error, error_df))


def _pairs(methods: pd.Index, means: np.ndarray, standard_error: float, error_df: int) -> pd.DataFrame:
    """Each pair of methods by Fisher's least significant difference, with the higher method first."""
    higher, lower = np.array(list(combinations(np.argsort(-means, kind="stable"), 2))).T
    difference = means[higher] - means[lower]
    least = stdtrit(error_df, 1 - ALPHA / 2) * standard_error
    p = 2 * stdtr(error_df, -difference / standard_error)
    pairs = {"higher": methods[higher], "lower": methods[lower], "difference": difference}
    return pd.DataFrame(
        pairs | {"low": difference - least, "high": difference + least, "p": p, "p_holm": holm(p)}
    )


def _effect(name: str, squares: float, df: int, error: float, error_df: int) -> dict[str, object]:
    """A row of the table of effects, from the sums of squares of the effect and of its error."""
    f = squares / df / (error / error_df) if error > NO_ERROR else np.nan
    return {
        "effect": name,
        "df": df,
        "error_df": error_df,
        "F": f,
        "p": fdtrc(df, error_df, f),
        "partial_eta_squared": f * df / (f * df + error_df),
    }
