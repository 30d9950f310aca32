"""Adding a screenshot of a live page, and finding the one that suits some recordings."""

import pandas as pd
from PIL import Image

from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.recordings.recording import PASSAGE_PREFIX
from core.results.data import Data
from core.results.screenshots import (
    HEIGHT_TOLERANCE,
    about_height,
    as_stored,
    fits,
    possible_widths,
    share_of_page,
)
from core.results.words import listed
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.screenshots import Screenshot, list_screenshots, save_screenshot
from core.store.studies import get_design

MAX_SCREENSHOTS = 500  # in one study
MOST_WIDTHS_NAMED = 5
RECORDINGS_MEASURED = 9  # a page's height is the median of so many


def live_pages(store: Store, data: Data) -> list[str]:
    """The pages that were recorded but not saved, the most visited first."""
    designs = [get_design(store, int(design_id)) for design_id in data.scored.design_id.dropna().unique()]
    saved = {"", *(stimulus.name for design in designs for stimulus in design.stimuli)}
    pages = data.recordings.stimulus.value_counts().index
    return [page for page in pages if page not in saved and not page.startswith(PASSAGE_PREFIX)]


def visits_to(rows: pd.DataFrame, page: str, condition: str = "") -> pd.DataFrame:
    """The recordings of this page and, if one is given, of this condition."""
    return rows[(rows.stimulus == page) & ((rows.condition == condition) | (condition == ""))]


def common_widths(visits: pd.DataFrame) -> str:
    """The most common widths of window, in words."""
    counts = visits.viewport_width.value_counts().head(MOST_WIDTHS_NAMED)
    return listed([f"{width:.0f} px ({counted(count, 'visit')})" for width, count in counts.items()])


def add_screenshot(
    store: Store, data: Data, page: str, picture: Image.Image, width: int | None = None, condition: str = ""
) -> str:
    """Keep a screenshot of a page, and return what to tell the researcher.

    `width` is how many CSS pixels it spans. Without it, exactly one width must fit the recordings.
    """
    if page not in (pages := live_pages(store, data)):
        has = ", ".join(pages)[:300] or "none"
        raise HeedlabError(f"'{data.study.name}' has no live page called '{page[:200]}'. It has: {has}.")
    visits = visits_to(data.recordings, page, condition)
    if visits.empty:
        raise HeedlabError(f"Nobody saw '{page}' in the condition '{condition[:200]}'.")
    width = _only_width(store, data, visits, picture) if width is None else round(width)
    if not fits(visits.viewport_width, width).any():
        raise HeedlabError(
            f"Nobody saw this page in a window about {width} px wide, so its slots cannot be placed on such "
            f"a screenshot. Take one at a width that people had: {common_widths(visits)}."
        )
    screenshot, kept = Screenshot(page, condition, width), list_screenshots(store, data.study)
    if screenshot not in kept and len(kept) >= MAX_SCREENSHOTS:
        raise HeedlabError(f"A study may have {MAX_SCREENSHOTS} screenshots. Remove one first.")
    save_screenshot(store, data.study, screenshot, as_stored(picture))
    height = about_height(share_of_page(picture.size, width, _page_height(store, data, visits, width)))
    done = "Replaced the" if screenshot in kept else "Added a"
    return f"{done} screenshot of {page} for windows about {width} px wide. {height}".strip()


def fitting_visits(rows: pd.DataFrame, screenshot: Screenshot) -> pd.DataFrame:
    """Those of the recordings whose page was laid out as it is in the screenshot."""
    visits = visits_to(rows, screenshot.page, screenshot.condition)
    return visits[fits(visits.viewport_width, screenshot.width)]


def screenshots_for(store: Store, data: Data) -> list[Screenshot]:
    """The screenshots that these recordings can be drawn over, the one that fits most of them first."""
    fitting = {one: len(fitting_visits(data.recordings, one)) for one in list_screenshots(store, data.study)}
    usable = [one for one, visits in fitting.items() if visits]
    return sorted(usable, key=lambda one: (-fitting[one], not one.condition))


def _only_width(store: Store, data: Data, visits: pd.DataFrame, picture: Image.Image) -> int:
    """The picture's width in CSS pixels. A file does not say what its screen's pixel ratio was."""
    widths = possible_widths(picture, visits.viewport_width)
    if not widths:
        raise HeedlabError(
            f"The picture is {picture.width} pixels wide, which fits no window that this page was seen in. "
            f"Take it again at a width that people had: {common_widths(visits)}. If it was only resized, "
            "give the width of the window that it was taken in."
        )
    if len(widths) == 1:
        return widths[0]
    shares = [
        share_of_page(picture.size, width, _page_height(store, data, visits, width)) for width in widths
    ]
    whole = [width for width, share in zip(widths, shares, strict=True) if abs(share - 1) < HEIGHT_TOLERANCE]
    if len(whole) != 1:
        raise HeedlabError(
            f"The picture is {picture.width} pixels wide. Depending on the screen, that is a window of "
            f"{' or '.join(map(str, widths))} px. Give the width of the window that it was taken in."
        )
    return whole[0]


def _page_height(store: Store, data: Data, visits: pd.DataFrame, width: int) -> float:
    names = visits.recording[fits(visits.viewport_width, width)].tail(RECORDINGS_MEASURED)
    return float(pd.Series([one.page[1] for one in load_recordings(store, data.study, names)]).median())
