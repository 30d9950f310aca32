"""Recordings as the scoring API takes them: JSON, with events as [time, type, x, y]."""

import re
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.batches import MAX_EVENTS_TIMES_SLOTS, MAX_SLOTS
from core.recordings.recording import LAST_POINTER_KIND, Events, Kind, Recording, Slots

MAX_RECORDINGS = 1000
MAX_DURATION_MS = 24 * 3_600_000
KINDS = {kind.name.lower(): kind.value for kind in Kind}

Pixels = Annotated[float, Meta(ge=-1e7, le=1e7)]
Length = Annotated[float, Meta(ge=1, le=1e7)]


class _Event(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    t: Annotated[float, Meta(ge=-1e18, le=1e18)]
    type: str
    x: Pixels | None = None
    y: Pixels | None = None


class _Posted(Struct, forbid_unknown_fields=True):
    viewport: tuple[Length, Length]
    slots: Annotated[dict[SlotName, tuple[Pixels, Pixels, Pixels, Pixels]], Meta(max_length=MAX_SLOTS)]
    events: list[_Event]
    id: str = ""
    page: tuple[Length, Length] | None = None
    pointer: Literal["mouse", "touch", "pen"] = "mouse"


class _Request(Struct, forbid_unknown_fields=True):
    recordings: Annotated[list[_Posted], Meta(min_length=1, max_length=MAX_RECORDINGS)]


def read_posted(body: bytes) -> list[Recording]:
    try:
        request = msgspec.json.decode(body, type=_Request)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = re.sub("`str` matching regex '.*'", "a slot's kind and number, such as ad:0", str(error))
        raise HeedlabError(f"The request is malformed: {cause}") from error
    return [_recording(posted, posted.id or str(index)) for index, posted in enumerate(request.recordings)]


def _recording(posted: _Posted, name: str) -> Recording:
    def refuse(cause: str) -> HeedlabError:
        return HeedlabError(f"Recording '{name}': {cause}.")

    events = posted.events
    if len(events) * len(posted.slots) > MAX_EVENTS_TIMES_SLOTS:
        raise refuse(f"its events times its slots are over the limit of {MAX_EVENTS_TIMES_SLOTS:,}")
    for slot, (left, top, right, bottom) in posted.slots.items():
        if right <= left or bottom <= top:
            raise refuse(f"the box of {slot} is not [left, top, right, bottom]")
    try:
        kind = np.array([KINDS[event.type] for event in events], np.uint8)
    except KeyError as error:
        raise refuse(f"{error} is no event type; they are {', '.join(KINDS)}") from error
    t = np.array([event.t for event in events])
    t -= t.min(initial=np.inf)
    if t.max(initial=0) > MAX_DURATION_MS:
        raise refuse("it lasts over 24 hours; times are in milliseconds")
    x, y = np.array([[event.x for event in events], [event.y for event in events]], np.float32)
    placeless = np.isnan(x + y)
    if len(lacking := np.flatnonzero(placeless & ((kind <= LAST_POINTER_KIND) | (kind == Kind.RESIZE)))):
        raise refuse(f"event {lacking[0]} needs x and y")
    if len(empty := np.flatnonzero((kind == Kind.RESIZE) & (np.minimum(x, y) < 1))):
        raise refuse(f"event {empty[0]} is a resize, so its x and y are a width and a height of 1 or more")
    x[placeless] = y[placeless] = np.where(kind[placeless] == Kind.SCROLL, np.nan, 0)
    lowest = max([posted.viewport[1], *(box[3] for box in posted.slots.values())])
    return Recording(
        name=name,
        participant=name,
        events=Events.of(t, kind, x, y),
        viewport=posted.viewport,
        page=posted.page or (posted.viewport[0], lowest),
        slots=Slots.fixed(posted.slots),
        pointer=posted.pointer,
    )
