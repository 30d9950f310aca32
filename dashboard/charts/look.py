"""One look for every figure. Colours are Okabe and Ito's colour-blind-safe set, legible on light and dark."""

import textwrap
from collections.abc import Iterable
from html import escape
from typing import Any

import plotly.graph_objects as go

BLUE = "#2b83c6"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
SKY = "#56b4e9"
RED = "#d55e00"
GREY = "#8a94a0"
PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY]
LINE_LETTERS = 28  # of a label; so many fit beside a figure on a phone
LABEL_LINE_PX = 16


def label_lines(text: str) -> list[str]:
    """A label as lines of safe HTML. None of it is cut off, because two labels may differ only at the end."""
    return [escape(line, quote=False) for line in textwrap.wrap(text, LINE_LETTERS) or [""]]


def with_named_rows(layout: dict[str, Any], labels: Iterable[str]) -> dict[str, Any]:
    """The layout with its rows named from the top down, and taller if a name takes several lines.

    The figure's `y` values must be these labels, escaped. Plotly would cut a long one off on a narrow screen.
    """
    lines = {escape(label, quote=False): label_lines(label) for label in labels}
    further_lines = max(map(len, lines.values()), default=1) - 1
    texts = ["<br>".join(parts) for parts in lines.values()]
    rows = {"autorange": "reversed", "type": "category", "tickvals": list(lines), "ticktext": texts}
    height = layout["height"] + further_lines * LABEL_LINE_PX * len(lines)
    return layout | {"height": height, "yaxis": layout["yaxis"] | rows}


def figure(x_title: str | None = None, y_title: str | None = None, height: int = 360) -> go.Figure:
    """An empty figure. Give each axis its unit in its title."""
    return go.Figure(layout=layout(x_title, y_title, height))


def layout(x_title: str | None = None, y_title: str | None = None, height: int = 360) -> dict[str, Any]:
    """The layout of a figure. Plotly takes a third as long if it gets the whole figure in one call."""
    return {
        "template": "none",
        "colorway": PALETTE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0},
        "xaxis": {"title": {"text": x_title}, "automargin": True},
        "yaxis": {"title": {"text": y_title}, "automargin": True},
    }
