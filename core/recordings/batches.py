"""What the tracker sends, and the limits on it."""

from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.places import MAX_PARTS, MAX_SLOTS
from core.recordings.recording import Kind

MAX_BATCH_BYTES = 64 * 1024
MAX_RECORDING_BYTES = 8 * 1024 * 1024
RESERVE_BYTES = 2 * 1024 * 1024  # beyond that limit, for the clicks alone
MAX_STREAMS = 1000
MAX_MS = 2**31 - 1

Time = Annotated[int, Meta(ge=0, le=MAX_MS)]
Pixels = Annotated[int, Meta(ge=-10_000_000, le=10_000_000)]
Box = tuple[Pixels, Pixels, Pixels, Pixels]
Flag = Literal[0, 1]


class SentPlace(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A `SlotPlace`, as the tracker writes it."""

    box: Box
    pinned: Flag = 0
    empty: Flag = 0
    parts: Annotated[list[Box], Meta(max_length=MAX_PARTS)] | None = None
    framed: Flag = 0


Places = Annotated[dict[SlotName, SentPlace | None], Meta(max_length=MAX_SLOTS)]
Layout = Annotated[dict[SlotName, Box], Meta(max_length=MAX_SLOTS)]


class Batch(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """Part of a stream, which is one load of the page. Each of t, x and y is a step from the value before."""

    stream: Annotated[int, Meta(ge=1, le=MAX_STREAMS)] = field(name="s")
    number: Annotated[int, Meta(ge=0, le=1_000_000)] = field(name="n")
    kind: list[Annotated[int, Meta(ge=0, le=int(max(Kind)))]] = field(name="k")
    t: list[Time]
    x: list[Pixels]
    y: list[Pixels]
    targets: list[Annotated[str, Meta(max_length=200)]] = field(name="g", default=[])  # of hovers and clicks
    # The slots that have changed since the stream last spoke of them; None for one that has left the page.
    places: list[tuple[Time, Places]] = field(name="v", default=[])
    # The first tracker sent every slot's box each time instead, and nothing of what could be seen.
    layouts: list[tuple[Time, Layout]] = field(name="l", default=[])
    # Runs of (word, left, top, width, height). Parts with the same time make one layout.
    words: list[tuple[Time, list[Pixels]]] = field(name="w", default=[])
    # From each time on, whether something hid the word under the pointer.
    word_covered: list[tuple[Time, Flag]] = field(name="u", default=[])
    page: tuple[Pixels, Pixels] | None = field(name="p", default=None)
    pointer: Literal["mouse", "touch", "pen"] | None = field(name="d", default=None)
    automated: bool = field(name="a", default=False)  # the browser says that a program drives it
    cut: bool = field(name="c", default=False)  # the server kept only its clicks: see `clicks_only`
    last: bool = field(name="z", default=False)  # the page is going or gone, so there may be no more

    def __post_init__(self) -> None:
        if not len(self.kind) == len(self.t) == len(self.x) == len(self.y):
            raise ValueError("k, t, x and y must be equally long")
        if self.targets and len(self.targets) != self.kind.count(_HOVER) + self.kind.count(_CLICK):
            raise ValueError("g must name one element for each hover and click")
        for _, numbers in self.words:
            if len(numbers) % 5 or min(numbers[::5], default=0) < 0:
                raise ValueError("w must hold a word's index and four numbers for each box")

    @property
    def ends_recording(self) -> bool:
        return self.last and _END in self.kind


_HOVER, _CLICK, _END = Kind.HOVER.value, Kind.CLICK.value, Kind.END.value
_decoder = msgspec.json.Decoder(Batch)


def decode_batch(body: bytes) -> Batch:
    try:
        return _decoder.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HeedlabError(f"The batch is malformed: {error}") from error


def has_target(kind: np.ndarray) -> np.ndarray:
    """Which events are of a kind whose element a batch may name."""
    return (kind == _HOVER) | (kind == _CLICK)


def clicks_only(body: bytes) -> bytes:
    """What is kept of a batch that arrives once its recording is full.

    That is its clicks, its end, and what tells which slot a click was on: the scroll offset and the slots'
    places. It begins with a blur, so that no time is counted while the pointer is not known.
    """
    batch = decode_batch(body)
    kind = np.array(batch.kind, np.int64)
    t, x, y = np.array([batch.t, batch.x, batch.y], np.int64).cumsum(axis=1)
    kept = (kind == _CLICK) | (kind == _END)
    moments = [*np.flatnonzero(kind == _CLICK), len(kind)]
    scrolls = np.flatnonzero(kind == Kind.SCROLL.value)
    last_scrolls = np.searchsorted(scrolls, moments) - 1
    kept[scrolls[last_scrolls[last_scrolls >= 0]]] = True

    rows = np.array([kind, t, x, y])[:, kept]
    if len(kind):
        rows = np.column_stack([(Kind.BLUR.value, t[0], 0, 0), rows])
    rows[1:] = np.diff(rows[1:], prepend=0)
    kinds, times, xs, ys = rows.tolist()
    targeted = kind[has_target(kind)]
    return msgspec.json.encode(
        Batch(
            batch.stream,
            batch.number,
            kind=kinds,
            t=times,
            x=xs,
            y=ys,
            targets=[path for path, its in zip(batch.targets, targeted, strict=False) if its == _CLICK],
            places=batch.places,
            automated=batch.automated,
            cut=True,
            last=batch.last,
        )
    )
