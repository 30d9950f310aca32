"""Figures of how well models do, and of how their training goes."""

from collections.abc import Mapping, Sequence
from html import escape

import plotly.graph_objects as go

from core.attention.evaluation.reports import Report, by_group
from core.attention.inference.cards import Result
from dashboard.charts.look import BLUE, GREY, PALETTE, figure, name_rows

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
    chart = figure(title, height=110 + 34 * len(rows))
    for result in rows:
        auc, colour = result.figures["auc"], BLUE if result.predictor == own else GREY
        chart.add_scatter(
            x=[auc.value],
            y=[_label(result)],
            mode="markers",
            marker={"color": colour, "size": 11},
            error_x={"array": [auc.high - auc.value], "arrayminus": [auc.value - auc.low], "color": colour},
            hovertemplate=f"%{{x:.3f}} ({auc.low:.3f} to {auc.high:.3f})<extra></extra>",
        )
        chart.add_annotation(
            x=auc.high, y=_label(result), text=f"{auc.value:.3f}", showarrow=False, xshift=26
        )
    chart.add_vline(0.5, line=CHANCE)
    low = min([0.5, *(result.figures["auc"].low for result in rows)])
    chart.update_layout(showlegend=False, margin_t=8, xaxis_range=[low - 0.02, 1.06])
    return name_rows(chart, (result.predictor for result in rows))


def roc_chart(results: Sequence[Result]) -> go.Figure:
    """Each predictor's ROC curve."""
    chart = _unit_square("Unnoticed slots called noticed (%)", "Noticed slots found (%)")
    for place, result in enumerate(ranked(results)):
        false, true = zip(*result.roc, strict=True)
        chart.add_scatter(x=false, y=true, name=_label(result), mode="lines", line=_line(place))
    return _with_legend(chart)


def calibration_chart(results: Sequence[Result]) -> go.Figure:
    """How often slots were noticed against their estimates, for each predictor that gives chances."""
    chart = _unit_square("Estimated chance of being noticed (%)", "Slots that were noticed (%)")
    for place, result in enumerate(ranked(results)):
        if result.reliability:
            estimate, share, slots = zip(*result.reliability, strict=True)
            chart.add_scatter(
                x=estimate,
                y=share,
                name=_label(result),
                mode="lines+markers",
                line=_line(place) | {"width": 1.5},
                marker_size=[4 + 20 * (count / result.slots) ** 0.5 for count in slots],
                customdata=slots,
                hovertemplate="Estimated %{x:.0%}, noticed %{y:.0%}, %{customdata} slots<extra></extra>",
            )
    return _with_legend(chart)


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


def _unit_square(x_title: str, y_title: str) -> go.Figure:
    chart = figure(x_title, y_title)
    chart.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=CHANCE)
    axis = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    return chart.update_layout(xaxis=axis, yaxis=axis, showlegend=True, margin_t=8)


def _line(place: int) -> dict[str, object]:
    """The look of the curve of the predictor at this place in the ranking."""
    turn, colour = divmod(place, len(PALETTE))
    return {"color": PALETTE[colour], "dash": DASHES[turn % len(DASHES)]}


def _with_legend(chart: go.Figure) -> go.Figure:
    """Make room under the chart to name every curve, and say so if there are too many to draw at once."""
    count = len(chart.data)
    for curve in chart.data[MOST_CURVES:]:
        curve.visible = "legendonly"
    if count > MOST_CURVES:
        chart.update_layout(legend_title_text=f"The best {MOST_CURVES} of {count}. Click a name to draw it.")
    legend_px = LEGEND_ROW_PX * (min(count, MOST_CURVES) + 2)
    legend = {"yanchor": "top", "y": -0.22, "orientation": "v", "maxheight": legend_px}
    return chart.update_layout(legend=legend, height=SQUARE_PX + legend_px, margin_b=legend_px + 60)


def _label(result: Result) -> str:
    return escape(result.predictor, quote=False)
