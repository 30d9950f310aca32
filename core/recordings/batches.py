"""What the tracker sends, and how a recording is put together from it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.places import MAX_PARTS, MAX_SLOTS, Change, SlotPlace, slots_from
from core.recordings.recording import Events, Kind, Recording, WordLayout

MAX_BATCH_BYTES = 64 * 1024
MAX_RECORDING_BYTES = 8 * 1024 * 1024
RESERVE_BYTES = 2 * 1024 * 1024  # beyond that limit, for the clicks alone
MAX_STREAMS = 1000
MAX_MS = 2**31 - 1
CUT_SHORT = "The recording reached its size limit. From then on its clicks are kept, but no time is counted."

Time = Annotated[int, Meta(ge=0, le=MAX_MS)]
Pixels = Annotated[int, Meta(ge=-10_000_000, le=10_000_000)]
Box = tuple[Pixels, Pixels, Pixels, Pixels]
Flag = Literal[0, 1]


class _SentPlace(Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A `SlotPlace`, as the tracker writes it."""

    box: Box
    pinned: Flag = 0
    empty: Flag = 0
    parts: Annotated[list[Box], Meta(max_length=MAX_PARTS)] | None = None
    framed: Flag = 0


Places = Annotated[dict[SlotName, _SentPlace | None], Meta(max_length=MAX_SLOTS)]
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
    targeted = kind[(kind == _HOVER) | (kind == _CLICK)]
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


def missing_batches(batches: Iterable[Batch]) -> int:
    """Gaps in each stream's numbers, batches that were cut, and one for a stream that never said goodbye."""
    streams = _streams(batches)
    if not streams:
        return 1
    whole = sum(not batch.cut for stream in streams for batch in stream)
    return sum(stream[-1].number + 1 + (not stream[-1].last) for stream in streams) - whole


def assemble(batches: Iterable[Batch], name: str = "", participant: str = "") -> Recording:
    """One recording from batches in any order. Streams are laid end to end, so no two clocks are compared."""
    streams = _streams(batches)
    columns: list[np.ndarray] = [np.empty((4, 0), np.int64)]
    changes: list[Change] = []
    named: set[str] = set()
    covered: list[tuple[int, int]] = []
    words: defaultdict[int, list[int]] = defaultdict(list)
    paths: list[str] = []
    start = 0
    for stream in streams:
        end = start
        own_changes = _slot_changes(stream, start, named)
        changes += own_changes
        named = named | {name for _, places in own_changes for name in places}
        covered.append((start, 0))
        for batch in stream:
            part = np.array([batch.kind, batch.t, batch.x, batch.y], np.int64)
            part[1:] = part[1:].cumsum(axis=1)
            part[1] = np.minimum(part[1] + start, MAX_MS)
            columns.append(part)
            end = max(end, int(part[1].max(initial=0)))
            paths += batch.targets or [""] * (batch.kind.count(_HOVER) + batch.kind.count(_CLICK))
            covered += [(min(start + t, MAX_MS), flag) for t, flag in batch.word_covered]
            for t, numbers in batch.words:
                words[min(start + t, MAX_MS)] += numbers
        start = end

    kind, t, x, y = np.concatenate(columns, axis=1)
    targets = {path: index for index, path in enumerate(dict.fromkeys(filter(None, paths)))}
    target = np.full(len(kind), -1)
    target[(kind == _HOVER) | (kind == _CLICK)] = [targets.get(path, -1) for path in paths]
    sizes = np.flatnonzero(kind == Kind.RESIZE.value)
    viewport = (float(max(x[sizes[0]], 1)), float(max(y[sizes[0]], 1))) if len(sizes) else (1.0, 1.0)
    ordered = [batch for stream in streams for batch in stream]
    slots, notes = slots_from(changes, len(kind))
    return Recording(
        name=name,
        participant=participant,
        events=Events.of(t, kind, x, y, target, targets),
        viewport=viewport,
        page=next((batch.page for batch in reversed(ordered) if batch.page), viewport),
        slots=slots,
        words=tuple(word_layout(t, numbers) for t, numbers in sorted(words.items())),
        word_covered=_spells(covered),
        automated=any(batch.automated for batch in ordered),
        pointer=next((batch.pointer for batch in reversed(ordered) if batch.pointer), "mouse"),
        notes=(*notes, CUT_SHORT) if any(batch.cut for batch in ordered) else notes,
    )


def _streams(batches: Iterable[Batch]) -> list[list[Batch]]:
    """Group the batches by page load, in the order of loading. The one that ended the task comes last."""
    found: defaultdict[int, dict[int, Batch]] = defaultdict(dict)
    for batch in batches:
        found[batch.stream].setdefault(batch.number, batch)
    streams = [[stream[number] for number in sorted(stream)] for _, stream in sorted(found.items())]
    return sorted(streams, key=lambda stream: stream[-1].ends_recording)


def _slot_changes(stream: list[Batch], start: int, earlier: set[str]) -> list[Change]:
    """A stream's changes on the recording's clock. Its first one removes the slots of `earlier` streams."""
    changes: list[Change] = []
    for batch in stream:
        for t, layout in batch.layouts:
            changes.append(
                (t, dict.fromkeys(earlier) | {name: SlotPlace(box) for name, box in layout.items()})
            )
            earlier = set(layout)
        for t, sent in batch.places:
            changes.append((t, dict.fromkeys(earlier) | {name: _place(one) for name, one in sent.items()}))
            earlier = set()
    return [(min(start + t, MAX_MS), places) for t, places in changes]


def _place(sent: _SentPlace | None) -> SlotPlace | None:
    if sent is None:
        return None
    return SlotPlace(sent.box, bool(sent.pinned), bool(sent.empty), sent.parts, bool(sent.framed))


def _spells(switches: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """From reports of a time and a flag, the start and the end of each spell in which the flag was set."""
    ordered = [*sorted(switches, key=lambda switch: switch[0]), (MAX_MS, 0)]
    return tuple((start, end) for (start, flag), (end, _) in pairwise(ordered) if flag and start < end)


def word_layout(t: int, numbers: list[int]) -> WordLayout:
    rows = np.array(numbers, np.int32).reshape(-1, 5)
    return WordLayout(t, rows[:, 0], np.hstack([rows[:, 1:3], rows[:, 1:3] + rows[:, 3:]]).astype(np.float32))
