import pandas as pd
from bs4 import BeautifulSoup

from core.keywords.ranking import Keyword
from core.results.section import Chart
from dashboard import widgets
from dashboard.charts.keywords import parts_figure
from dashboard.charts.results import bars_html

LONG = [f"Summer sale <banner> with the model in the {colour} coat" for colour in ("red", "blue")]
WHOLE = [label.replace("<", "&lt;").replace(">", "&gt;") for label in LONG]


def test_long_labels_wrap_and_lose_nothing():
    bars = pd.DataFrame({"group": LONG, "rate": 0.5, "low": 0.4, "high": 0.6, "note": ""})
    drawn = BeautifulSoup(bars_html(Chart("", "", bars)), "lxml")
    assert [name.text for name in drawn.select("bdi")] == LONG
    assert drawn.select_one(".bar")["title"] == f"{LONG[0]}: 50%. 95% interval: 40% to 60%"
    ticks = parts_figure([Keyword(label, label, 1, {"text": 1}) for label in LONG]).layout.yaxis.ticktext
    assert [tick.replace("<br>", " ") for tick in ticks] == WHOLE and "<br>" in ticks[0]


def test_a_small_table_keeps_its_text_whole(monkeypatch):
    drawn = []
    monkeypatch.setattr(widgets.st, "html", drawn.append)
    widgets.small_table(pd.DataFrame({LONG[0]: LONG}))
    assert [cell.text for cell in BeautifulSoup(drawn[0], "lxml").select("th, td")] == [LONG[0], *LONG]
