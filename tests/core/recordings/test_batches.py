import json
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.assembling import assemble, missing_batches
from core.recordings.batches import decode_batch
from core.recordings.measures import slot_measures
from core.recordings.packing import pack, unpack
from core.recordings.places import MAX_SLOTS
from core.recordings.recording import Kind
from harness.participant import batch, visit_events

FULL = batch(
    visit_events(3),
    g=["#a"],
    l=[[0, {"ad:0": [0, 0, 9, 9]}]],
    v=[[5, {"ad:0": [[0, 0, 9, 9], 1, 0, [[0, 0, 4, 9]]]}]],
    w=[[0, [0, 1, 2, 3, 4]]],
    u=[[0, 1]],
    p=[9, 9],
    z=True,
)


def decoded(body):
    return decode_batch(json.dumps(body).encode())


def rows(recording):
    events = recording.events
    return list(
        zip(*(column.tolist() for column in (events.kind, events.t, events.x, events.y)), strict=True)
    )


pixels = st.integers(-5000, 50_000)
event_lists = st.lists(
    st.tuples(st.integers(0, Kind.SELECT), st.integers(0, 10**6), pixels, pixels), min_size=1
)


@given(event_lists, st.integers(1, 9), st.randoms(use_true_random=False))
def test_any_cut_order_and_repetition_gives_the_events_back(events, size, rng):
    events.sort(key=lambda event: event[1])
    parts = [decoded(batch(events[i : i + size], i // size)) for i in range(0, len(events), size)] * 2
    rng.shuffle(parts)
    recording = assemble(parts)
    assert rows(recording) == rows(unpack(pack(recording), name="", participant="")) == events


def test_streams_are_laid_end_to_end_with_the_ending_one_last():
    ended = decoded(
        batch([(Kind.MOVE, 5, 1, 1), (Kind.END, 9, 0, 0)], z=True, l=[[1, {"ad:0": [0, 0, 2, 2]}]])
    )
    other_tab = decoded(batch([(Kind.MOVE, 3, 7, 7), (Kind.HIDE, 100, 0, 0)], stream=2, z=True))
    recording = assemble([ended, other_tab])
    assert recording.events.t.tolist() == [3, 100, 105, 109] and recording.slots.t.tolist() == [101]


def test_batches_that_are_empty_or_name_no_elements_shift_nothing():
    empty = {"s": 1, "n": 1, "k": [], "t": [], "x": [], "y": []}
    parts = [
        batch([(Kind.HOVER, 1, 5, 6), (Kind.CLICK, 2, 7, 8)], 0, g=["", "#a"]),
        empty,
        batch([(Kind.CLICK, 3, 1, 2)], 2),
        batch([(Kind.MOVE, 4, 3, 4), (Kind.HOVER, 5, 3, 4)], 3, g=["#b"]),
        empty | {"s": 2},
    ]
    events = assemble(map(decoded, parts)).events
    assert events.t.tolist() == [1, 2, 3, 4, 5] and events.x.tolist() == [5, 7, 1, 3, 3]
    assert events.target.tolist() == [-1, 0, -1, -1, 1] and events.targets == ("#a", "#b")


@pytest.mark.parametrize(
    ("sent", "missing"), [([], 1), ([(0, True)], 0), ([(0, False)], 1), ([(0, True), (3, True)], 2)]
)
def test_missing_batches(sent, missing):
    assert missing_batches([decoded(FULL | {"n": number, "z": last}) for number, last in sent]) == missing


def test_too_many_slots_keep_the_events_and_say_so():
    layouts = [[n, {f"ad:{n}": [0, 0, 9, 9]}] for n in range(MAX_SLOTS + 1)]
    recording = assemble([decoded(FULL | {"l": layouts})])
    assert len(recording.slots) == 0 and len(recording.events) == 7 and "too many" in recording.notes[0]


def survives(body):
    """A body is refused with a message, or gives a recording that can be measured."""
    with suppress(HeedlabError):
        recording = assemble([decode_batch(body)])
        assert len(slot_measures(recording).hover_s) == len(recording.slots)
        assert np.all(np.diff(recording.events.t) >= 0)
        return True
    return False


values = st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=12)


@settings(max_examples=300)
@given(st.sampled_from(sorted(FULL)), values)
def test_any_value_in_any_field_is_refused_or_measurable(field, value):
    survives(json.dumps(FULL | {field: value}).encode())


def test_damaged_bytes_are_refused_or_measurable():
    rng, whole, accepted = random.Random(0), json.dumps(FULL).encode(), 0
    for _ in range(3000):
        body = bytearray(whole)
        place = rng.randrange(len(body))
        body[place : place + rng.randrange(3)] = rng.choice(
            [rng.randbytes(1), b"-", b"9999999", b"[" * 5000, b""]
        )
        accepted += survives(bytes(body))
    assert 0 < accepted < 3000
