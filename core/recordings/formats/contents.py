"""What every format gives: recordings, and word of whatever was skipped, assumed or left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from core.base.plurals import counted
from core.recordings.formats.folder import File
from core.recordings.formats.logs import Log
from core.recordings.recording import Recording

TARGET_SLOT = "ad:0"  # the one slot of a log that follows one target
NO_BOX = "No box:"  # begins the note on such a slot when its place is not known
NO_SLOTS = "There is no slot, and so no estimate."
NO_CLICKS = "The logger wrote no clicks, so whether a slot was clicked is not known."
SORTED = "The rows were not in time order, and were sorted."
NAMES_SHOWN = 5  # in a message that lists names


@dataclass
class Contents:
    """Recordings that are read as they are asked for. What was left out is known once all have been."""

    count: int = 0  # of logs; 0 while it is not known
    credit: str = ""
    simulated: bool = False
    recordings: Iterable[Recording] = ()
    format: str = ""  # its name in FORMATS; empty if the recordings come from no file
    screenshots: dict[str, File] = field(default_factory=dict)  # by recording
    decisions: dict[str, str] = field(default_factory=dict)  # keep or exclude, by recording
    skipped: list[str] = field(default_factory=list)  # the names of logs with no events
    other_events: Counter[str] = field(default_factory=Counter)  # rows of kinds that are not kept
    remarks: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)  # the recordings that have each note
    # A format calls this during long work that yields no recording, so that the caller can stop it.
    pulse: Callable[[], object] = lambda: None
    # A format's last step with each recording, once a table of labels has added what it says.
    finish: Callable[[Recording], Recording] = lambda recording: recording

    def noted(self, recordings: Iterable[Recording]) -> Iterator[Recording]:
        """The same recordings. Their notes are kept for `sentences` as they pass."""
        for recording in recordings:
            for note in recording.notes:
                self.note(recording.name, note)
            is_page = recording.passage is None  # nobody looks for slots or clicks in a passage
            if is_page and not len(recording.slots):
                self.note(recording.name, NO_SLOTS)
            if is_page and not recording.logs_clicks:
                self.note(recording.name, NO_CLICKS)
            yield recording

    def note(self, name: str, note: str) -> None:
        self.notes.setdefault(note, []).append(name)

    def note_log(self, name: str, log: Log | None) -> None:
        """Note that a log has no events, or that its rows had to be sorted."""
        if log is None:
            self.skipped.append(name)
        elif log.was_unordered:
            self.note(name, SORTED)

    def sentences(self) -> list[str]:
        """What the researcher should know, once every recording has been read."""
        lines = []
        if self.skipped:
            lines.append(f"Skipped {counted(len(self.skipped), 'log')} with no events: {some(self.skipped)}.")
        for note, names in self.notes.items():
            which = f"{counted(len(names), 'recording')} ({some(names)})"
            if note.startswith(NO_BOX):
                lines.append(f"No box, and so no estimate, for {which}:{note.removeprefix(NO_BOX)}")
            else:
                lines.append(f"In {which}: {note}")
        lines += self.remarks
        if self.other_events:
            rows = counted(self.other_events.total(), "row")
            kinds = some([kind for kind, _ in self.other_events.most_common()])
            lines.append(f"Left out {rows} of events that no measure uses: {kinds}.")
        return lines


def some(names: Sequence[str]) -> str:
    """A few of the names, for a message."""
    shown = ", ".join(names[:NAMES_SHOWN])
    return f"{shown} and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else shown
