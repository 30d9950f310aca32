"""What a recording keeps when it is stored."""

from dataclasses import replace

from core.recordings.packing import pack, unpack
from core.recordings.recording import Events, Kind, Recording, Spotlight

PLAIN = Recording("one", "p1", Events.of([0], [Kind.MOVE], [1], [2]), (800, 600), (800, 600))


def test_a_recording_keeps_the_spotlight_that_it_was_made_under():
    spotlight = Spotlight(width=102, height=38, softness=4, blur=3.5)
    stored = pack(replace(PLAIN, spotlight=spotlight))
    assert unpack(stored, name="one", participant="p1").spotlight == spotlight


def test_a_recording_without_a_spotlight_is_stored_as_before():
    assert b"spotlight" not in pack(PLAIN)
    assert unpack(pack(PLAIN), name="one", participant="p1").spotlight is None
