"""What a spotlight measured, and keeping its recordings apart from those of pages that were wholly sharp."""

import numpy as np
import pandas as pd

from core.base.plurals import counted
from core.recordings.labels.spotlight import SPOTLIGHT
from core.recordings.spotlight import SPOTLIGHT_NUMBERS
from core.results.cautions import small_sample
from core.results.comparisons import HEADINGS, NAMES, compared_by
from core.results.data import Data, only_with_spotlight
from core.results.evidence import group_means
from core.results.measures import MEASURES, Measure, focus
from core.results.seconds import round_up
from core.results.seconds_figures import seconds_per_thousand
from core.results.section import MOST_BARS, Chart, Section, with_people
from core.results.withholding import may_show

NAME, TITLE = "spotlight", "Under the spotlight"
HELP = (
    "The page was blurred except where the participant pointed, clicked or tapped, so these are measurements "
    "of what they chose to see, and not of gaze. A look lasts a tenth of a second or more. Seconds and looks "
    "are means over all that were served; the first look is a mean over those that had one. The thin line "
    "under each bar is a 95% interval."
)
FIGURES = {"sharp_s": "Seconds sharp", "first_look_s": "Seconds to the first look", "looks": "Looks"}


def of_one_viewing(data: Data, measure: Measure | None) -> tuple[Data, list[str]]:
    """The recordings that a measure's results are about, and a sentence if others are left out.

    People go about a blurred page differently, so no figure pools pages with and without a spotlight.
    """
    is_under = data.recordings.under_spotlight == 1
    if measure is None or is_under.all() or not is_under.any():
        return data, []
    plain_slots = data.slots[data.slots.under_spotlight == 0]
    if plain_slots[measure.column].notna().any():
        sentence = "Pages that were shown under a spotlight are left out of these figures."
        return only_with_spotlight(data, False), [sentence]
    sentence = "These figures are only of the pages that were shown under a spotlight."
    return only_with_spotlight(data, True), [sentence]


def spotlight_looks(data: Data) -> Section | None:
    """Seconds sharp, time to the first look and number of looks, for the groups that the answer compares."""
    if data.slots.sharp_s.isna().all():
        return None
    data = only_with_spotlight(data, True)
    rows, noun = focus(data)
    by = compared_by(data, MEASURES[SPOTLIGHT.name])
    shown = [column for column in SPOTLIGHT_NUMBERS if may_show(data, [column], by)]
    if "sharp_s" not in shown:
        return Section(NAME, TITLE, "", [], [], {})
    means = {column: _means(data, rows, by, column) for column in shown}
    order = means["sharp_s"].sort_values("rate", ascending=False, kind="stable").index
    charts = [_chart(bars.reindex(order).dropna(subset="rate"), column) for column, bars in means.items()]
    tables = {f"Looks by {HEADINGS[by].lower()}": _table(means, order, HEADINGS[by], noun)}
    if not data.shared and data.slots.title.nunique() > len(order):
        of_slots = {c: _means(data, data.slots, "title", c) for c in shown}
        tables["Looks at every slot"] = _table(of_slots, of_slots["sharp_s"].index, "Slot", "slot")
    sentences = [_finding(means, group, NAMES[by](group)) for group in dict.fromkeys([order[0], order[-1]])]
    caution = small_sample(means["sharp_s"].reset_index())
    return Section(NAME, TITLE, HELP, sentences, [one for one in charts if len(one.bars)], tables, caution)


def _means(data: Data, rows: pd.DataFrame, by: str, column: str) -> pd.DataFrame:
    """By group: the mean as `rate`, with `low`, `high`, `people` and `rows`."""
    means = seconds_per_thousand(group_means(data, rows, by, column)).set_index("group")
    means[["rate", "low", "high"]] /= 1000
    return means


def _finding(means: dict[str, pd.DataFrame], group: str, name: str) -> str:
    mean = {column: bars.rate.get(group, np.nan) for column, bars in means.items()}
    name = name[0].upper() + name[1:]
    if mean["sharp_s"] == 0:
        return f"{name} got no look from {counted(means['sharp_s'].people[group], 'participant')}."
    sentence = f"{name} was sharp for {_written(mean['sharp_s'])} seconds on average"
    if "looks" in mean:
        sentence += f", in {_written(mean['looks'])} looks"
    if "first_look_s" in mean:
        sentence += f". The first look came after {_written(mean['first_look_s'])} seconds"
    return f"{sentence}."


def _chart(bars: pd.DataFrame, column: str) -> Chart:
    bars = with_people(bars.reset_index().head(MOST_BARS).astype({"people": int}))
    highest = min(bars.high.fillna(bars.rate).max(), 3 * bars.rate.max()) if len(bars) else 0
    return Chart(FIGURES[column], f"{FIGURES[column]} (mean)", bars, round_up(10 * highest) / 10, _written)


def _table(means: dict[str, pd.DataFrame], order: pd.Index, heading: str, noun: str) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for column, bars in means.items():
        title = FIGURES[column]
        columns |= {title: bars.rate, f"{title}, low": bars.low, f"{title}, high": bars.high}
    counts = {"Participants": means["sharp_s"].people, f"{noun.capitalize()}s": means["sharp_s"].rows}
    return pd.DataFrame(columns | counts).round(2).reindex(order).rename_axis(heading).reset_index()


def _written(number: float) -> str:
    return f"{number:.2f}" if number < 1 else f"{number:,.1f}"
