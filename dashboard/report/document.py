"""The report: one file that opens offline and prints. Its text, charts and tables need no script."""

import base64
import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from core.base.p_values import with_p_as_text
from core.base.paths import ASSETS
from core.base.tables import to_csv
from core.results.data import Data, narrow
from core.results.layers import LAYERS
from core.results.maps import known_layers, pictures
from core.results.paper.svg import chart_svg
from core.results.prices import NO_PRICES, Prices
from core.results.privacy import MIN_PEOPLE
from core.results.scope import scope
from core.results.section import Chart, Section
from core.results.summary import summarise
from core.results.withholding import withheld_note
from core.store.database import Store
from core.store.studies import current_design
from core.workflows.maps import make_map
from core.workflows.paper import chart_footnote, study_methods
from dashboard.charts.results import bars_html
from dashboard.charts.stage import bundle

MOST_CONDITIONS = 6  # that get maps of their own


def report(store: Store, data: Data, measure: str = "", prices: Prices = NO_PRICES) -> str:
    study, design = data.study, current_design(store, data.study)
    maps, drawings, backdrops = _maps(store, data)
    summary = summarise(data, measure, prices)
    answer, *rest = summary.sections
    shown = [answer, *(section for section in rest if not section.withheld)]
    has_more_conditions = data.may_filter("condition") and len(data.conditions) > MOST_CONDITIONS
    return _template().render(
        study=study,
        title=design.title if design else study.name,
        scope=scope(data),
        made=f"{datetime.now(UTC):%d %B %Y}",
        summary=replace(summary, sections=_explained_once(shown)),
        withheld=withheld_note(rest),
        least=MIN_PEOPLE if data.shared else None,
        methods="" if data.shared or data.filters else study_methods(store, data, measure),
        svg_url=partial(_svg_url, footnote=chart_footnote(data)),
        maps=maps,
        more_conditions=MOST_CONDITIONS if has_more_conditions else None,
        drawings=drawings,
        backdrops=backdrops,
        models=data.estimator.title if data.estimator else "",
    )


def _explained_once(sections: list[Section]) -> list[Section]:
    """The report prints the help that the page hides, so each sentence of it stays only where it is first."""
    said: set[str] = set()
    shortened = []
    for section in sections:
        sentences = re.split(r"(?<=\.) ", section.help)
        shortened.append(replace(section, help=" ".join(one for one in sentences if one not in said)))
        said.update(sentences)
    return shortened


def _maps(store: Store, data: Data) -> tuple[list[dict[str, Any]], list[dict[str, Any]], list[str]]:
    """Each layer's panels, what the script draws in them, and the pages and screenshots, each kept once."""
    if data.recordings.empty:
        return [], [], []
    largest = sorted(data.recordings.condition.value_counts().index[:MOST_CONDITIONS])
    parts = {"": data}
    if data.may_filter("condition"):
        parts = {name: narrow(data, replace(data.filters, conditions=(name,))) for name in largest}
    layers: list[dict[str, Any]] = []
    drawings: list[dict[str, Any]] = []
    backdrops: dict[str, int] = {}
    for layer in known_layers(data):
        maps = [make_map(store, part, layer) for part in parts.values()]
        panels = []
        for name, one, picture in zip(parts, maps, pictures(maps), strict=True):
            panels.append({"title": name, "caption": one.caption, "drawn": bool(picture)})
            if picture:
                kept = {key: backdrops.setdefault(picture[key], len(backdrops)) for key in ("html", "image")}
                drawings.append(picture | kept)
        layers.append({"title": LAYERS[layer].title, "about": LAYERS[layer].about, "panels": panels})
    return layers, drawings, list(backdrops)


def _csv_url(table: pd.DataFrame, simulated: bool) -> str:
    body = to_csv(table.assign(simulated=True) if simulated else table)
    return f"data:text/csv;base64,{base64.b64encode(body).decode()}"


def _svg_url(chart: Chart, footnote: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(chart_svg(chart, footnote).encode()).decode()}"


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "–" if pd.isna(value) else f"{value:,.10g}"


@cache
def _template() -> Template:
    jinja = Environment(
        loader=FileSystemLoader(ASSETS / "report"), autoescape=True, undefined=StrictUndefined
    )
    jinja.filters.update(bars_html=bars_html, csv_url=_csv_url, cell=_cell, with_p_as_text=with_p_as_text)
    jinja.globals.update(bundle=bundle)
    return jinja.get_template("report.html")
