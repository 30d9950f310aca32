"""Choosing a study's recordings for a map, and the page to draw it over."""

import math
from collections import Counter
from functools import cache
from typing import Any

import pandas as pd

from core.attention.inference.gaze_map import gaze_points, has_gaze_map
from core.base.columns import is_among
from core.base.names import slot_place
from core.base.plurals import counted
from core.recordings.estimator import Estimator
from core.recordings.recording import Recording
from core.results.alignment import main_layout
from core.results.backdrop import page_of
from core.results.cautions import SMALL_SAMPLE, about_basis
from core.results.data import Data
from core.results.estimates import model_cautions
from core.results.funnel import UNSEEN_CLICKS
from core.results.layers import GAZE, Mapped
from core.results.maps import Map, draw_map, place_points, rows_for
from core.results.privacy import EVERY_SLOT, MIN_PEOPLE, WITHHELD
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.screenshots import Screenshot
from core.workflows.backdrops import page_picture, screenshot, stimulus_html
from core.workflows.estimators import as_estimator
from core.workflows.library import model_for, name_for
from core.workflows.screenshots import fitting_visits, screenshots_for

SAMPLE = 300  # recordings
GAZE_SAMPLE = 60  # each takes a run of the model, and covers its whole page smoothly
BEST_WIDTH_PX = 1280
OTHER_WIDTHS = (
    "Visits with another layout are matched to the screenshot by their slots, so only roughly elsewhere."
)


def make_map(store: Store, data: Data, layer: str, over: Screenshot | None = None) -> Map:
    """The map of these recordings, or of a sample if they are many. Each recording weighs the same.

    It is drawn `over` that one of their `backdrop_choices`, or else over the first of them, if there is any.
    """
    rows = rows_for(data.recordings, layer)
    sample = sample_for(rows, layer)
    recordings = list(load_recordings(store, data.study, sample.recording.tolist(), bare=True))
    if not recordings:
        return Map(layer, "There are no recordings to map.")
    model = cache(lambda: model_for(store, data.study))
    if layer == GAZE and not has_gaze_map(model()):
        return Map(layer, "This study's model does not estimate gaze. The model that Heedlab ships does.")
    over = over or next(iter(backdrop_choices(store, data)), None)
    reference, page, about_picture = _page(store, data, recordings, over)
    together = Mapped(recordings, lambda one: gaze_points(model(), one))
    points, placed = place_points(together, layer, main_layout(reference))
    mapped = sample[is_among(sample.recording, [recording.name for recording in placed])]
    if not data.may_show_set(map_purpose(layer), mapped):
        return Map(layer, WITHHELD)
    people = mapped.participant.nunique()
    if not people:
        return Map(layer, "These recordings have nothing to put on this map.")

    caption = _caption(
        rows, len(sample), len(mapped), people, has_picture=bool(page["html"] or page["image"])
    )
    about_models = _about_models(data, as_estimator(name_for(data.study), model()) if layer == GAZE else None)
    if layer == "clicks" and data.slots.clicked.isna().any():
        caption += f" {UNSEEN_CLICKS}"
    caption = " ".join([caption, *about_picture, *about_basis(data, _labelled_slots(data)), *about_models])
    return draw_map(layer, caption, page, points, len(placed))


def backdrop_choices(store: Store, data: Data) -> list[Screenshot]:
    """The researcher's screenshots that the map of these recordings may be drawn over, the best first."""
    return [one for one in screenshots_for(store, data) if _may_picture(data, one.page)]


def sample_for(rows: pd.DataFrame, layer: str) -> pd.DataFrame:
    """The rows that a map is made from: all of them, or a sample that is the same every time."""
    most = GAZE_SAMPLE if layer == GAZE else SAMPLE
    rows = rows_for(rows, layer)
    return rows.sample(most, random_state=0) if len(rows) > most else rows


def map_purpose(layer: str) -> str:
    """What a snapshot calls the maps of this layer."""
    return f"map:{layer}"


def _caption(rows: pd.DataFrame, most: int, mapped: int, people: int, has_picture: bool) -> str:
    caption = f"{counted(mapped, 'recording')} by {counted(people, 'participant')}"
    caption += f", from a random sample of {most} out of {len(rows):,}." if len(rows) > most else "."
    caption += " Small sample." if people < SMALL_SAMPLE else ""
    if len(rows) > 1 and (rows.stimulus.nunique() > 1 or rows.stimulus.iloc[0] == ""):
        over = "one of them" if has_picture else "a wireframe of a typical one"
        return f"{caption} Their pages differ, so they are matched slot by slot and drawn over {over}."
    if rows.condition.nunique() > 1:
        return f"{caption} The conditions are drawn together, over the page of one."
    return caption if has_picture else f"{caption} The page was not saved: this is a wireframe of its slots."


def _about_models(data: Data, of_gaze: Estimator | None) -> list[str]:
    """What must be said of the model that estimated the gaze, if any did, and of that of the slots' labels.

    Gaze is estimated when a map is drawn, so its model may be newer than that of the stored estimates.
    """
    of_slots = data.estimator
    if of_gaze is None or (of_slots and of_gaze.version == of_slots.version):
        return model_cautions(data)
    others = f", and the slots' percentages by {of_slots.mention}" if of_slots else ""
    return [f"The gaze is estimated by {of_gaze.mention}{others}."]


def _page(
    store: Store, data: Data, sample: list[Recording], over: Screenshot | None
) -> tuple[Recording, dict[str, Any], list[str]]:
    """The most typical recording, of those with a screenshot if any have one; its page; and notes on that."""
    rows, study = data.recordings, data.study
    pictured = rows.recording[rows.pictured].tolist()
    if over:
        fitting = fitting_visits(rows, over)
        off_by = (fitting.viewport_width - over.width).abs()
        # The newest visits are the most likely to have seen the page as the screenshot shows it.
        pictured = fitting.recording[off_by == off_by.min()].tolist()[::-1]
    candidates = list(load_recordings(store, study, pictured[:20], bare=True)) or sample
    pages = Counter((r.stimulus, r.condition) for r in sample)
    layouts = Counter(r.slots.names for r in sample)
    reference = max(
        candidates,
        key=lambda r: (
            pages[r.stimulus, r.condition],
            layouts[r.slots.names],
            _words_placed(r),
            -abs(r.viewport[0] - BEST_WIDTH_PX),
        ),
    )
    design_id = rows.design_id[rows.recording == reference.name].iloc[0]
    html = stimulus_html(
        store, study, None if pd.isna(design_id) else int(design_id), reference.stimulus, reference.condition
    )
    image, notes = "", []
    if over:
        image, height = page_picture(store, study, over, reference)
        notes = [*filter(None, [height, OTHER_WIDTHS if len(fitting) < len(rows) else ""])] if image else []
    elif pictured and _may_picture(data, reference.stimulus):
        image = screenshot(store, study, reference.name)
    means = _mean_estimates(_labelled_slots(data))
    estimates = {name: means.get(slot_place(name), math.nan) for name in reference.slots.names}
    return reference, page_of(reference, estimates, html, image, study.slot_names), notes


def _words_placed(recording: Recording) -> int:
    """How many words an imported passage can be drawn with. Its log has only those that the reader met."""
    return len(recording.words[0].word) if recording.passage and recording.words else 0


def _mean_estimates(slots: pd.DataFrame) -> dict[str, float]:
    """The mean estimate of all the impressions in each slot, by its `slot_place`."""
    name_of_row, names = pd.factorize(slots.slot)
    place_of_name, places = pd.factorize(names.map(slot_place))
    means = slots.p_noticed.groupby(place_of_name[name_of_row]).mean()
    return dict(zip(places, means, strict=True))


def _labelled_slots(data: Data) -> pd.DataFrame:
    """The impressions whose mean estimates label the map's slots."""
    return data.slots if data.may_show("p_noticed", "slot", EVERY_SLOT) else data.slots[:0]


def _may_picture(data: Data, page: str) -> bool:
    """A screenshot tells of somebody's visit, so a stakeholder sees it only for a page that many had."""
    rows = data.recordings
    same_page = rows[(rows.stimulus == page) & (rows.stimulus != "")]
    return not data.shared or same_page.participant.nunique() >= MIN_PEOPLE
