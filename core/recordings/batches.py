"""What the tracker sends, and how a recording is put together from it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.recording import Events, Kind, Recording, Slots, WordLayout

MAX_BATCH_BYTES = 64 * 1024
MAX_RECORDING_BYTES = 8 * 1024 * 1024
MAX_STREAMS = 1000
MAX_SLOTS = 200
MAX_LAYOUTS = 5000
MAX_EVENTS_TIMES_SLOTS = 20_000_000  # bounds the memory that measuring one recording takes
MAX_MS = 2**31 - 1

Time = Annotated[int, Meta(ge=0, le=MAX_MS)]
Pixels = Annotated[int, Meta(ge=-10_000_000, le=10_000_000)]
Layout = Annotated[dict[SlotName, tuple[Pixels, Pixels, Pixels, Pixels]], Meta(max_length=MAX_SLOTS)]


class Batch(Struct, forbid_unknown_fields=True, gc=False):
    """Part of a stream, which is one load of the page. Each of t, x and y is a step from the value before."""

    stream: Annotated[int, Meta(ge=1, le=MAX_STREAMS)] = field(name="s")
    number: Annotated[int, Meta(ge=0, le=1_000_000)] = field(name="n")
    kind: list[Annotated[int, Meta(ge=0, le=int(max(Kind)))]] = field(name="k")
    t: list[Time]
    x: list[Pixels]
    y: list[Pixels]
    targets: list[Annotated[str, Meta(max_length=200)]] = field(name="g", default=[])  # of hovers and clicks
    layouts: list[tuple[Time, Layout]] = field(name="l", default=[])
    # Runs of (word, left, top, width, height). Parts with the same time make one layout.
    words: list[tuple[Time, list[Pixels]]] = field(name="w", default=[])
    page: tuple[Pixels, Pixels] | None = field(name="p", default=None)
    pointer: Literal["mouse", "touch", "pen"] | None = field(name="d", default=None)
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


def missing_batches(batches: Iterable[Batch]) -> int:
    """Gaps in each stream's numbers, and one more for a stream that never said goodbye."""
    streams = _streams(batches)
    return sum(s[-1].number + 1 - len(s) + (not s[-1].last) for s in streams) if streams else 1


def assemble(batches: Iterable[Batch], name: str = "", participant: str = "") -> Recording:
    """One recording from batches in any order. Streams are laid end to end, so no two clocks are compared."""
    streams = _streams(batches)
    columns: list[np.ndarray] = [np.empty((4, 0), np.int64)]
    layouts: list[tuple[int, Layout]] = []
    words: defaultdict[int, list[int]] = defaultdict(list)
    paths: list[str] = []
    start = 0
    for stream in streams:
        end = start
        for batch in stream:
            part = np.array([batch.kind, batch.t, batch.x, batch.y], np.int64)
            part[1:] = part[1:].cumsum(axis=1)
            part[1] = np.minimum(part[1] + start, MAX_MS)
            columns.append(part)
            end = max(end, int(part[1].max(initial=0)))
            paths += batch.targets or [""] * (batch.kind.count(_HOVER) + batch.kind.count(_CLICK))
            layouts += [(min(start + t, MAX_MS), layout) for t, layout in batch.layouts]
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
    slots, notes = _slots(layouts, len(kind))
    return Recording(
        name=name,
        participant=participant,
        events=Events.of(t, kind, x, y, target, targets),
        viewport=viewport,
        page=next((batch.page for batch in reversed(ordered) if batch.page), viewport),
        slots=slots,
        words=tuple(word_layout(t, numbers) for t, numbers in sorted(words.items())),
        pointer=next((batch.pointer for batch in reversed(ordered) if batch.pointer), "mouse"),
        notes=notes,
    )


def _streams(batches: Iterable[Batch]) -> list[list[Batch]]:
    """In the order of loading, except that the one in which the task ended comes last."""
    found: defaultdict[int, dict[int, Batch]] = defaultdict(dict)
    for batch in batches:
        found[batch.stream].setdefault(batch.number, batch)
    streams = [[stream[number] for number in sorted(stream)] for _, stream in sorted(found.items())]
    return sorted(streams, key=lambda stream: stream[-1].ends_recording)


def _slots(layouts: list[tuple[int, Layout]], events: int) -> tuple[Slots, tuple[str, ...]]:
    names = tuple(dict.fromkeys(name for _, layout in layouts for name in layout))
    if len(names) > MAX_SLOTS or len(names) * events > MAX_EVENTS_TIMES_SLOTS:
        return Slots.fixed({}), (f"{len(names):,} slots over {events:,} events are too many to measure.",)
    if not names:
        return Slots.fixed({}), ()
    kept = sorted(layouts, key=lambda layout: layout[0])[:: len(layouts) // MAX_LAYOUTS + 1]
    boxes = [[layout.get(name, (np.nan,) * 4) for name in names] for _, layout in kept]
    notes = () if len(kept) == len(layouts) else (f"{len(kept):,} of {len(layouts):,} layouts are used.",)
    return Slots(names, np.array([t for t, _ in kept], np.int32), np.array(boxes, np.float32)), notes


def word_layout(t: int, numbers: list[int]) -> WordLayout:
    rows = np.array(numbers, np.int32).reshape(-1, 5)
    return WordLayout(t, rows[:, 0], np.hstack([rows[:, 1:3], rows[:, 1:3] + rows[:, 3:]]).astype(np.float32))
