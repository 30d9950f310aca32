"""Fitting a researcher's screenshot of a live page to the windows in which people saw that page.

A page is laid out anew for each width of window. So the slots of a recording fall in the right places only on
a screenshot that was taken at about the same width.
"""

import io
from pathlib import Path

import pandas as pd
from PIL import Image

from core.base.errors import HeedlabError
from core.results.backdrop import TALLEST_PX, WIDEST_PX
from core.studies.stimuli.pictures import decoded

MAX_SCREENSHOT_MB = 30
# A screen's pixels to one CSS pixel, on common computers and phones.
PIXEL_RATIOS = (1, 1.25, 1.5, 1.75, 2, 2.25, 2.5, 2.625, 2.75, 3, 3.5, 4)
SCROLLBAR_PX = 20  # the most by which a window and its screenshot may differ in width
HEIGHT_TOLERANCE = 0.1  # a screenshot is of the whole page if their heights differ by less than this share
JPEG_QUALITY = 90


def open_screenshot(source: Path | bytes, name: str) -> Image.Image:
    """The picture in a file. `name` is what messages call the file."""
    if isinstance(source, Path) and not source.is_file():
        raise HeedlabError(f"There is no file at {source}.")
    if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_SCREENSHOT_MB * 2**20:
        raise HeedlabError(f"{name} is over the limit of {MAX_SCREENSHOT_MB} MB for a screenshot.")
    try:
        return decoded(source.read_bytes() if isinstance(source, Path) else source)
    except HeedlabError as error:
        raise HeedlabError(f"{name} {error}") from error


def as_stored(picture: Image.Image) -> bytes:
    """The picture as a JPEG that is no larger than a map needs, without the notes that its file had."""
    small = picture.convert("RGBA")
    small.thumbnail((WIDEST_PX, TALLEST_PX))
    on_white = Image.new("RGB", small.size, "white")
    on_white.paste(small, mask=small)
    out = io.BytesIO()
    on_white.save(out, "jpeg", quality=JPEG_QUALITY)
    return out.getvalue()


def fits(window_widths: pd.Series, width: float) -> pd.Series:
    """For each window, whether a screenshot that spans this many CSS pixels shows its layout."""
    return (window_widths - width).abs() <= SCROLLBAR_PX


def possible_widths(picture: Image.Image, window_widths: pd.Series) -> list[int]:
    """The widths in CSS pixels that the picture would have on some screen, if a window was that wide.

    A screenshot may leave out the window's scrollbar, but it is never wider than its window.
    """
    widths = dict.fromkeys(round(picture.width / ratio) for ratio in PIXEL_RATIOS)
    return [width for width in widths if window_widths.between(width - 1, width + SCROLLBAR_PX).any()]


def share_of_page(size: tuple[int, int], width: int, page_height: float) -> float:
    """The height of a picture of this size, once it spans `width` CSS pixels, as a share of the page's."""
    return size[1] * width / size[0] / max(page_height, 1)


def about_height(share: float) -> str:
    """A sentence for a screenshot that is not as tall as its page, given its `share_of_page`."""
    if share < 1 - HEIGHT_TOLERANCE:
        return f"The screenshot covers only the top {share:.0%} of the page."
    if share > 1 + HEIGHT_TOLERANCE:
        return f"The screenshot is {share - 1:.0%} taller than the page was, so things may have moved."
    return ""
