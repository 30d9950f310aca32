"""The Keywords page's figures, and its shaded text and rankings as HTML."""

import math
import re
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.base.plurals import counted
from core.keywords.ranking import Keyword
from core.results.section import Chart, StackedChart
from dashboard.charts import look
from dashboard.charts.results import bars_html

FAINTEST, STRONGEST = 12, 179  # the opacity of a shaded word, out of 255
AXIS_STEP = 0.2  # a chart of means ends at a multiple of this
DOTS_ACROSS, DOTS_UP = 100, 50  # how many dots can be told apart along the two axes of a figure
DOT_PX, PX_PER_DOUBLING = 9, 1  # the size of one reading's dot, and how it grows with further readings
PART_TITLES = {
    "text": "The text",
    "dwell": "Dwell",
    "passes": "Passes",
    "selections": "Selections",
    "agreement": "Readers’ agreement",
}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "star", "triangle-down")
_STYLE = f"""<style>
.heed-text {{ font: 1.08rem/1.85 Georgia, serif; max-height: 28rem; overflow: auto;
  overflow-wrap: break-word }}
.heed-text :is(h1, h2, h3, h4) {{ font: bold 1rem/2 Georgia, serif; margin: 0; padding: 0 }}
.heed-text p {{ font: inherit; margin: 0 0 .6em }}
.heed-text img {{ max-width: 100% }}
.heed-text [data-w] {{ border-radius: 3px; padding-block: 2px }}
.heed-scale {{ display: inline-block; width: 6rem; height: .7rem; margin: 0 .4rem; border-radius: 3px;
  background: linear-gradient(to right, {look.ORANGE}10, {look.ORANGE}b3) }}
.heed-rankings {{ display: grid; gap: 1rem .6rem;
  grid-template-columns: repeat(auto-fit, minmax(8.2rem, 1fr)) }}
.heed-rankings b {{ display: block; padding-bottom: .3rem; border-bottom: 1px solid {look.GREY}66;
  cursor: help }}
.heed-rankings ol {{ margin: .3rem 0 0; padding: 0 0 0 1.5rem }}
.heed-rankings li {{ margin: 1px 0; padding: 1px 4px; border-radius: 3px; overflow-wrap: anywhere;
  font-size: .95rem }}
.heed-rankings li::marker {{ color: {look.GREY}; font-size: .85em }}
.heed-rankings .listed {{ background: {look.GREEN}2e }}
.heed-rankings small {{ white-space: nowrap; opacity: .8 }}
.heed-charts {{ display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr)) }}
.heed-charts > div > b {{ display: block; margin-bottom: .4rem; font-size: .9rem }}
</style>"""


def shaded_text(html: str, shade: np.ndarray, tips: Sequence[str], unit: str) -> str:
    """`html` is a Text's own. Colour grows with `shade`, from a faint tint for the least above zero."""
    most = float(shade.max(initial=0))
    alpha = np.zeros(len(shade), int)
    if most:
        alpha[shade > 0] = np.rint(FAINTEST + (STRONGEST - FAINTEST) * shade[shade > 0] / most)

    def paint(match: re.Match[str]) -> str:
        word = int(match[1])
        colour = f' style="background:{look.ORANGE}{alpha[word]:02x}"' if alpha[word] else ""
        return f'<span data-w="{word}" title="{tips[word]}"{colour}>'

    body = re.sub(r'<span data-w="(\d+)">', paint, html)
    top = f"{most:,.0f}" if most >= 100 else f"{most:.3g}"
    scale = f'<small>0<span class="heed-scale"></span>{top} {unit}</small>' if most else ""
    return f'{_STYLE}<div class="heed-text" dir="auto" tabindex="0">{body}</div>{scale}'


def rankings(columns: Mapping[str, tuple[str, str, Sequence[tuple[str, str]]]]) -> str:
    """For each method: its title, a line about it, and its keywords, each with its mark or none."""
    lists = []
    for name, (title, about, keywords) in columns.items():
        items = "".join(
            f'<li class="listed"><bdi>{escape(text)}</bdi> <small>{mark}</small></li>'
            if mark
            else f"<li><bdi>{escape(text)}</bdi></li>"
            for text, mark in keywords
        )
        body = f"<ol>{items}</ol>" if items else "<small>Nothing to rank</small>"
        lists.append(f'<div data-method="{name}"><b title="{escape(about)}">{escape(title)}</b>{body}</div>')
    return f'{_STYLE}<div class="heed-rankings">{"".join(lists)}</div>'


def weight_bars(keywords: Sequence[Keyword], title: str) -> StackedChart:
    """A bar for each keyword's weight, with a colour for each part of it."""
    parts = pd.DataFrame([keyword.parts for keyword in keywords])
    bars = parts.reindex(columns=list(PART_TITLES), fill_value=0.0).assign(
        group=[keyword.text for keyword in keywords],
        rate=[keyword.weight for keyword in keywords],
        low=np.nan,
        high=np.nan,
        note="",
    )
    return StackedChart(title, "Weight (points)", bars, bars.rate.max() or 1.0, "{:.3f}".format, PART_TITLES)


def mean_bars(means: pd.DataFrame, label: str, series: str, measure: str, axis: str) -> list[Chart]:
    """A chart for each value of the column `series` of a `core.keywords.scores.summary`, all on one scale.

    Each has a bar for each value of the column `label`, and in the same order.
    """
    order = np.argsort(pd.factorize(means[label])[0], kind="stable")
    names = {label: "group", measure: "rate", f"{measure}_low": "low", f"{measure}_high": "high"}
    bars = means.rename(columns=names).assign(note="").iloc[order]
    steps = math.ceil(bars.high.fillna(bars.rate).max() / AXIS_STEP)
    end = min(max(steps, 1) * AXIS_STEP, 1.0)
    return [
        Chart(str(name), axis, bars[bars[series] == name], end, "{:.1%}".format)
        for name in means[series].unique()
    ]


def side_by_side(charts: Sequence[Chart]) -> str:
    """Bar charts under their titles, in as many columns as fit."""
    cells = "".join(f"<div><b>{escape(chart.title)}</b>{bars_html(chart)}</div>" for chart in charts)
    return f'{_STYLE}<div class="heed-charts">{cells}</div>'


def movement_figure(scores: pd.DataFrame, axis: str) -> go.Figure:
    """Each reading's `f` against its `movement`, by habit, as in the paper's figure 6."""
    traces = [
        {
            "type": "scatter",
            "x": dots.movement.to_numpy(),
            "y": dots.f.to_numpy(),
            "name": escape(str(habit), quote=False) or "Habit not given",
            "mode": "markers",
            "cliponaxis": False,
            "marker": {
                "size": DOT_PX + PX_PER_DOUBLING * np.log2(dots.readings.to_numpy()),
                "line": {"width": 0},
                "opacity": 0.75,
                "symbol": _SYMBOLS[number % len(_SYMBOLS)],
            },
            "text": [counted(count, "reading") for count in dots.readings.tolist()],
            "hovertemplate": "%{text}: %{x:,.0f} passes, F %{y:.0%}",
        }
        for number, (habit, dots) in enumerate(_dots(scores).groupby("habit"))
    ]
    layout = look.layout("Amount of movement (passes over words)", axis)
    layout["showlegend"] = True
    layout["yaxis"] |= {"tickformat": ".0%", "rangemode": "tozero"}
    return go.Figure(traces, layout)


def _dots(scores: pd.DataFrame) -> pd.DataFrame:
    """One dot, at their mean, for the `readings` of a habit whose own dots would cover each other."""
    across = (scores.movement * DOTS_ACROSS / max(scores.movement.max(), 1)).round().rename("across")
    up = (scores.f * DOTS_UP).round().rename("up")
    cells = scores.groupby(["habit", across, up])
    return cells[["movement", "f"]].mean().assign(readings=cells.size()).reset_index()
