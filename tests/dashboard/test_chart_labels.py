import pandas as pd
from bs4 import BeautifulSoup

from core.attention.inference.cards import Figure, Result
from core.keywords.ranking import Keyword
from core.results.paper.svg import chart_svg
from core.results.section import Chart
from dashboard import widgets
from dashboard.charts.keywords import weight_bars
from dashboard.charts.models import auc_chart
from dashboard.charts.results import bars_html

LONG = [f"Summer sale <banner> with the model in the {colour} coat" for colour in ("red", "blue")]
WHOLE = [label.replace("<", "&lt;").replace(">", "&gt;") for label in LONG]


def test_long_labels_wrap_and_lose_nothing():
    bars = pd.DataFrame({"group": LONG, "rate": 0.5, "low": 0.4, "high": 0.6, "note": ""})
    drawn = BeautifulSoup(bars_html(Chart("", "", bars)), "lxml")
    assert [name.text for name in drawn.select("bdi")] == LONG
    assert drawn.select_one(".bar")["title"] == f"{LONG[0]}: 50%. 95% interval: 40% to 60%"
    results = [Result(predictor=label, group="", figures={"auc": Figure(0.7, 0.6, 0.8)}) for label in LONG]
    ticks = auc_chart(results, "").layout.yaxis.ticktext
    assert [tick.replace("<br>", " ") for tick in ticks] == WHOLE and "<br>" in ticks[0]


def test_the_parts_of_a_weight_lie_end_to_end_and_each_keeps_its_colour():
    keywords = [
        Keyword("<b>bee", "bee", 2.0, {"text": 0.5, "dwell": 0.0, "passes": 0.0, "selections": 1.5}),
        Keyword("hive", "hive", 1.0, {"text": 0.0, "dwell": 1.0, "passes": 0.0, "selections": 0.0}),
    ]
    chart = weight_bars(keywords, "Weights")
    drawn = BeautifulSoup(bars_html(chart), "lxml")
    assert [name.text for name in drawn.select(".bars-key span")] == ["The text", "Dwell", "Selections"]
    assert [(part["class"], part["style"]) for part in drawn.select(".bar-rail > div")] == [
        (["bar-summand-1"], "left:0.0%;width:25.0%"),
        (["bar-summand-4"], "left:25.0%;width:75.0%"),
        (["bar-summand-2"], "left:0.0%;width:50.0%"),
    ]
    tip = drawn.select_one(".bar")["title"]
    assert tip == "<b>bee: 2.000 (The text: 0.500, Dwell: 0.000, Selections: 1.500)"
    svg = BeautifulSoup(chart_svg(chart), "xml")
    green = [(part["x"], part["width"]) for part in svg.select('rect[fill="#009e73"][height="16"]')]
    assert green == [("158.0", "426.0")] and "<b>bee" in svg.text


def test_a_small_table_keeps_its_text_whole(monkeypatch):
    drawn = []
    monkeypatch.setattr(widgets.st, "html", drawn.append)
    widgets.small_table(pd.DataFrame({LONG[0]: LONG}))
    assert [cell.text for cell in BeautifulSoup(drawn[0], "lxml").select("th, td")] == [LONG[0], *LONG]
