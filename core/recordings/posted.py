"""Recordings as the scoring API takes them: JSON, with events as [time, type, x, y]."""

import re
from itertools import combinations
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.places import (
    MAX_EVENTS_TIMES_SLOTS,
    MAX_LAYOUTS,
    MAX_PARTS,
    MAX_SLOTS,
    Box,
    Change,
    SlotPlace,
    slots_from,
)
from core.recordings.recording import LAST_POINTER_KIND, Events, Kind, Recording

MAX_RECORDINGS = 1000
MAX_DURATION_MS = 24 * 3_600_000
KINDS = {kind.name.lower(): kind.value for kind in Kind}

Pixels = Annotated[float, Meta(ge=-1e7, le=1e7)]
Length = Annotated[float, Meta(ge=1, le=1e7)]
Time = Annotated[float, Meta(ge=-1e18, le=1e18)]
_Box = tuple[Pixels, Pixels, Pixels, Pixels]


class _Event(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    t: Time
    type: str
    x: Pixels | None = None
    y: Pixels | None = None


class _Slot(Struct, forbid_unknown_fields=True, gc=False):
    """A slot of which more is known than its box."""

    box: _Box
    fixed: bool = False  # it stays in the window as the page scrolls, and its boxes are in the window
    served: bool = True
    visible: Annotated[list[_Box], Meta(max_length=MAX_PARTS)] | None = None  # None if all of it is


_Slots = Annotated[dict[SlotName, _Box | _Slot | None], Meta(max_length=MAX_SLOTS)]


class _Posted(Struct, forbid_unknown_fields=True):
    viewport: tuple[Length, Length]
    slots: _Slots
    events: list[_Event]
    changes: Annotated[list[tuple[Time, _Slots]], Meta(max_length=MAX_LAYOUTS - 1)] = []
    id: str = ""
    page: tuple[Length, Length] | None = None
    pointer: Literal["mouse", "touch", "pen"] = "mouse"


class _Request(Struct, forbid_unknown_fields=True):
    recordings: Annotated[list[_Posted], Meta(min_length=1, max_length=MAX_RECORDINGS)]


def read_posted(body: bytes) -> list[Recording]:
    """The recordings in the body of a request. An error names the recording and the cause."""
    try:
        request = msgspec.json.decode(body, type=_Request)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = re.sub("`str` matching regex '.*'", "a slot's kind and number, such as ad:0", str(error))
        raise HeedlabError(f"The request is malformed: {cause}") from error
    return [_recording(posted, posted.id or str(index)) for index, posted in enumerate(request.recordings)]


def _recording(posted: _Posted, name: str) -> Recording:
    """Check one posted recording and convert it. Its times then count from its first event."""

    def refuse(cause: str) -> HeedlabError:
        return HeedlabError(f"Recording '{name}': {cause}.")

    events = posted.events
    try:
        kind = np.array([KINDS[event.type] for event in events], np.uint8)
    except KeyError as error:
        raise refuse(f"{error} is no event type; they are {', '.join(KINDS)}") from error
    t = np.array([event.t for event in events])
    start = t.min() if len(t) else 0
    t -= start
    if t.max(initial=0) > MAX_DURATION_MS:
        raise refuse("it lasts over 24 hours; times are in milliseconds")
    x, y = np.array([[event.x for event in events], [event.y for event in events]], np.float32)
    placeless = np.isnan(x + y)
    if len(lacking := np.flatnonzero(placeless & ((kind <= LAST_POINTER_KIND) | (kind == Kind.RESIZE)))):
        raise refuse(f"event {lacking[0]} needs x and y")
    if len(empty := np.flatnonzero((kind == Kind.RESIZE) & (np.minimum(x, y) < 1))):
        raise refuse(f"event {empty[0]} is a resize, so its x and y are a width and a height of 1 or more")
    x[placeless] = y[placeless] = np.where(kind[placeless] == Kind.SCROLL, np.nan, 0)
    try:
        changes = _changes(posted, start)
    except ValueError as error:
        raise refuse(str(error)) from error
    slot_count = len({slot for _, places in changes for slot in places})
    if slot_count > MAX_SLOTS:
        raise refuse(f"it has more than {MAX_SLOTS} slots")
    if len(events) * slot_count > MAX_EVENTS_TIMES_SLOTS:
        raise refuse(f"its events times its slots are over the limit of {MAX_EVENTS_TIMES_SLOTS:,}")
    slots, _ = slots_from(changes, len(events))
    lowest = float(np.nanmax(slots.boxes[..., 3], initial=posted.viewport[1]))
    return Recording(
        name=name,
        participant=name,
        events=Events.of(t, kind, x, y),
        viewport=posted.viewport,
        page=posted.page or (posted.viewport[0], lowest),
        slots=slots,
        pointer=posted.pointer,
    )


def _changes(posted: _Posted, start: float) -> list[Change]:
    """The slots at first and each change to them, in milliseconds from `start`."""
    return [
        (
            round(min(max(t - start, 0), MAX_DURATION_MS)),
            {name: _place(name, slot) if slot else None for name, slot in slots.items()},
        )
        for t, slots in [(start, posted.slots), *posted.changes]
    ]


def _place(name: str, given: _Box | _Slot) -> SlotPlace:
    slot = given if isinstance(given, _Slot) else _Slot(given)
    for left, top, right, bottom in [slot.box, *(slot.visible or [])]:
        if right <= left or bottom <= top:
            raise ValueError(f"the box of {name} is not [left, top, right, bottom]")
    if slot.visible is None:
        return SlotPlace(slot.box, slot.fixed, not slot.served)
    if any(_overlap(one, other) for one, other in combinations(slot.visible, 2)):
        raise ValueError(f"the visible parts of {name} overlap")
    x, y = slot.box[:2]
    parts = [(left - x, top - y, right - x, bottom - y) for left, top, right, bottom in slot.visible]
    return SlotPlace(slot.box, slot.fixed, not slot.served, parts)


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
