"""The figures of attentive seconds: how many a thousand impressions get, and what attention costs."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from core.base.intervals import NO_VARIANCE, Means, rates_of, with_bias
from core.base.prediction_powered import corrected_means
from core.base.statistics import ALPHA
from core.results.attentive import Clock
from core.results.correction import correcting_labels, has_enough_labels, label_column
from core.results.data import EVERY, Data
from core.results.evidence import uncorrected_means
from core.results.prices import Prices
from core.results.privacy import correcting, when_viewable
from core.results.withholding import may_show

# A small sample often lacks the few who look very long, and then seems steadier than it is. So its variance
# is never less than with this many more people, whose seconds differ by as much as their mean.
IMAGINED_PEOPLE = 3
FEWEST_FOR_INTERVAL = 3  # people. With two it can span ten powers of ten, and so says nothing


def is_cleared(data: Data, column: str, *grouping: str) -> bool:
    """Whether a column may be shown in these groups, if impressions that were never viewable count as 0."""
    return may_show(data, [when_viewable(column)], *(by for by in grouping if by != EVERY))


def labels_can_correct(data: Data, rows: pd.DataFrame, by: str, column: str) -> bool:
    """Whether the column is an estimate, and enough people in these groups have the labels for it."""
    return bool(label_column(data, column)) and all(
        has_enough_labels(data, rows, grouping) for grouping in {EVERY, by}
    )


def corrected_columns(data: Data, rows: pd.DataFrame, by: str, clock: Clock) -> set[str]:
    """Those of the clock's two columns that labels correct in these groups."""
    return {
        column
        for column in (clock.seconds, clock.noticed)
        if labels_can_correct(data, rows, by, column) and is_cleared(data, correcting(column), by)
    }


def may_show_noticed(data: Data, rows: pd.DataFrame, by: str, clock: Clock) -> bool:
    """Whether a share link may show the cost per noticed ad. It is the researcher's own, or is withheld."""
    is_corrected = data.shared and labels_can_correct(data, rows, by, clock.noticed)
    return is_cleared(data, correcting(clock.noticed) if is_corrected else clock.noticed, by)


def attention_figures(
    data: Data, rows: pd.DataFrame, by: str, clock: Clock, prices: Prices, corrected: set[str]
) -> pd.DataFrame:
    """A row for each group: its seconds per thousand impressions as `rate`, and what its attention cost.

    `corrected` names the columns that labels correct.
    """

    def means_of(column: str) -> Means:
        if column not in corrected:
            return uncorrected_means(data, rows, by, column)
        labelled = rows.assign(label=correcting_labels(data, rows, column))
        return corrected_means(labelled, by, column, "label", np.inf if column == clock.seconds else 1)

    figures = seconds_per_thousand(means_of(clock.seconds))
    if not prices:
        return figures
    price = rows.groupby(by).price.mean(skipna=False).reindex(figures.group).to_numpy()
    # A mean of several prices tells how many impressions had each.
    if prices.own and not is_cleared(data, clock.seconds, by, prices.by):
        price = np.full(len(figures), np.nan)
    noticed = rates_of(means_of(clock.noticed)).set_index("group").reindex(figures.group)
    noticed = noticed[["rate", "low", "high"]].reset_index(drop=True)
    if not may_show_noticed(data, rows, by, clock):
        noticed *= np.nan
    figures = figures.assign(price=price, noticed=noticed.rate)
    # The more attention, the less it costs, so the ends of an interval change places.
    for end, suffix in (("rate", ""), ("high", "_low"), ("low", "_high")):
        figures[f"second_cost{suffix}"] = 1000 * price / figures[end].where(figures[end] > 0)
        figures[f"notice_cost{suffix}"] = price / 1000 / noticed[end].where(noticed[end] > 0)
    return figures


def seconds_per_thousand(means: Means) -> pd.DataFrame:
    """Each `group`'s seconds per thousand impressions as `rate`, with `low`, `high`, `people` and `rows`.

    Seconds are skewed and never negative, so the 95% interval is worked out for the logarithm of their mean.
    There is none for one or two participants, or where nobody differs from anybody else.
    """
    people = means.witnesses
    observed = np.where(means.sampling_variance < NO_VARIANCE, np.nan, means.sampling_variance)
    # Where a few people have most of the seconds, the variance rests on those few (Satterthwaite's rule).
    unevenness = (means.influence**4).sum(axis=1) / observed**2 - 1 / people
    freedom = np.minimum(people - 1, 2 / np.maximum(unevenness, NO_VARIANCE))
    imagined = means.mean**2 / people
    pooled = ((people - 1) * observed + IMAGINED_PEOPLE * imagined) / (people - 1 + IMAGINED_PEOPLE)
    sampling = np.maximum(observed, pooled)
    variance = sampling + means.bias_variance
    freedom = with_bias(freedom, sampling, variance)
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        factor = np.exp(stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(variance) / means.mean)
    factor[people < FEWEST_FOR_INTERVAL] = np.nan
    rate = 1000 * means.mean
    columns = {"group": means.name, "rate": rate, "low": rate / factor, "high": rate * factor}
    bars = pd.DataFrame(columns | {"people": means.people, "rows": means.rows})
    return bars.assign(labelled=people) if (people < means.people).any() else bars
