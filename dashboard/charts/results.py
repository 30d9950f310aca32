"""Rates, or other figures, as bars with their intervals, for the dashboard and the report.

They are plain HTML. A page has a dozen of them, which Plotly takes most of a second to draw.
"""

from functools import cache, partial
from typing import Any

import pandas as pd
from jinja2 import StrictUndefined, Template
from markupsafe import Markup

from core.base.paths import ASSETS
from core.results.section import Chart

BARS_STYLE = ASSETS / "report" / "bars.css"  # a page that shows bars must include this once


def bars_html(chart: Chart) -> Markup:
    bars = list(chart.bars.itertuples())
    drawn = {part for bar in bars for part in chart.spans(bar)}
    key = {part: name for part, name in chart.parts.items() if part in drawn}
    return Markup(_template().render(chart=chart, bars=bars, key=key, describe=partial(_describe, chart)))


def _describe(chart: Chart, bar: Any) -> str:
    """What a bar shows, for the pointer's tooltip and for screen readers."""
    text = f"{bar.group}: {chart.write(bar.rate)}"
    if chart.parts:
        text += f" ({chart.about_parts(bar)})"
    if pd.notna(bar.low):
        text += f". 95% interval: {chart.write(bar.low)} to {chart.write(bar.high)}"
    return text


@cache
def _template() -> Template:
    source = (ASSETS / "report" / "bars.html").read_text("utf-8")
    return Template(source, autoescape=True, undefined=StrictUndefined)
