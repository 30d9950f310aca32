"""Giving the rows of an archive that an earlier release wrote as they are written today."""

from collections.abc import Iterator
from typing import Any

import msgspec

from core.base.errors import HeedlabError
from core.base.words import with_first_word_rule
from core.recordings.basis import CURSOR
from core.recordings.formats.archive_rows import PackedRow, checked, written_rows
from core.recordings.formats.folder import Folder
from core.recordings.invalid import invalid_flag
from core.recordings.labels.eye import EYE
from core.recordings.labels.reported import REPORTED

Rows = Iterator[tuple[str, dict[str, Any]]]  # rows, each after the file and line that it came from


def _designs_of_format_1(folder: Folder) -> Rows:
    """Recordings refer to words by number, so format 1's texts stay split as when they were read."""
    for place, cells in written_rows(folder, "designs", dict[str, Any]):
        try:
            body = with_first_word_rule(cells["body"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise HeedlabError(f"{place}: the design is damaged.") from error
        yield place, cells | {"body": body}


def _labels_of_format_1(folder: Folder) -> Rows:
    """Format 1 has only self-reports as labels. The eye tracker's are measured from its recordings."""
    for place, cells in written_rows(folder, "labels", dict[str, Any]):
        yield place, cells | {"source": REPORTED.name, "noticed": cells.get("reported")}
    for place, row in written_rows(folder, "packed", PackedRow):
        recording = checked(place, row.body, name=row.recording, participant="")
        for slot, label in EYE.by_slot(recording).items():
            yield place, {"recording": row.recording, "slot": slot, "source": EYE.name, "noticed": label}


class _PlacedParticipant(msgspec.Struct):
    """Format 1 has one condition for each participant, and their pages as one text with commas."""

    name: str
    condition: str = ""
    stimuli: str = ""


def _participants_of_format_1(folder: Folder) -> Rows:
    for place, cells in written_rows(folder, "participants", dict[str, Any]):
        yield place, cells | {"sequence": 0 if cells.get("stimuli") else None}


def _turns_of_format_1(folder: Folder) -> Rows:
    for place, row in written_rows(folder, "participants", _PlacedParticipant):
        levels = {"condition": row.condition} if row.condition else {}
        for number, stimulus in enumerate(row.stimuli.split(",") if row.stimuli else ()):
            page = stimulus.strip("?")  # which stood for a page that was yet to be chosen
            turn = {"number": number, "stimulus": page, "condition": row.condition, "levels": levels}
            yield place, {"participant": row.name, **turn}


def _recordings_of_format_1(folder: Folder) -> Rows:
    """A recording that was made in a turn is named after its participant and the turn's number, from 1."""
    of_turn = {
        f"{turn['participant']}-{turn['number'] + 1}": {"trial": turn["number"] + 1, "levels": turn["levels"]}
        for _, turn in _turns_of_format_1(folder)
    }
    invalid = {
        row.recording: invalid_flag(checked(place, row.body, name=row.recording, participant=""))
        for place, row in written_rows(folder, "packed", PackedRow)
    }
    for place, cells in written_rows(folder, "recordings", dict[str, Any]):
        name = str(cells.get("name"))
        yield place, cells | of_turn.get(name, {}) | {"invalid": invalid.get(name, "")}


def _slots_of_format_1(folder: Folder) -> Rows:
    """Every estimate of format 1 was made from the cursor."""
    for place, cells in written_rows(folder, "slots", dict[str, Any]):
        yield place, cells | {"basis": "" if cells.get("p_noticed") is None else CURSOR}


def _recordings_of_format_2(folder: Folder) -> Rows:
    """In format 2, only a recording's packed events say that it was made under a spotlight."""
    lit = {
        row.recording
        for place, row in written_rows(folder, "packed", PackedRow)
        if checked(place, row.body, name=row.recording, participant="").spotlight
    }
    for place, cells in written_rows(folder, "recordings", dict[str, Any]):
        yield place, cells | {"under_spotlight": str(cells.get("name")) in lit}


# The tables that an older format wrote in another way, and what gives their rows as they are written today.
_FROM_FORMAT_1 = {
    "designs": _designs_of_format_1,
    "participants": _participants_of_format_1,
    "turns": _turns_of_format_1,
    "recordings": _recordings_of_format_1,
    "labels": _labels_of_format_1,
    "slots": _slots_of_format_1,
}
UPGRADES = {1: _FROM_FORMAT_1, 2: {"recordings": _recordings_of_format_2}}
