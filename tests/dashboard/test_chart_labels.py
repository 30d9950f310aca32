import pandas as pd

from core.results.section import Chart
from dashboard.charts.keywords import means_figure
from dashboard.charts.results import rate_figure

LONG = [f"Summer sale <banner> with the model in the {colour} coat" for colour in ("red", "blue")]
WHOLE = [label.replace("<", "&lt;").replace(">", "&gt;") for label in LONG]


def test_long_labels_wrap_and_lose_nothing():
    bars = pd.DataFrame({"group": LONG, "rate": 0.5, "low": 0.4, "high": 0.6, "note": ""})
    names = [words.text for words in rate_figure(Chart("", "", bars)).layout.annotations[::2]]
    assert [name.partition("  <span")[0].replace("<br>", " ") for name in names] == WHOLE
    means = bars.rename(columns={"low": "rate_low", "high": "rate_high"})
    ticks = means_figure(means, "group", "note", "rate", "").layout.yaxis.ticktext
    assert [tick.replace("<br>", " ") for tick in ticks] == WHOLE and "<br>" in ticks[0]
