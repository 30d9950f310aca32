"""The stored form of a reading gives what measuring its recording gives, for any text and thresholds."""

import hashlib

import msgspec
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.recordings.reading import (
    RULES_VERSION,
    Reading,
    all_stays,
    measure_table,
    pack_reading,
    unpack_reading,
)
from core.recordings.reading_times import MEASURES, Thresholds, region_times, stays_of, times_of_readers
from core.recordings.words import word_measures
from tests.readers import reader

WORDS = st.integers(0, 11)
READERS = st.builds(
    reader,
    st.just(12),
    st.lists(st.tuples(WORDS, st.sampled_from([0.05, 0.2, 1, 6])), max_size=8),
    st.lists(st.tuples(WORDS, st.integers(0, 14)), max_size=2),
)
THRESHOLDS = st.builds(Thresholds, st.sampled_from([0, 160]), st.sampled_from([500, 9000]), st.integers(0, 4))


@given(st.lists(READERS, max_size=4), st.integers(8, 16), THRESHOLDS, st.integers(1, 3))
def test_readers_together_equal_each_measured_alone(recordings, count, thresholds, region_words):
    stored = [unpack_reading(pack_reading(Reading.of(one))) for one in recordings]
    readings = [
        one if one.fits(count) else Reading.of(recording, count)
        for one, recording in zip(stored, recordings, strict=True)
    ]
    first_word = np.arange(count) // region_words * region_words
    together = times_of_readers(*all_stays(readings), len(readings), first_word, thresholds)
    assert together.total_ms.shape == (len(recordings), count)
    for row, recording in enumerate(recordings):
        assert readings[row].fits(count)
        for name, values in vars(word_measures(recording, count)).items():
            np.testing.assert_array_equal(measure_table(readings, name, count)[row], values.astype("f4"))
        alone = region_times(stays_of(recording, count), first_word, thresholds)
        for name in MEASURES:
            np.testing.assert_array_equal(getattr(together, name)[row], getattr(alone, name))


def test_a_reading_by_other_rules_is_not_used():
    reading = Reading.of(reader(3, [(1, 1)]))
    assert unpack_reading(pack_reading(reading)) == reading
    assert unpack_reading(pack_reading(msgspec.structs.replace(reading, version=0))) is None
    assert unpack_reading(msgspec.msgpack.encode([0, "other fields"])) is None


def test_whoever_changes_a_measure_raises_the_version_of_the_rules():
    stops = [(0, 0.3), (1, 7), (5, 0.1), (2, 0.7), (11, 0.2), (10, 2), (2, 5.5)]
    body = pack_reading(Reading.of(reader(12, stops, [(1, 2), (3, 10)])))
    assert (RULES_VERSION, hashlib.sha256(body).hexdigest()[:12]) == (1, "5fe8e038d3cf")
