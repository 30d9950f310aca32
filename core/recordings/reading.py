"""What one reader did with the words of a text, in the compact form that the store keeps.

It has every stay, however short or long, so reading times can be worked out for any thresholds.
"""

from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np

from core.recordings.reading_times import Stays, stays_of
from core.recordings.recording import Kind, Recording
from core.recordings.timeline import Timeline, timeline
from core.recordings.words import word_measures

# Raise this when a change to the code changes any measure or stay. Stored readings are then measured again.
RULES_VERSION = 1
MAX_WORDS = 50_000  # that a text can have
_MEASURE = np.dtype([("word", "<i4"), ("value", "<f4")])
_STAY = np.dtype([("word", "<i4"), ("ms", "<f8")])


class Reading(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One recording's word measures and stays. Only words that it has something to say of take up room."""

    version: int
    reach: int  # one more than the highest word that the recording mentions
    count: int  # how many words were measured: `reach`, or fewer if the text is shorter
    measures: dict[str, bytes]  # for each field of WordMeasures, the words where it is not 0, as _MEASURE
    stays: bytes  # as _STAY
    under_spotlight: bool
    passage: tuple[str, ...]  # the words that came with an imported recording

    @classmethod
    def of(cls, recording: Recording, count: int = MAX_WORDS, line: Timeline | None = None) -> Self:
        """The reading of a text that has `count` words. Pass `line` if the timeline is already at hand."""
        line, reach = line or timeline(recording), _reach(recording)
        count = min(count, reach)
        measures = {}
        for name, values in vars(word_measures(recording, count, line)).items():
            if len(words := np.flatnonzero(values)):
                measures[name] = _packed(_MEASURE, words, values[words])
        stays = stays_of(recording, count, line)
        passage = recording.passage.words if recording.passage else ()
        packed_stays = _packed(_STAY, stays.word, stays.ms)
        return cls(RULES_VERSION, reach, count, measures, packed_stays, stays.under_spotlight, passage)

    def fits(self, count: int) -> bool:
        """Whether measuring the recording for a text of `count` words would give this reading."""
        return self.count == min(count, self.reach)


def packed_reading(recording: Recording, line: Timeline) -> bytes | None:
    """The recording's reading as the store keeps it, or None if it tracked no words."""
    if not (recording.words or recording.passage):
        return None
    return pack_reading(Reading.of(recording, line=line))


def pack_reading(reading: Reading) -> bytes:
    return msgspec.msgpack.encode(reading)


def unpack_reading(body: bytes | None) -> Reading | None:
    """The stored reading, or None if there is none or if it was measured by other rules."""
    try:
        reading = _decoder.decode(body) if body else None
    except msgspec.ValidationError:  # other rules may have had other fields
        return None
    return reading if reading and reading.version == RULES_VERSION else None


def measure_table(readings: Sequence[Reading], name: str, count: int) -> np.ndarray:
    """One field of WordMeasures as [readers, words], for a text of `count` words."""
    reader, entries = _joined(_MEASURE, [reading.measures.get(name, b"") for reading in readings])
    table = np.zeros(len(readings) * count, np.float32)
    table[reader * count + entries["word"]] = entries["value"]
    return table.reshape(len(readings), count)


def all_stays(readings: Sequence[Reading]) -> tuple[np.ndarray, Stays]:
    """The stays of one reader after another, and for each stay the number of its reader."""
    reader, entries = _joined(_STAY, [reading.stays for reading in readings])
    return reader, Stays(entries["word"], entries["ms"])


def _reach(recording: Recording) -> int:
    """One more than the highest index of a word that the recording mentions."""
    events = recording.events
    selects = (events.kind == Kind.SELECT.value) & np.isfinite(events.x + events.y)
    mentioned = [events.x[selects], events.y[selects], *(layout.word for layout in recording.words)]
    highest = max(float(words.max(initial=0)) for words in mentioned)
    logged = len(recording.passage.words) if recording.passage else 0
    return min(max(int(highest) + 1, logged), MAX_WORDS)


def _packed(kind: np.dtype, words: np.ndarray, values: np.ndarray) -> bytes:
    return np.rec.fromarrays([words, values], dtype=kind).tobytes()


def _joined(kind: np.dtype, parts: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """For the entries of all the parts: the number of each one's part, and the entries themselves."""
    sizes = np.fromiter(map(len, parts), int, len(parts)) // kind.itemsize
    return np.repeat(np.arange(len(parts)), sizes), np.frombuffer(b"".join(parts), kind)


_decoder = msgspec.msgpack.Decoder(Reading)
