"""Rates, or other figures, as bars with their intervals."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.results.section import Chart
from dashboard.charts.look import BLUE, GREY, SKY, label_lines, layout

ROW_PX = 56  # the height of a bar with a name of one line
LINE_PX = 19  # what each further line adds
KEY_PX = 24  # the height of the key to a bar's parts
DARK_BLUE = "#1766a6"


def rate_figure(chart: Chart) -> go.Figure:
    """A name stands above its bar and an interval below, which leaves the bar a phone's whole width."""
    bars = [bar for _, bar in chart.bars.iterrows()]
    names = [label_lines(bar.group) for bar in bars]
    heights = [1 + (len(lines) - 1) * LINE_PX / ROW_PX for lines in names]  # in rows
    places = (np.cumsum(heights) - 1).tolist()
    # Bars are drawn in percent of the axis, whatever its unit.
    rate, low, high = ((chart.bars[column] * 100 / chart.end).round(1) for column in ("rate", "low", "high"))
    shape = {"type": "bar", "y": places, "orientation": "h", "width": 0.3}
    track = shape | {"x": [100] * len(bars), "marker": {"color": GREY}, "opacity": 0.15, "hoverinfo": "skip"}
    track |= {"showlegend": False}
    shape |= {"hovertext": [_hover(chart, bar) for bar in bars], "hoverinfo": "text"}
    filled = [shape | part for part in _parts(chart)] or [
        shape | {"x": rate.tolist(), "marker": {"color": BLUE}}
    ]
    interval = {
        "type": "scatter",
        "x": low.tolist(),
        "y": [place + 0.27 for place in places],
        "error_x": {"array": (high - low).round(1).tolist(), "arrayminus": [0] * len(bars), "width": 3}
        | {"color": GREY, "thickness": 1.5},
        "mode": "markers",
        "marker": {"opacity": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    above = {"xref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"size": 14}, "borderpad": 0}
    words = [
        above | {"x": x, "xanchor": side, "align": side, "y": place - 0.17, "text": text}
        for place, lines, bar in zip(places, names, bars, strict=True)
        for x, side, text in (
            (0, "left", f"{'<br>'.join(lines)}  <span style='font-size:11px'>{escape(bar.note)}</span>"),
            (1, "right", f"<b>{escape(chart.write(bar.rate))}</b>"),
        )
    ]
    # Plotly takes three times as long over a figure that is built up step by step.
    look = layout(chart.axis, height=62 + round(ROW_PX * sum(heights)) + (KEY_PX if chart.parts else 0))
    look |= {"annotations": words, "barmode": "overlay", "showlegend": bool(chart.parts)}
    look["legend"] |= {"y": 1, "font": {"size": 12}, "itemclick": False, "itemdoubleclick": False}
    look["margin"] |= {"t": 0, "l": 12, "r": 18}
    look["xaxis"] |= {
        "range": [0, 100],
        "tickvals": [0, 50, 100],
        "ticktext": [chart.write(share * chart.end) for share in (0, 0.5, 1)],
        "fixedrange": True,
        "showgrid": False,
    }
    look["xaxis"]["title"] |= {"font": {"size": 12}, "standoff": 6}
    look["yaxis"] |= {"range": [sum(heights) - 0.65, -0.65], "visible": False, "fixedrange": True}
    return go.Figure([track, *filled, interval], look)


def _parts(chart: Chart) -> list[dict[str, Any]]:
    """An estimate's bar in parts: exposure, then what is added or, in outline, what is taken off."""
    if not chart.parts:
        return []
    exposure, rate = ((chart.bars[column] * 100).round(1) for column in ("exposure", "rate"))
    common = np.minimum(exposure, rate)
    outline = {"color": "rgba(0,0,0,0)", "line": {"color": BLUE, "width": 1}}
    spans = [
        (common * 0, common, {"color": SKY}),
        (common, rate, {"color": DARK_BLUE}),
        (common, exposure, outline),
    ]
    return [
        {"name": name, "base": start.tolist(), "x": (end - start).round(1).tolist(), "marker": marker}
        for name, (start, end, marker) in zip(chart.parts, spans, strict=True)
        if (end > start).any()
    ]


def _hover(chart: Chart, bar: pd.Series) -> str:
    text = escape(f"{bar.group}: {chart.write(bar.rate)}", quote=False)
    between = escape(f"95% interval: {chart.write(bar.low)} to {chart.write(bar.high)}")
    if chart.parts:
        text += escape(f" (exposure alone: {chart.write(bar.exposure)})")
    return text if pd.isna(bar.low) else f"{text}<br>{between}"
