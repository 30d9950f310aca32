"""Figures of the auction simulator."""

from itertools import cycle

import numpy as np
import plotly.graph_objects as go
from plotly.colors import find_intermediate_color, hex_to_rgb, label_rgb

from core.auctions.attention import Attention
from core.auctions.outcome import Outcome
from core.auctions.scenario import SETTINGS
from core.auctions.schemes import SCHEMES
from core.auctions.sweeps import Sweep
from dashboard.charts.look import BLUE, ORANGE, PALETTE, figure, layout

COLOURS = dict(zip(SCHEMES, cycle(PALETTE), strict=False))
DASHES = dict(zip(SCHEMES, cycle(("solid", "dash", "solid", "dot")), strict=False))  # equal lines both show
PALE = "#d5dae0"
INK = "#11161d"
BINS = 25
MONEY_AXIS = "Per impression (best sale = 100)"
# What fits across a cell of the map on a phone. The legend has the whole names.
CELL_TEXT_PX, CELL_LETTERS = 10, 4


def earnings(outcome: Outcome) -> go.Figure:
    """What each side gets from an impression."""
    names = [f"{scheme.short}<br>{scheme.title}" for scheme in SCHEMES.values()]
    sides = (("revenue", "The publisher earns", BLUE), ("surplus", "Advertisers keep", PALE))
    bars = []
    for key, label, colour in sides:
        values, lows, highs = np.array(list(outcome.measures[key].values())).T
        bar = {
            "type": "bar",
            "y": names,
            "x": values,
            "orientation": "h",
            "name": label,
            "marker": {"color": colour},
            "customdata": np.c_[lows, highs],
            "texttemplate": "%{x:.2f}",
            "textangle": 0,
            "cliponaxis": False,
            "hovertemplate": "%{x:.2f} (95% interval %{customdata[0]:.2f} to %{customdata[1]:.2f})",
        }
        bars.append(bar)
    look = layout(MONEY_AXIS, height=370)
    look |= {"barmode": "relative", "dragmode": False}
    look["legend"]["traceorder"] = "normal"
    look["yaxis"] |= {"autorange": "reversed", "ticklabelstandoff": 6}
    return go.Figure(bars, look)


def curves(sweep: Sweep, row: int) -> go.Figure:
    """One panel of the paper's Figures 3 and 4. All panels of a sweep share their scale."""
    shown = slice(row * len(sweep.columns), (row + 1) * len(sweep.columns))
    lines = [
        {
            "x": np.array(sweep.columns),
            "y": sweep.revenues.of(name)[shown],
            "name": scheme.short,
            "mode": "lines",
            "line": {"color": COLOURS[name], "dash": DASHES[name], "width": 3},
            "customdata": sweep.revenues.margin(name)[shown],
            "hovertemplate": "%{y:.2f} ± %{customdata:.2f}",
        }
        for name, scheme in SCHEMES.items()
    ]
    top = max(sweep.revenues.of(name).max() for name in SCHEMES)
    look = layout("Link between value and attention (rho)", MONEY_AXIS, height=340)
    look |= {"hovermode": "x unified", "dragmode": False}
    look["yaxis"]["range"] = [0, 1.05 * top or 1]
    return go.Figure(lines, look)


def winners(sweep: Sweep) -> go.Figure:
    """Which scheme earns most in each cell. Ties are pale, and name all who tie."""
    chart = figure(SETTINGS[sweep.across].label, SETTINGS[sweep.down].label, height=480)
    leaders = sweep.revenues.leaders()
    shape = len(sweep.rows), len(sweep.columns)
    revenues = zip(*(sweep.revenues.of(name) for name in SCHEMES), strict=True)
    hover = [
        "<br>".join(
            f"{scheme.short}: {amount:.2f}" for scheme, amount in zip(SCHEMES.values(), cell, strict=True)
        )
        for cell in revenues
    ]
    for group in sorted(set(leaders), key=lambda group: (len(group), group)):
        shorts = [SCHEMES[name].short for name in group]
        tie = len(group) > 1
        colour = PALE if len(group) > 2 else _tint(COLOURS[group[0]], 0.7 if tie else 0)
        inside = "<br>".join(short[:CELL_LETTERS] for short in shorts)
        here = np.reshape([cell == group for cell in leaders], shape)
        chart.add_heatmap(
            x=[f"{value:g}" for value in sweep.columns],
            y=[f"{value:g}" for value in sweep.rows],
            z=np.where(here, 1, np.nan),
            name=f"Tie: {' = '.join(shorts)}" if tie else shorts[0],
            text=np.where(here, "All" if len(group) == len(SCHEMES) else inside, ""),
            texttemplate="%{text}",
            textfont={"color": INK, "size": CELL_TEXT_PX},
            customdata=np.reshape(hover, shape),
            hovertemplate="%{customdata}",
            hoverongaps=False,
            colorscale=[[0, colour], [1, colour]],
            showscale=False,
            showlegend=True,
            xgap=2,
            ygap=2,
        )
    chart.update_layout(dragmode=False, legend={"itemclick": False, "itemdoubleclick": False})
    return chart.update_xaxes(type="category", showgrid=False).update_yaxes(type="category", showgrid=False)


def _tint(colour: str, white: float) -> str:
    return label_rgb(tuple(map(round, find_intermediate_color(hex_to_rgb(colour), (255, 255, 255), white))))


def spread(estimates: np.ndarray | None, model: Attention | None) -> go.Figure:
    """A study's estimates as a histogram, and a Beta as its share of the same bins."""
    chart = figure("Chance of being noticed (%)", "Share of ads (%)", height=280)
    middles = (np.arange(BINS) + 0.5) / BINS

    def shares(values: np.ndarray) -> np.ndarray:
        return np.histogram(values, BINS, (0, 1))[0] / len(values)

    if estimates is not None:
        chart.add_bar(x=middles, y=shares(estimates), name="The study's estimates", marker_color=BLUE)
    if model is not None:
        line = {"color": ORANGE, "width": 3}
        chart.add_scatter(x=middles, y=shares(model.values), name=model.label, mode="lines", line=line)
    chart.update_layout(showlegend=True, bargap=0.05, dragmode=False)
    return chart.update_xaxes(tickformat=".0%", range=[0, 1]).update_yaxes(
        tickformat=".0%", rangemode="tozero"
    )
