"""The sample pages' geometry, as assets/samples/measure.py found it in a browser."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.base.paths import ASSETS
from core.recordings.assembling import word_layout
from core.recordings.recording import Slots, WordLayout

WINDOWS = ((1280, 720), (1536, 860))


@dataclass(frozen=True)
class Geometry:
    viewport: tuple[int, int]
    page: tuple[int, int]
    slots: Slots
    words: tuple[WordLayout, ...]


def layout_key(stimulus: str, condition: str, width: int) -> str:
    return f"{stimulus}/{condition}/{width}"


def geometry(stimulus: str, condition: str, window: tuple[int, int]) -> Geometry:
    found = _layouts()[layout_key(stimulus, condition, window[0])]
    words = (word_layout(0, found["words"]),) if found["words"] else ()
    return Geometry(window, tuple(found["page"]), Slots.fixed(found["slots"]), words)


@cache
def _layouts() -> dict[str, Any]:
    return json.loads((ASSETS / "samples" / "layouts.json").read_text("utf-8"))
