"""Attentive seconds per thousand impressions, and what they cost. docs/buying.md gives the definitions."""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from core.base.intervals import NO_VARIANCE, with_bias
from core.base.money import money, money_decimals
from core.base.plurals import counted
from core.base.statistics import ALPHA
from core.recordings.labels import SOURCES
from core.results.attentive import (
    BREAKDOWNS,
    CLOCKS,
    ESTIMATE,
    Clock,
    breakdowns_of,
    known_clocks,
    measured_impressions,
    rivals_together,
    row_names,
)
from core.results.data import EVERY, Data
from core.results.evidence import group_means, group_rates
from core.results.funnel import ALL
from core.results.prices import NO_PRICES, Prices
from core.results.privacy import when_viewable
from core.results.section import (
    MOST_BARS,
    Chart,
    Section,
    about_basis,
    few_people,
    focus,
    in_percent,
    known_measures,
)
from core.results.withholding import may_show, withheld

NAME, TITLE = "seconds", "Attentive seconds"
PER_THOUSAND = "Attentive seconds per thousand impressions"
HELP = (
    "Attentive seconds are the time for which an ad was looked at. Per thousand impressions (APM), they are "
    "shared among all impressions, looked at or not. The cost per thousand attentive seconds (aCPM) is what "
    "the impressions cost, over their seconds. The thin line under each bar is a 95% interval."
)
RIVALS_TOGETHER = (
    "An estimate never sees what a slot shows, so creatives that took turns in a slot are taken together, "
    "and any gap between other creatives is that of their places."
)


def attentive_seconds(data: Data, measure: str = "", prices: Prices = NO_PRICES) -> Section | None:
    """The section, by the evidence of this measure if that gives seconds, and else by the most direct.

    Without a measure, it is the one that the results lead with. On a share link it leaves out each figure
    that the snapshot has not cleared.
    """
    known = known_clocks(data)
    if not known:
        return None
    measures = known_measures(data)
    name = next(one for one in (measure if measure in measures else measures[0], *known) if one in known)
    clock, (served, noun) = CLOCKS[name], focus(data)
    if not _may_show(data, clock.seconds):
        return Section(NAME, TITLE, "", [], [], {})
    rows = measured_impressions(served, name)
    # Labels would correct the estimate, and so mix two kinds of evidence.
    rows = rows.assign(**dict.fromkeys(set(SOURCES) - {clock.noticed}, np.nan), price=prices.of(rows))
    rows[EVERY] = ALL
    overall = _figures(data, rows, EVERY, clock, prices)
    sentences = [
        *_findings(overall.iloc[0], name, noun, prices),
        clock.meaning.format(noun),
        *_about_impressions(served, rows),
        *(_about_model(data, rows) if name == ESTIMATE else ()),
    ]
    charts: list[Chart] = []
    tables: dict[str, pd.DataFrame] = {}
    columns = breakdowns_of(rows)
    shown = [column for column in columns if _may_show(data, clock.seconds, column)]
    if not shown:
        tables |= _tables(overall, "format", prices)
    for column in shown:
        is_blind = column == "creative" and name == ESTIMATE
        groups = rivals_together(rows) if is_blind else row_names(rows, column)
        figures = _figures(data, rows.assign(**{column: groups}), column, clock, prices)
        figures = figures.sort_values("rate", ascending=False, kind="stable")
        sentences += [RIVALS_TOGETHER] if is_blind else []
        charts.append(_chart(figures, BREAKDOWNS[column], clock))
        tables |= _tables(pd.concat([overall, figures], ignore_index=True), BREAKDOWNS[column], prices)
    left_out = [f"seconds by {BREAKDOWNS[column]}" for column in columns if column not in shown]
    if prices and not all(_may_show(data, clock.noticed, column) for column in shown):
        left_out.insert(0, f"some costs per noticed {noun}")
    if left_out:
        sentences.append(withheld(left_out))
    tables = {title: table.assign(Evidence=clock.title) for title, table in tables.items()}
    if name == ESTIMATE and data.estimator and data.estimator.simulated:
        tables = {title: table.assign(Model=data.estimator.title) for title, table in tables.items()}
    return Section(NAME, TITLE, HELP, sentences, charts, tables, few_people(overall.people.iloc[0]))


def _may_show(data: Data, column: str, *grouping: str) -> bool:
    return may_show(data, [when_viewable(column)], *grouping)


def _figures(data: Data, rows: pd.DataFrame, by: str, clock: Clock, prices: Prices) -> pd.DataFrame:
    """A row for each group: its seconds per thousand impressions as `rate`, and what its attention cost."""
    figures = seconds_per_thousand(data, rows, by, clock.seconds)
    if not prices:
        return figures
    grouping = [] if by == EVERY else [by]
    price = rows.groupby(by).price.mean(skipna=False).reindex(figures.group).to_numpy()
    # A mean of several prices tells how many impressions had each.
    if prices.own and not _may_show(data, clock.seconds, *grouping, prices.by):
        price = np.full(len(figures), np.nan)
    noticed = group_rates(data, rows, by, clock.noticed).set_index("group").reindex(figures.group)
    noticed = noticed[["rate", "low", "high"]].reset_index(drop=True)
    if not _may_show(data, clock.noticed, *grouping):
        noticed *= np.nan
    figures = figures.assign(price=price, noticed=noticed.rate)
    # The more attention, the less it costs, so the ends of an interval change places.
    for end, suffix in (("rate", ""), ("high", "_low"), ("low", "_high")):
        figures[f"second_cost{suffix}"] = 1000 * price / figures[end].where(figures[end] > 0)
        figures[f"notice_cost{suffix}"] = price / 1000 / noticed[end].where(noticed[end] > 0)
    return figures


def seconds_per_thousand(data: Data, rows: pd.DataFrame, by: str, column: str) -> pd.DataFrame:
    """Each `group`'s seconds per thousand impressions as `rate`, with `low`, `high`, `people` and `rows`.

    Seconds are skewed and never negative, so the 95% interval is worked out for the logarithm of their mean.
    There is none for a single participant, or where nobody differs from anybody else.
    """
    means = group_means(data, rows, by, column)
    sampling = np.where(means.sampling_variance < NO_VARIANCE, np.nan, means.sampling_variance)
    variance = sampling + means.bias_variance
    # Where a few people have most of the seconds, the variance rests on those few (Satterthwaite's rule).
    unevenness = (means.influence**4).sum(axis=1) / sampling**2 - 1 / means.witnesses
    freedom = np.minimum(means.witnesses - 1, 2 / np.maximum(unevenness, NO_VARIANCE))
    freedom = with_bias(freedom, sampling, variance)
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        factor = np.exp(stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(variance) / means.mean)
    rate = 1000 * means.mean
    columns = {"group": means.name, "rate": rate, "low": rate / factor, "high": rate * factor}
    return pd.DataFrame(columns | {"people": means.people, "rows": means.rows})


def _findings(overall: pd.Series, name: str, noun: str, prices: Prices) -> list[str]:
    estimated = "an estimated " if name == ESTIMATE else ""
    between = f"{_seconds(overall.low)} to {_seconds(overall.high)}"
    sentences = [
        f"A thousand impressions get {estimated}{_seconds(overall.rate)} attentive seconds"
        + ("." if np.isnan(overall.low) else f" (95% interval {between}).")
    ]
    if not prices:
        return sentences
    if np.isnan(overall.price):
        return [*sentences, "A cost is given only where every impression has a price."]
    if overall.rate == 0:
        return [*sentences, "With no attention there is no cost per second."]
    mean = "a mean of " if prices.own else ""
    cost = f"At {mean}{money(overall.price)} per thousand impressions, a thousand attentive seconds cost "
    cost += _cost(overall, "second_cost")
    if not np.isnan(overall.notice_cost):
        cost += f", and a noticed {noun} costs {_cost(overall, 'notice_cost')}"
    return [*sentences, f"{cost}."]


def _cost(row: pd.Series, column: str) -> str:
    low, high = row[f"{column}_low"], row[f"{column}_high"]
    return money(row[column]) + ("" if np.isnan(low + high) else f" ({money(low)} to {money(high)})")


def _about_model(data: Data, rows: pd.DataFrame) -> list[str]:
    warning = data.estimator.warning if data.estimator else ""
    return [*filter(None, [warning]), *about_basis(data, rows)]


def _about_impressions(served: pd.DataFrame, rows: pd.DataFrame) -> list[str]:
    """Which impressions count with no attention, and which do not count."""
    sentences = ["Impressions that were never viewable count, with no attention."]
    if len(rows) < len(served):
        sentences.append(
            f"This evidence covers {len(rows):,} of {len(served):,} impressions. The rest are left out."
        )
    return sentences


def _chart(figures: pd.DataFrame, word: str, clock: Clock) -> Chart:
    """The groups with most impressions, the highest first."""
    bars = figures[figures.rows.rank(method="first", ascending=False) <= MOST_BARS]
    end = round_up(bars.rate.max() * 1.3)
    end = min(round_up(bars.high.fillna(bars.rate).max()), 2 * end)  # one vague bar must not flatten all
    notes = [counted(count, "impression") for count in bars.rows]
    if "second_cost" in bars:
        priced = zip(notes, bars.second_cost, strict=True)
        notes = [note if np.isnan(cost) else f"{money(cost)} per 1,000 s" for note, cost in priced]
    axis = f"{PER_THOUSAND} ({clock.title.lower()})"
    return Chart(f"By {word}", axis, bars.assign(note=notes), end, _seconds)


def _tables(figures: pd.DataFrame, word: str, prices: Prices) -> dict[str, pd.DataFrame]:
    seconds = {
        word.capitalize(): figures.group,
        PER_THOUSAND: figures.rate.round(1),
        "95% interval, low": figures.low.round(1),
        "95% interval, high": figures.high.round(1),
        "Attentive seconds in all": (figures.rate * figures.rows / 1000).round(1),
        "Impressions": figures.rows,
        "Participants": figures.people,
    }
    tables = {f"Attentive seconds by {word}": pd.DataFrame(seconds)}
    if prices:
        costs = {
            word.capitalize(): figures.group,
            "Price per thousand impressions": _rounded(figures.price),
            "Cost per thousand attentive seconds": _rounded(figures.second_cost),
            "Per thousand seconds, low": _rounded(figures.second_cost_low),
            "Per thousand seconds, high": _rounded(figures.second_cost_high),
            "Viewable and noticed (%)": in_percent(figures.noticed),
            "Cost per noticed ad": _rounded(figures.notice_cost),
            "Per noticed ad, low": _rounded(figures.notice_cost_low),
            "Per noticed ad, high": _rounded(figures.notice_cost_high),
        }
        tables[f"Cost of attention by {word}"] = pd.DataFrame(costs)
    return tables


def _rounded(sums: pd.Series) -> pd.Series:
    return sums.map(lambda amount: round(amount, money_decimals(amount)))


def _seconds(seconds: float) -> str:
    return f"{seconds:,.0f}" if seconds >= 10 or seconds == 0 else f"{seconds:.2g}"


def round_up(value: float) -> float:
    """A round number for the end of an axis, which is at least the value, and even."""
    step = 2 * 10 ** math.floor(math.log10(max(value, 10) / 3))
    return math.ceil(max(value, 10) / step) * step
