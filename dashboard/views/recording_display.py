"""One recording's path, replay and estimates. Nothing here needs a store."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from core.recordings.estimator import Estimator
from core.recordings.recording import Recording
from core.results.backdrop import page_of
from core.results.one_recording import slot_table
from core.results.replay import playback
from dashboard import widgets
from dashboard.charts.stage import bundle

HELP = {
    "Estimated chance noticed (%)": "A model's estimate of the chance that it was looked at.",
    "From exposure alone (%)": "The same from where the slot was and for how long, without the cursor.",
    "The cursor adds (points)": "The estimate less that from exposure alone. The cursor can also take away.",
    "Own answer": "The participant's answer on the five-point scale: 4 or 5 is noticed, 1 or 2 is not.",
    "Eye tracker": "Noticed if fixations inside the slot add up to half a second.",
    "Spotlight": "Noticed if the slot was sharp for half a second in all.",
    "Sharp (s)": "Time with the spotlight on the slot, while someone was there.",
    "First look (s)": "Time at the page until the spotlight first came to the slot.",
    "Looks": "How often the spotlight came to the slot for a tenth of a second or more.",
    "Viewable": "Half of the slot was on screen for one unbroken second.",
    "In view (s)": "Time with half of the slot on screen, while someone was there.",
    "Hover (s)": "Time with the cursor inside the slot.",
    "Closest (px)": "The nearest that the cursor came to the slot.",
    "Estimated look (s)": "How long the model estimates that the slot was looked at.",
}


def show_replay(
    recording: Recording,
    estimates: pd.DataFrame,
    html: str = "",
    screenshot: str = "",
    key: str = "replay",
    slot_names: Mapping[str, str] | None = None,
) -> None:
    """The cursor's path over the page, and its replay.

    `estimates` is as `core.attention.inference.estimates.estimate` gives. The page is the stimulus's
    `html`, else the `screenshot` (a data URL), else a wireframe of the slots.
    """
    chances = dict(zip(estimates.slot, estimates.p_noticed, strict=True))
    page = page_of(recording, chances, html, screenshot, slot_names)
    component = st.components.v2.component(
        "heedlab_replay",
        css=bundle("css", "replay"),
        js=bundle("js", "replay") + "export default mount(drawReplay);",
    )
    component(data=playback(recording) | {"page": page}, key=key)


def show_estimates(
    recording: Recording,
    estimates: pd.DataFrame,
    simulated: bool = False,
    slot_names: Mapping[str, str] | None = None,
    estimator: Estimator | None = None,
) -> None:
    """Each slot's estimate, or why there is none, beside its labels and plain measures."""
    table = slot_table(recording, estimates, slot_names)
    if estimator and estimator.simulated:
        table = table.assign(Model=estimator.title)
    columns = {name: st.column_config.Column(help=text) for name, text in HELP.items()}
    chance = next(iter(HELP))
    columns[chance] = st.column_config.ProgressColumn(
        "Noticed (estimate)", help=HELP[chance], format="%.0f%%", min_value=0, max_value=100, color="#2b83c6"
    )
    widgets.table(table, "slots", columns, simulated)
