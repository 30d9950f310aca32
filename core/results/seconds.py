"""Attentive seconds per thousand impressions, and what they cost. docs/buying.md gives the definitions."""

import math

import numpy as np
import pandas as pd

from core.base.money import money, money_decimals
from core.base.plurals import counted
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
from core.results.cautions import about_basis, small_sample
from core.results.data import EVERY, Data
from core.results.funnel import ALL
from core.results.measures import focus, known_measures
from core.results.prices import NO_PRICES, Prices
from core.results.privacy import MIN_PEOPLE
from core.results.rate_tables import in_percent
from core.results.seconds_figures import (
    attention_figures,
    corrected_columns,
    is_cleared,
    labels_can_correct,
    may_show_noticed,
)
from core.results.section import MOST_BARS, Chart, Section
from core.results.withholding import withheld
from core.results.words import listed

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
    measure = measure if measure in measures else measures[0]
    name = measure if measure in known else known[0]
    clock, (served, noun) = CLOCKS[name], focus(data)
    if not is_cleared(data, clock.seconds):
        return Section(NAME, TITLE, "", [], [], {})
    rows = measured_impressions(served, name)
    rows = rows.assign(price=prices.of(rows), **{EVERY: ALL})
    corrected = corrected_columns(data, rows, EVERY, clock)
    overall = attention_figures(data, rows, EVERY, clock, prices, corrected)
    sentences = [
        *_findings(overall.iloc[0], name, noun, prices),
        clock.meaning.format(noun),
    ]
    charts: list[Chart] = []
    tables: dict[str, pd.DataFrame] = {}
    uncorrected, lacks_a_cost = [], False
    columns = breakdowns_of(rows)
    shown = [column for column in columns if is_cleared(data, clock.seconds, column)]
    if not shown:
        tables |= _tables(overall, "format", clock, prices, corrected)
    for column in shown:
        word, is_blind = BREAKDOWNS[column], column == "creative" and name == ESTIMATE
        grouped = rows.assign(**{column: rivals_together(rows) if is_blind else row_names(rows, column)})
        here = corrected & corrected_columns(data, grouped, column, clock)
        figures = attention_figures(data, grouped, column, clock, prices, here)
        figures = figures.sort_values("rate", ascending=False, kind="stable")
        # A table's total is worked out as its rows are.
        total = overall if here == corrected else attention_figures(data, rows, EVERY, clock, prices, here)
        charts.append(_chart(figures, word, _evidence(clock, clock.seconds in here)))
        tables |= _tables(pd.concat([total, figures], ignore_index=True), word, clock, prices, here)
        uncorrected += [word] if _corrected_figures(corrected - here, clock, prices) else []
        lacks_a_cost |= bool(prices) and not may_show_noticed(data, grouped, column, clock)
    charts.sort(key=lambda chart: len(chart.bars) == 1)  # one bar only repeats the first sentence
    notes = _about_correction(data, rows, clock, prices, corrected)
    if uncorrected:
        notes.append(f"They do not correct the figures by {listed(uncorrected)}.")
    notes += _about_impressions(served, rows)
    if name == ESTIMATE:
        notes += [RIVALS_TOGETHER] if "creative" in shown else []
        # Where the answer is by the estimate too, it has said this.
        notes += about_basis(data, rows) if measure != ESTIMATE else []
    left_out = [f"seconds by {BREAKDOWNS[column]}" for column in columns if column not in shown]
    if lacks_a_cost:
        left_out.insert(0, f"some costs per noticed {noun}")
    if name == ESTIMATE and data.estimator and data.estimator.simulated:
        sentences.append(data.estimator.warning)
        tables = {title: table.assign(Model=data.estimator.title) for title, table in tables.items()}
    if left_out:
        sentences.append(withheld(left_out))
    return Section(NAME, TITLE, HELP, sentences, charts, tables, small_sample(overall), notes=tuple(notes))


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
    cost += f"{estimated}{_cost(overall, 'second_cost')}"
    if not np.isnan(overall.notice_cost):
        cost += f", and a noticed {noun} costs {estimated}{_cost(overall, 'notice_cost')}"
    return [*sentences, f"{cost}."]


def _cost(row: pd.Series, column: str) -> str:
    low, high = row[f"{column}_low"], row[f"{column}_high"]
    return money(row[column]) + ("" if np.isnan(low + high) else f" ({money(low)} to {money(high)})")


def _about_correction(
    data: Data, rows: pd.DataFrame, clock: Clock, prices: Prices, corrected: set[str]
) -> list[str]:
    """What labels correct here. Where they correct the rates, it also says what they leave as it is."""
    sentences = []
    if figures := _corrected_figures(corrected, clock, prices):
        sentences.append(f"Participants' labels correct {listed(figures)}.")
    if clock.seconds in corrected or not labels_can_correct(data, rows, EVERY, clock.noticed):
        return sentences
    reason = "only an eye tracker's labels have seconds"
    if labels_can_correct(data, rows, EVERY, clock.seconds):
        reason = f"that could tell about fewer than {MIN_PEOPLE} people"
    return [*sentences, f"The seconds are not corrected by labels, because {reason}."]


def _corrected_figures(corrected: set[str], clock: Clock, prices: Prices) -> list[str]:
    """The figures of the section that come from these corrected columns, in words."""
    figures = {clock.seconds: "the seconds"} | ({clock.noticed: "the share noticed"} if prices else {})
    return [words for column, words in figures.items() if column in corrected]


def _evidence(clock: Clock, is_corrected: bool) -> str:
    return f"Corrected {clock.title.lower()}" if is_corrected else clock.title


def _about_impressions(served: pd.DataFrame, rows: pd.DataFrame) -> list[str]:
    """Which impressions count with no attention, and which do not count."""
    sentences = ["Impressions that were never viewable count, with no attention."]
    if len(rows) < len(served):
        sentences.append(
            f"This evidence covers {len(rows):,} of {len(served):,} impressions. The rest are left out."
        )
    return sentences


def _chart(figures: pd.DataFrame, word: str, evidence: str) -> Chart:
    """The groups with most impressions, the highest first."""
    bars = figures[figures.rows.rank(method="first", ascending=False) <= MOST_BARS]
    end = round_up(bars.rate.max() * 1.3)
    end = min(round_up(bars.high.fillna(bars.rate).max()), 2 * end)  # one vague bar must not flatten all
    notes = [counted(count, "impression") for count in bars.rows]
    if "second_cost" in bars:
        priced = zip(notes, bars.second_cost, strict=True)
        notes = [note if np.isnan(cost) else f"{money(cost)} per 1,000 s" for note, cost in priced]
    axis = f"{PER_THOUSAND} ({evidence.lower()})"
    return Chart(f"By {word}", axis, bars.assign(note=notes), end, _seconds)


def _tables(
    figures: pd.DataFrame, word: str, clock: Clock, prices: Prices, corrected: set[str]
) -> dict[str, pd.DataFrame]:
    of_seconds, of_noticed = (_evidence(clock, name in corrected) for name in (clock.seconds, clock.noticed))
    seconds = {
        word.capitalize(): figures.group,
        PER_THOUSAND: figures.rate.round(1),
        "95% interval, low": figures.low.round(1),
        "95% interval, high": figures.high.round(1),
        "Attentive seconds in all": (figures.rate * figures.rows / 1000).round(1),
        "Impressions": figures.rows,
        "Participants": figures.people,
        "Evidence": of_seconds,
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
            "Evidence": of_seconds if of_seconds == of_noticed else f"{of_seconds}; noticed: {of_noticed}",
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
