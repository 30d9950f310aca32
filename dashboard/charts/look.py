"""One look for every figure. Colours are Okabe and Ito's colour-blind-safe set, legible on light and dark."""

import textwrap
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


def label_lines(text: str) -> list[str]:
    """A label as lines of safe HTML. None of it is cut off, because two labels may differ only at the end."""
    return [escape(line, quote=False) for line in textwrap.wrap(text, LINE_LETTERS) or [""]]


def figure(x_title: str | None = None, y_title: str | None = None, height: int = 360) -> go.Figure:
    """An empty figure. Give each axis its unit in its title."""
    return go.Figure(layout=layout(x_title, y_title, height))


def layout(x_title: str | None = None, y_title: str | None = None, height: int = 360) -> dict[str, Any]:
    return {
        "template": "none",
        "colorway": PALETTE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0},
        "xaxis": {"title": {"text": x_title}, "automargin": True},
        "yaxis": {"title": {"text": y_title}, "automargin": True},
    }
