"""Blanking the notes in AVIF, HEIC and JPEG XL files, which are made of named boxes (ISO/IEC 14496-12).

The boxes point to each other by their places in the file, so nothing may move: notes are overwritten.
Which way is up is not among the notes in these formats.
"""

import io
from collections.abc import Iterator
from typing import NamedTuple

_NOTE_BOXES = (b"Exif", b"xml ", b"brob", b"jumb", b"uuid")
_NOTE_ITEMS = (b"Exif", b"mime")  # XMP is an item of the type `mime`
_IGNORED = b"free"  # a type of box or of item that decoders skip
_VERSION_BYTES = 4  # some boxes begin with their version and flags


class _Box(NamedTuple):
    type_at: int  # the place of the four letters that say what it is
    start: int  # of its content
    end: int


def is_boxed(body: bytes) -> bool:
    return body[4:8] in (b"ftyp", b"JXL ")


def with_blank_notes(body: bytes) -> bytes:
    """The file with zeros in the place of its EXIF, XMP and other notes."""
    blanked = bytearray(body)
    for type_at, stretches in _notes(body):
        blanked[type_at : type_at + len(_IGNORED)] = _IGNORED
        for start, end in stretches:
            blanked[start:end] = bytes(len(blanked[start:end]))
    return bytes(blanked)


def _notes(body: bytes) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """For each note, the place of its type, and the start and end of each stretch that holds it."""
    for kind, box in _boxes(body, 0, len(body)):
        if kind in _NOTE_BOXES:
            yield box.type_at, [(box.start, box.end)]
        elif kind == b"meta":
            inside = dict(_boxes(body, box.start + _VERSION_BYTES, box.end))
            if b"iinf" in inside and b"iloc" in inside:
                stretches = _item_stretches(body, inside[b"iloc"], inside.get(b"idat"))
                for item, type_at in _note_items(body, inside[b"iinf"]):
                    yield type_at, stretches.get(item, [])


def _boxes(body: bytes, at: int, end: int) -> Iterator[tuple[bytes, _Box]]:
    """The type and the place of each box in a stretch of the file."""
    while at + 8 <= end:
        size, start = int.from_bytes(body[at : at + 4]) or end - at, at + 8
        if size == 1:  # the real size follows the type
            size, start = int.from_bytes(body[start : start + 8]), start + 8
        box = _Box(at + 4, start, min(max(at + size, start), end))
        yield body[at + 4 : at + 8], box
        at = box.end


def _note_items(body: bytes, listing: _Box) -> Iterator[tuple[int, int]]:
    """The number of each item that is a note, and the place of its type."""
    count_bytes = 2 if body.startswith(b"\0", listing.start) else 4
    for _, entry in _boxes(body, listing.start + _VERSION_BYTES + count_bytes, listing.end):
        number_at = entry.start + _VERSION_BYTES
        number_end = number_at + (4 if body.startswith(b"\3", entry.start) else 2)
        type_at = number_end + 2
        if body.startswith(_NOTE_ITEMS, type_at):
            yield int.from_bytes(body[number_at:number_end]), type_at


def _item_stretches(body: bytes, table: _Box, own_data: _Box | None) -> dict[int, list[tuple[int, int]]]:
    """By each item's number, the stretches of the file that hold it. Some lie in the box `own_data`."""
    stream = io.BytesIO(body[table.start : table.end])

    def read(size: int) -> int:
        return int.from_bytes(stream.read(size))

    version = read(_VERSION_BYTES) >> 24
    (offset_bytes, length_bytes), (base_bytes, index_bytes) = divmod(read(1), 16), divmod(read(1), 16)
    number_bytes = 4 if version == 2 else 2
    read(number_bytes)  # how many items there are
    found: dict[int, list[tuple[int, int]]] = {}
    while length_bytes and stream.tell() < table.end - table.start:
        item, is_in_own_data = read(number_bytes), version > 0 and read(2) == 1
        read(2)  # which file it is in
        base = read(base_bytes) + (own_data.start if own_data and is_in_own_data else 0)
        found[item] = []
        for _ in range(read(2)):
            read(index_bytes if version else 0)
            start = base + read(offset_bytes)
            found[item].append((start, start + read(length_bytes)))
    return found
