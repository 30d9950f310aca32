"""The Keywords page's figures, and its shaded text and rankings as HTML."""

import re
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.keywords.ranking import Keyword
from dashboard.charts import look

PART_TITLES = {
    "text": "The text",
    "dwell": "Dwell",
    "passes": "Passes",
    "selections": "Selections",
    "agreement": "Readers’ agreement",
}
_PART_COLOURS = dict(
    zip(PART_TITLES, (look.GREY, look.ORANGE, look.BLUE, look.GREEN, look.PINK), strict=True)
)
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
</style>"""


def shaded_text(html: str, shade: np.ndarray, tips: Sequence[str], unit: str) -> str:
    """`html` is a Text's own. Colour grows with `shade`, from a faint tint for the least above zero."""
    most = float(shade.max(initial=0))
    alpha = (
        np.rint((12 + 167 * shade / most) * (shade > 0)).astype(int) if most else np.zeros(len(shade), int)
    )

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
            f'<li class="listed"><span>{escape(text)}</span> <small>{mark}</small></li>'
            if mark
            else f"<li><span>{escape(text)}</span></li>"
            for text, mark in keywords
        )
        body = f"<ol>{items}</ol>" if items else "<small>Nothing to rank</small>"
        lists.append(f'<div data-method="{name}"><b title="{escape(about)}">{escape(title)}</b>{body}</div>')
    return f'{_STYLE}<div class="heed-rankings">{"".join(lists)}</div>'


def parts_figure(keywords: Sequence[Keyword]) -> go.Figure:
    figure = look.figure("Weight (points)", height=110 + 24 * len(keywords))
    for part in keywords[0].parts:
        figure.add_bar(
            x=[keyword.parts[part] for keyword in keywords],
            y=[escape(keyword.text, quote=False) for keyword in keywords],
            name=PART_TITLES[part],
            orientation="h",
            marker_color=_PART_COLOURS[part],
            hovertemplate="%{y}: %{x:.3f}",
        )
    figure.update_layout(barmode="stack", showlegend=True, legend_traceorder="normal")
    return look.name_rows(figure, (keyword.text for keyword in keywords))


def means_figure(table: pd.DataFrame, label: str, series: str, measure: str, axis: str) -> go.Figure:
    """Bars with 95% intervals, from `core.keywords.evaluation.summary`: a row a label, a colour a series."""
    figure = look.figure(axis, height=110 + 16 * len(table) + 12 * table[label].nunique())
    for name, rows in table.groupby(series, sort=False):
        mean = rows[measure]
        figure.add_bar(
            x=mean,
            y=[escape(text, quote=False) for text in rows[label]],
            name=escape(str(name), quote=False),
            orientation="h",
            error_x={
                "array": rows[f"{measure}_high"] - mean,
                "arrayminus": mean - rows[f"{measure}_low"],
                "color": look.GREY,
                "thickness": 1.2,
                "width": 3,
            },
            hovertemplate="%{y}: %{x:.1%}",
        )
    figure.update_xaxes(tickformat=".0%", rangemode="tozero")
    return look.name_rows(figure.update_layout(showlegend=True), table[label])


def movement_figure(scores: pd.DataFrame, axis: str) -> go.Figure:
    """A point a reading, by habit, as in the paper's figure 6."""
    figure = look.figure("Amount of movement (passes over words)", axis)
    for number, (habit, rows) in enumerate(scores.groupby("habit")):
        figure.add_scatter(
            x=rows.movement,
            y=rows.f,
            name=escape(str(habit), quote=False) or "Habit not given",
            mode="markers",
            cliponaxis=False,
            marker={"size": 9, "opacity": 0.75, "symbol": _SYMBOLS[number % len(_SYMBOLS)]},
            hovertemplate="%{x} passes, F %{y:.0%}",
        )
    return figure.update_layout(showlegend=True).update_yaxes(tickformat=".0%", rangemode="tozero")
