"""What a map or a replay is drawn over: the stimulus, its screenshot, or only its slots."""

import base64
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image

from core.recordings.measures import main_boxes
from core.recordings.recording import Recording, is_ad
from core.results.passage_page import passage_html
from core.results.words import percent, slot_title

WIDEST_PX = 1400
TALLEST_PX = 16_000
LARGEST_PAGE = (10_000, 1_000_000)


def page_of(
    recording: Recording,
    estimates: Mapping[str, float],
    html: str,
    image: str,
    slot_names: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Describe the page for assets/replay/stage.js.

    With no `html` or `image`, it is the words of an imported passage, or else a wireframe.
    """
    if not (html or image):
        html = passage_html(recording)
    boxes = main_boxes(recording)
    corners = np.vstack([recording.viewport, recording.page, boxes[:, 2:], [320, 200]])
    width, height = np.minimum(np.nanmax(corners, axis=0), LARGEST_PAGE).tolist()
    slots = []
    for name, box in zip(recording.slots.names, boxes, strict=True):
        estimate = estimates.get(name, np.nan)
        words = {
            "title": slot_title(name, slot_names),
            "estimate": "" if np.isnan(estimate) else f"est. {percent(estimate)}",
        }
        slots.append({"name": name, **words, "ad": is_ad(name), "box": plain(box)})
    return {
        "width": width,
        "height": height,
        "windowWidth": float(recording.viewport[0]),
        "documentWidth": float(recording.page[0]),
        "html": html,
        "image": "" if html else image,
        "slots": slots,
    }


def plain(numbers: np.ndarray) -> list[Any]:
    """Whole numbers for JSON, with None for NaN."""
    known = np.isfinite(numbers)
    return np.where(
        known, np.rint(np.where(known, numbers, 0)).astype(np.int64).astype(object), None
    ).tolist()  # type: ignore[call-overload]


def data_url(image: Image.Image, kind: str, **options: int) -> str:
    out = io.BytesIO()
    image.save(out, kind, **options)
    return f"data:image/{kind};base64,{base64.b64encode(out.getvalue()).decode()}"


def compressed(body: bytes, widening: float = 1) -> str:
    """A picture as a small data URL, or "" if it cannot be read.

    It is made `widening` times as wide, by adding white at its right or by cutting some off.
    """
    try:
        image = Image.open(io.BytesIO(body)).convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError):
        return ""
    if widening != 1:
        canvas = Image.new("RGB", (max(round(image.width * widening), 1), image.height), "white")
        canvas.paste(image)
        image = canvas
    image.thumbnail((WIDEST_PX, TALLEST_PX))
    return data_url(image, "jpeg", quality=80)
