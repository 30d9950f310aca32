"""Putting a recording together from the tracker's batches."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise

import numpy as np

from core.recordings.batches import MAX_MS, Batch, SentPlace, has_target
from core.recordings.places import Change, SlotPlace, slots_from
from core.recordings.recording import Events, Kind, Recording, WordLayout

CUT_SHORT = "The recording reached its size limit. From then on its clicks are kept, but no time is counted."


def missing_batches(batches: Iterable[Batch]) -> int:
    """Count the gaps in the numbers, the batches that were cut, and the streams with no last batch."""
    streams = _streams(batches)
    if not streams:
        return 1
    whole = sum(not batch.cut for stream in streams for batch in stream)
    return sum(stream[-1].number + 1 + (not stream[-1].last) for stream in streams) - whole


def assemble(batches: Iterable[Batch], name: str = "", participant: str = "") -> Recording:
    """One recording from batches in any order. Streams are laid end to end, so no two clocks are compared."""
    streams = _streams(batches)
    columns = [np.empty((4, 0), np.int64)]
    changes: list[Change] = []
    named: set[str] = set()
    covered: list[tuple[int, int]] = []
    words: defaultdict[int, list[int]] = defaultdict(list)
    start = 0
    for stream in streams:
        own_changes = _slot_changes(stream, start, named)
        changes += own_changes
        named = named | {name for _, places in own_changes for name in places}
        covered.append((start, 0))
        covered += [(min(start + t, MAX_MS), flag) for batch in stream for t, flag in batch.word_covered]
        for t, numbers in chain.from_iterable(batch.words for batch in stream):
            words[min(start + t, MAX_MS)] += numbers
        columns.append(_event_columns(stream, start))
        start = int(columns[-1][1].max(initial=start))

    ordered = [batch for stream in streams for batch in stream]
    kind, t, x, y = np.concatenate(columns, axis=1)
    sizes = np.flatnonzero(kind == Kind.RESIZE.value)
    viewport = (float(max(x[sizes[0]], 1)), float(max(y[sizes[0]], 1))) if len(sizes) else (1.0, 1.0)
    slots, notes = slots_from(changes, len(kind))
    return Recording(
        name=name,
        participant=participant,
        events=Events.of(t, kind, x, y, *_targets(ordered, kind)),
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


def _event_columns(stream: list[Batch], start: int) -> np.ndarray:
    """[4, events]: the kind, time, x and y of a stream's events, on a clock at which it begins at `start`."""
    numbers: list[int] = []
    for name in ("kind", "t", "x", "y"):
        for batch in stream:
            numbers += getattr(batch, name)
    columns = np.fromiter(numbers, np.int64, len(numbers)).reshape(4, -1)

    # Each batch's steps begin from zero, so what the earlier batches add up to is taken off again.
    lengths = np.array([len(batch.kind) for batch in stream])
    totals = np.zeros((3, columns.shape[1] + 1), np.int64)
    np.cumsum(columns[1:], axis=1, out=totals[:, 1:])
    columns[1:] = totals[:, 1:] - totals[:, lengths.cumsum() - lengths].repeat(lengths, axis=1)
    columns[1] = np.minimum(columns[1] + start, MAX_MS)
    return columns


def _targets(batches: list[Batch], kind: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """For each event, the index of the element that it names, or -1; and the paths of those elements."""
    paths = [path for batch in batches for path in batch.targets]
    indexes = {path: index for index, path in enumerate(dict.fromkeys(filter(None, paths)))}
    target = np.full(len(kind), -1)
    if indexes:
        named = np.repeat([bool(batch.targets) for batch in batches], [len(batch.kind) for batch in batches])
        target[named & has_target(kind)] = [indexes.get(path, -1) for path in paths]
    return target, list(indexes)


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


def _place(sent: SentPlace | None) -> SlotPlace | None:
    if sent is None:
        return None
    return SlotPlace(sent.box, bool(sent.pinned), bool(sent.empty), sent.parts, bool(sent.framed))


def _spells(switches: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """From reports of a time and a flag, the start and the end of each spell in which the flag was set."""
    ordered = [*sorted(switches, key=lambda switch: switch[0]), (MAX_MS, 0)]
    return tuple((start, end) for (start, flag), (end, _) in pairwise(ordered) if flag and start < end)


def word_layout(t: int, numbers: list[int]) -> WordLayout:
    """A layout from runs of five numbers: a word's index, left, top, width and height."""
    rows = np.array(numbers, np.int32).reshape(-1, 5)
    return WordLayout(t, rows[:, 0], np.hstack([rows[:, 1:3], rows[:, 1:3] + rows[:, 3:]]).astype(np.float32))
