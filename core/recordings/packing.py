"""A recording's events and boxes as bytes: how the store and study archives hold them.

MessagePack, with each column as little-endian bytes. Names, answers and labels are kept beside it.
Fields with a default were added later, and the bytes of older recordings lack them.
"""

from typing import Any

import msgspec
import numpy as np

from core.recordings.recording import (
    Events,
    Fixations,
    Passage,
    Recording,
    Sight,
    Slots,
    Spotlight,
    WordLayout,
)

_EVENTS = {"t": "<i4", "kind": "u1", "x": "<f4", "y": "<f4", "target": "<i4"}
_PASSAGE = {"t": "<i4", "word": "<i4"}
_FIXATIONS = {"t": "<i4", "x": "<f4", "y": "<f4", "duration": "<i4"}


class _PackedSight(msgspec.Struct):
    pinned: bytes
    shape: bytes
    most_parts: int
    shapes: bytes
    served: bytes


class _Packed(msgspec.Struct, omit_defaults=True):
    viewport: tuple[float, float]
    page: tuple[float, float]
    pointer: str
    events: dict[str, bytes]
    targets: tuple[str, ...]
    slots: tuple[str, ...]
    layout_t: bytes
    boxes: bytes
    words: list[tuple[int, bytes, bytes]]
    fixations: dict[str, bytes] | None
    notes: tuple[str, ...]
    sight: _PackedSight | None = None
    word_covered: tuple[tuple[int, int], ...] = ()
    automated: bool = False
    logs_clicks: bool = True
    spotlight: Spotlight | None = None
    passage: tuple[tuple[str, ...], dict[str, bytes]] | None = None
    framed: tuple[str, ...] = ()


_decoder = msgspec.msgpack.Decoder(_Packed)


def pack(recording: Recording) -> bytes:
    """The recording as bytes, without its names, answers and given labels."""
    passage = recording.passage
    return msgspec.msgpack.encode(
        _Packed(
            viewport=(float(recording.viewport[0]), float(recording.viewport[1])),
            page=(float(recording.page[0]), float(recording.page[1])),
            pointer=recording.pointer,
            events=_column_bytes(recording.events, _EVENTS),
            targets=recording.events.targets,
            slots=recording.slots.names,
            layout_t=_bytes(recording.slots.t, "<i4"),
            boxes=_bytes(recording.slots.boxes, "<f4"),
            words=[(int(w.t), _bytes(w.word, "<i4"), _bytes(w.boxes, "<f4")) for w in recording.words],
            fixations=_column_bytes(recording.fixations, _FIXATIONS) if recording.fixations else None,
            notes=recording.notes,
            sight=_pack_sight(recording.slots.sight) if recording.slots.sight else None,
            word_covered=recording.word_covered,
            automated=recording.automated,
            logs_clicks=recording.logs_clicks,
            spotlight=recording.spotlight,
            passage=(passage.words, _column_bytes(passage, _PASSAGE)) if passage else None,
            framed=recording.slots.framed,
        )
    )


def unpack(data: bytes, **about: Any) -> Recording:
    """The recording, with `about` for the fields that are not packed. Its arrays are read-only."""
    packed = _decoder.decode(data)
    layout_t = np.frombuffer(packed.layout_t, "<i4")
    boxes = np.frombuffer(packed.boxes, "<f4").reshape(len(layout_t), len(packed.slots), 4)
    sight = _unpack_sight(packed.sight, len(layout_t), len(packed.slots)) if packed.sight else None
    return Recording(
        events=Events(**_columns(packed.events, _EVENTS), targets=packed.targets),
        viewport=packed.viewport,
        page=packed.page,
        slots=Slots(packed.slots, layout_t, boxes, sight, packed.framed),
        words=tuple(
            WordLayout(t, np.frombuffer(word, "<i4"), np.frombuffer(word_boxes, "<f4").reshape(-1, 4))
            for t, word, word_boxes in packed.words
        ),
        pointer=packed.pointer,
        fixations=Fixations(**_columns(packed.fixations, _FIXATIONS)) if packed.fixations else None,
        notes=packed.notes,
        word_covered=packed.word_covered,
        automated=packed.automated,
        logs_clicks=packed.logs_clicks,
        spotlight=packed.spotlight,
        passage=_unpack_passage(*packed.passage) if packed.passage else None,
        **about,
    )


def _pack_sight(sight: Sight) -> _PackedSight:
    return _PackedSight(
        pinned=_bytes(sight.pinned, "?"),
        shape=_bytes(sight.shape, "<i4"),
        most_parts=sight.shapes.shape[1],
        shapes=_bytes(sight.shapes, "<f4"),
        served=_bytes(sight.served, "?"),
    )


def _unpack_sight(packed: _PackedSight, layouts: int, slots: int) -> Sight:
    shape = np.frombuffer(packed.shape, "<i4").reshape(layouts, slots)
    shapes = np.frombuffer(packed.shapes, "<f4").reshape(-1, packed.most_parts, 4)
    if not 0 <= shape.min() <= shape.max() < len(shapes):
        raise ValueError("a slot has a shape that is not in the table")
    return Sight(
        pinned=np.frombuffer(packed.pinned, "?").reshape(layouts, slots),
        shape=shape,
        shapes=shapes,
        served=np.frombuffer(packed.served, "?").reshape(slots),
    )


def _unpack_passage(words: tuple[str, ...], columns: dict[str, bytes]) -> Passage:
    passage = Passage(words, **_columns(columns, _PASSAGE))
    if len(passage.t) != len(passage.word) or passage.word.max(initial=-1) >= len(words):
        raise ValueError("the pointer is on a word that is not in the passage")
    return passage


def _bytes(array: np.ndarray, dtype: str) -> bytes:
    return np.asarray(array, dtype).tobytes()


def _column_bytes(table: Events | Fixations | Passage, dtypes: dict[str, str]) -> dict[str, bytes]:
    return {name: _bytes(getattr(table, name), dtype) for name, dtype in dtypes.items()}


def _columns(table: dict[str, bytes], dtypes: dict[str, str]) -> dict[str, np.ndarray]:
    return {name: np.frombuffer(table[name], dtype) for name, dtype in dtypes.items()}
