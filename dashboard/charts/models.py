"""Figures of how well models do, and of how their training goes."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.attention.evaluation.reports import Report
from core.attention.evaluation.tables import by_group
from core.attention.inference.cards import Result
from dashboard.charts.look import BLUE, GREY, PALETTE, figure, layout, with_named_rows

CHANCE = {"color": GREY, "dash": "dot", "width": 1}
DASHES = ("solid", "dash", "dashdot")  # each goes through all the colours
MOST_CURVES = 14  # that can be told apart. Further ones are drawn once the reader picks them in the legend
SQUARE_PX, LEGEND_ROW_PX = 340, 20


def ranked(results: Sequence[Result]) -> list[Result]:
    """Sort the results that have an AUC, the highest first."""
    return sorted((r for r in results if "auc" in r.figures), key=lambda r: -r.figures["auc"].value)


def auc_chart(results: Sequence[Result], own: str) -> go.Figure:
    """Each predictor's AUC with its interval. `own` stands out."""
    rows = ranked(results)
    title = "AUC, with its 95% interval<br>0.5 is chance, 1 is perfect"  # one line is too wide for a phone
    look = layout(title, height=110 + 34 * len(rows))
    dots, numbers = [], []
    for result in rows:
        auc, colour = result.figures["auc"], BLUE if result.predictor == own else GREY
        dot: dict[str, Any] = {"x": [auc.value], "y": [_label(result)], "mode": "markers"}
        dot["marker"] = {"color": colour, "size": 11}
        dot["error_x"] = {
            "array": [auc.high - auc.value],
            "arrayminus": [auc.value - auc.low],
            "color": colour,
        }
        dot["hovertemplate"] = f"%{{x:.3f}} ({auc.low:.3f} to {auc.high:.3f})<extra></extra>"
        dots.append(dot)
        numbers.append(
            {"x": auc.high, "y": _label(result), "text": f"{auc.value:.3f}", "showarrow": False, "xshift": 26}
        )
    chance = {"type": "line", "x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1, "line": CHANCE}
    look |= {"annotations": numbers, "shapes": [chance], "showlegend": False}
    look["margin"]["t"] = 8
    look["xaxis"]["range"] = [min([0.5, *(result.figures["auc"].low for result in rows)]) - 0.02, 1.06]
    return go.Figure(dots, with_named_rows(look, (result.predictor for result in rows)))


def roc_chart(results: Sequence[Result]) -> go.Figure:
    """Each predictor's ROC curve."""
    curves = []
    for place, result in enumerate(ranked(results)):
        false, true = np.array(result.roc).T
        curves.append({"x": false, "y": true, "name": _label(result), "mode": "lines", "line": _line(place)})
    return _unit_square(curves, "Unnoticed slots called noticed (%)", "Noticed slots found (%)")


def calibration_chart(results: Sequence[Result]) -> go.Figure:
    """How often slots were noticed against their estimates, for each predictor that gives chances."""
    curves = []
    for place, result in enumerate(ranked(results)):
        if result.reliability:
            estimate, share, slots = np.array(result.reliability).T
            curve = {
                "x": estimate,
                "y": share,
                "name": _label(result),
                "mode": "lines+markers",
                "line": _line(place) | {"width": 1.5},
                "marker": {"size": 4 + 20 * np.sqrt(slots / result.slots)},
                "customdata": slots,
                "hovertemplate": "Estimated %{x:.0%}, noticed %{y:.0%}, %{customdata} slots<extra></extra>",
            }
            curves.append(curve)
    return _unit_square(curves, "Estimated chance of being noticed (%)", "Slots that were noticed (%)")


def curves_chart(epochs: Sequence[Mapping[str, float]]) -> go.Figure:
    chart = figure("Round of training", "Loss or score (no unit)", height=260)
    for name in dict.fromkeys(name for epoch in epochs for name in epoch if name != "epoch"):
        values = [epoch.get(name) for epoch in epochs]
        chart.add_scatter(x=list(range(1, len(values) + 1)), y=values, name=name.replace("_", " "))
    return chart.update_layout(showlegend=True)


def plots_page(report: Report) -> str:
    """A page of ROC and calibration plots that needs no network."""
    parts = [f"<!doctype html><meta charset=utf-8><title>Heedlab</title><h1>{escape(report.data)}</h1>"]
    if report.changed_settings:
        parts.append(f"<p>Changed settings: {escape(report.changed_settings)}</p>")
    with_script = True
    for group, results in by_group(ranked(report.results)).items():
        parts.append(f"<h2>{escape(group)}</h2>")
        for chart in (
            auc_chart(results, results[0].predictor),
            roc_chart(results),
            calibration_chart(results),
        ):
            parts.append(chart.to_html(full_html=False, include_plotlyjs=with_script, default_width=720))
            with_script = False
    return "\n".join(parts)


def _unit_square(curves: list[dict[str, Any]], x_title: str, y_title: str) -> go.Figure:
    """Curves between 0 and 100%, named under the chart. It says so if there are too many to draw at once."""
    legend_px = LEGEND_ROW_PX * (min(len(curves), MOST_CURVES) + 2)
    look = layout(x_title, y_title, height=SQUARE_PX + legend_px)
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": CHANCE}
    look |= {"shapes": [diagonal], "showlegend": True}
    look["margin"] |= {"t": 8, "b": legend_px + 60}
    look["legend"] |= {"yanchor": "top", "y": -0.22, "orientation": "v", "maxheight": legend_px}
    for axis in ("xaxis", "yaxis"):
        look[axis] |= {"range": [-0.02, 1.02], "tickformat": ".0%"}
    if len(curves) > MOST_CURVES:
        hint = f"The best {MOST_CURVES} of {len(curves)}. Click a name to draw it."
        look["legend"]["title"] = {"text": hint}
    on_request = [curve | {"visible": "legendonly"} for curve in curves[MOST_CURVES:]]
    return go.Figure(curves[:MOST_CURVES] + on_request, look)


def _line(place: int) -> dict[str, object]:
    """The look of the curve of the predictor at this place in the ranking."""
    turn, colour = divmod(place, len(PALETTE))
    return {"color": PALETTE[colour], "dash": DASHES[turn % len(DASHES)]}


def _label(result: Result) -> str:
    return escape(result.predictor, quote=False)
