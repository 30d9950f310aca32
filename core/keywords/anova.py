"""The paper's test (section 5.1): a mixed analysis of variance, then Fisher's least significant difference.

The text varies between readings and the method within them. For the paper's 19 readings of 3 texts by 4
methods, that gives its F(3, 48). Texts count equally however many read them (type III sums of squares).
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr, stdtrit

from core.base.intervals import holm


@dataclass(frozen=True, eq=False)
class Anova:
    effects: pd.DataFrame  # effect, df, error_df, F, p, partial_eta_squared; the method's is first
    pairs: pd.DataFrame  # higher, lower, difference, low, high, p, p_holm


def mixed_anova(values: pd.DataFrame, texts: pd.Series) -> Anova | None:
    """`values` has a row a reading and a column a method. None if no error is left to test against."""
    group, names = pd.factorize(texts)
    (readings, methods), groups = values.shape, len(names)
    if methods < 2 or readings <= groups:
        return None
    sizes = np.bincount(group)
    y = values.to_numpy(float)
    level = y.mean(axis=1)
    within = y - level[:, None]
    cells = np.array([within[group == index].mean(axis=0) for index in range(groups)])
    error, error_df = ((within - cells[group]) ** 2).sum(), (readings - groups) * (methods - 1)
    if error < 1e-12:
        return None

    means = cells.mean(axis=0)
    effective = groups**2 / (1 / sizes).sum()  # the readings behind a mean in which texts count equally
    effects = [_effect("Method", effective * (means**2).sum(), methods - 1, error, error_df)]
    if groups > 1:
        levels = np.bincount(group, level) / sizes
        between, left = sizes @ (levels - level.mean()) ** 2, ((level - levels[group]) ** 2).sum()
        effects.append(_effect("Text", between, groups - 1, left, readings - groups))
        crossed = (sizes @ (cells - within.mean(axis=0)) ** 2).sum()
        effects.append(_effect("Method × text", crossed, (groups - 1) * (methods - 1), error, error_df))

    higher, lower = np.array(list(combinations(np.argsort(-means, kind="stable"), 2))).T
    difference = means[higher] - means[lower]
    standard_error = np.sqrt(2 * error / error_df / effective)
    least = stdtrit(error_df, 0.975) * standard_error
    p = 2 * stdtr(error_df, -difference / standard_error)
    pairs = {"higher": values.columns[higher], "lower": values.columns[lower], "difference": difference}
    tests = {"low": difference - least, "high": difference + least, "p": p, "p_holm": holm(p)}
    return Anova(pd.DataFrame(effects), pd.DataFrame(pairs | tests))


def _effect(name: str, squares: float, df: int, error: float, error_df: int) -> dict[str, object]:
    f = squares / df / (error / error_df) if error > 1e-12 else np.nan
    return {
        "effect": name,
        "df": df,
        "error_df": error_df,
        "F": f,
        "p": fdtrc(df, error_df, f),
        "partial_eta_squared": f * df / (f * df + error_df),
    }
