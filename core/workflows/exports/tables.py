"""The tidy tables of an export, each with its entries in the codebook."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.recordings.basis import STICKY_LIMIT
from core.recordings.formats.about import SIDES
from core.recordings.labels import SOURCES
from core.recordings.labels.eye import EYE
from core.recordings.labels.reported import REPORTED
from core.recordings.labels.source import LabelSource
from core.recordings.recording import Kind
from core.results.words import slot_title
from core.store.tables import answers_table, participants_table, slots_table
from core.studies.quality import FLAGS, INVALID
from core.workflows.exports.extract import (
    EXCLUDED,
    MODEL,
    PACKED_FACTS,
    SHOWN,
    SIMULATED,
    SPOTLIGHT,
    WHOSE,
    Columns,
    Extract,
    Table,
)

RECORDINGS_AT_ONCE = 1000  # whose slots are in memory
EVENT_NAMES = [kind.name.lower() for kind in Kind]
_STATUS: Columns = {"status": ("text", "active, abandoned (silent for too long), finished or screened_out.")}
_FLAGS: Columns = {flag: ("boolean", f"Quality flag. {meaning}.") for flag, meaning in FLAGS.items()}
_CHECKS: Columns = {"failed_checks": ("integer", "Attention checks that the participant failed.")}


def _participants(extract: Extract) -> Iterator[pd.DataFrame]:
    frame = participants_table(extract.store, extract.study)
    yield frame.assign(parameters=[json.dumps(given, ensure_ascii=False) for given in frame.parameters])


def _recordings(extract: Extract) -> Iterator[pd.DataFrame]:
    people = participants_table(extract.store, extract.study).set_index("participant")
    rows = extract.recordings
    status = people.status.reindex(rows.participant).array
    yield rows.assign(status=status).join(extract.packed_facts, on="recording")


def _events(extract: Extract) -> Iterator[pd.DataFrame]:
    for part in extract.parts():
        events = [recording.events for recording in part]
        # Each recording numbers its own targets. They get one numbering here, in which -1 still means none.
        paths: dict[str, int] = {}
        targets = [
            np.array([*(paths.setdefault(path, len(paths)) for path in one.targets), -1])[one.target]
            for one in events
        ]
        yield extract.about([recording.name for recording in part], [len(one) for one in events]).assign(
            t_ms=np.concatenate([one.t for one in events]),
            event=pd.Categorical.from_codes(
                np.concatenate([one.kind for one in events]), pd.Index(EVENT_NAMES)
            ),
            x=np.concatenate([one.x for one in events]),
            y=np.concatenate([one.y for one in events]),
            target=pd.Categorical.from_codes(np.concatenate(targets), pd.Index(paths, dtype="str")),
        )


def _slots(extract: Extract) -> Iterator[pd.DataFrame]:
    about = extract.recordings[["recording", "model", *MODEL, "excluded"]]
    for first in range(0, len(about), RECORDINGS_AT_ONCE):
        some = about.iloc[first : first + RECORDINGS_AT_ONCE]
        slots = slots_table(extract.store, extract.study, some.recording.tolist()).merge(some)
        titles = {slot: slot_title(slot, extract.study.slot_names) for slot in slots.slot.unique()}
        slots["slot_name"] = slots.slot.map(titles)
        yield slots.rename(columns={name: source.export_column for name, source in SOURCES.items()})


def _label_column(source: LabelSource) -> Columns:
    return {source.export_column: ("integer", f"Label, {source.adjective}: 1 if {source.rule}, else 0.")}


def _fixations(extract: Extract) -> Iterator[pd.DataFrame]:
    for part in extract.parts():
        if seen := {recording.name: recording.fixations for recording in part if recording.fixations}:
            yield extract.about(list(seen), [len(one.t) for one in seen.values()]).assign(
                t_ms=np.concatenate([one.t for one in seen.values()]),
                x=np.concatenate([one.x for one in seen.values()]),
                y=np.concatenate([one.y for one in seen.values()]),
                duration_ms=np.concatenate([one.duration for one in seen.values()]),
            )


PARTICIPANTS = Table(
    "A participant who consented, dropouts too. Those who withdrew, and previews, are in no table.",
    {
        "participant": WHOSE["participant"],
        "external_id": ("text", "The identifier in their link, such as Prolific's."),
        **_STATUS,
        "reason": ("text", "Why they were screened out."),
        "condition": ("text", "Their levels of the factors that vary between participants."),
        "stimuli": ("text", "The stimuli that they were assigned, with commas between."),
        **_CHECKS,
        "started_at": ("time", "When they consented, in UTC."),
        "finished_at": ("time", "When they finished, in UTC."),
        "parameters": ("text", "The other parameters of their link, as JSON."),
        **SIMULATED,
        "sequence": ("integer", "Their row of the Latin squares, from 0; 0 if nothing varies within people."),
    },
    _participants,
)
RECORDINGS = Table(
    "One participant on one stimulus.",
    {
        **WHOSE,
        **SHOWN,
        **_STATUS,
        "started_at": ("time", "When the page was first shown, in UTC."),
        "pointer": ("text", "mouse, touch or pen."),
        "viewport_width": ("number", "The window's inner width at the start, in CSS pixels."),
        "viewport_height": ("number", "The window's inner height at the start, in CSS pixels."),
        "duration_s": ("number", "Seconds from the start to the last event."),
        "positions": ("integer", "Positions of the cursor, counted at 150 ms as evtrack does; 0 by touch."),
        "focus_share": ("number", "The share of the time in which the page had the focus, 0 to 1."),
        "scroll_depth_px": ("number", "The lowest point of the page that came into view, in CSS pixels."),
        "missing_batches": ("integer", "Batches of events that never arrived."),
        **_CHECKS,
        **{flag: entry for flag, entry in _FLAGS.items() if flag not in INVALID},
        "decision": ("text", "The researcher's keep or exclude, which outranks the quality rules."),
        **EXCLUDED,
        "model": ("text", "The version of the model that scored it."),
        "notes": ("text", "What its source could not supply."),
        **SIMULATED,
        **{flag: _FLAGS[flag] for flag in INVALID},
        "under_spotlight": (
            "boolean",
            "The page was blurred except under a spotlight, so it has no estimates.",
        ),
        **MODEL,
        **SPOTLIGHT,
        **PACKED_FACTS,
    },
    _recordings,
)
ANSWERS = Table(
    "One answer to one question.",
    {
        "participant": WHOSE["participant"],
        "recording": ("text", "The recording that it is about; empty if it is about the participant."),
        "question": ("text", "The question's id. The codebook lists each with its wording."),
        "value": ("text", "The answer. On a Likert scale, the option's number, from 1."),
    },
    lambda extract: [answers_table(extract.store, extract.study)],
)
EVENTS = Table(
    "One stored event, in time order within its recording.",
    {
        **WHOSE,
        "t_ms": ("integer", "Milliseconds from the recording's start."),
        "event": ("text", f"One of {', '.join(EVENT_NAMES)}."),
        "x": (
            "number",
            "move, click, hover, down, up: the pointer, in CSS pixels from the page's left. scroll: the "
            "offset, empty if the log lacks it. resize: the window's width. select: the first word's index.",
        ),
        "y": ("number", "As x, from the page's top; the window's height; the last word's index."),
        "target": ("text", "The path of the element that was hovered or clicked."),
        **EXCLUDED,
        **SIMULATED,
        **SPOTLIGHT,
    },
    _events,
    by_trial=False,
)
SLOTS = Table(
    "One slot (an ad or a result) in one recording. A measure is empty where the recording cannot tell.",
    {
        **WHOSE,
        **SHOWN,
        "slot": ("text", "The slot's name: its kind and its index, such as native_ad:0."),
        "kind": ("text", "ad, native_ad, dd_top, dd_right, organic_result, or the researcher's own."),
        "is_ad": ("boolean", "The slot is an ad."),
        "p_noticed": ("number", "Estimate: the probability that it was noticed, 0 to 1."),
        "attention_s": ("number", "Estimate: the seconds for which it was looked at."),
        "reason": ("text", "Why there is no estimate."),
        "model": ("text", "The version of the model that made the estimates."),
        "in_view_s": ("number", "Seconds with half of it visible, while someone was there."),
        "viewable": ("integer", "1 if half of it was in view for one unbroken second, else 0."),
        "hover_s": ("number", "Seconds with the cursor on it."),
        "closest_px": ("number", "The cursor's closest approach in CSS pixels; 0 on it."),
        "clicked": (
            "integer",
            "1 if it was clicked, else 0. Empty if clicks could not be seen, as in a frame.",
        ),
        **_label_column(REPORTED),
        "fixation_s": ("number", "Label: eye-tracked seconds on it, in fixations of 100 ms or more."),
        **_label_column(EYE),
        **{
            f"box_{side}": ("number", f"Its {side} side where it stood longest, in CSS pixels on the page.")
            for side in SIDES
        },
        **EXCLUDED,
        **SIMULATED,
        "basis": (
            "text",
            "What the estimates were made from: cursor, or exposure alone where there was no moving cursor. "
            "Estimates from exposure are unchecked on phones.",
        ),
        "p_exposure": ("number", "Estimate: the probability that it was noticed, from exposure alone."),
        "sticky": ("integer", f"1 if it stayed in the window as the page scrolled. {STICKY_LIMIT}"),
        **{name: entry for source in SOURCES.values() for name, entry in _label_column(source).items()},
        "sharp_s": ("number", "Measured: seconds for which a spotlight made it sharp, over all its looks."),
        "first_look_s": (
            "number",
            "Measured: seconds at the page until its first look; empty if it had none.",
        ),
        "looks": ("integer", "Measured: how often a spotlight came to it for 100 ms or more."),
        "slot_name": (
            "text",
            "What the dashboard calls the slot: the researcher's name for it, if it has one.",
        ),
        **MODEL,
    },
    _slots,
)
FIXATIONS = Table(
    "One fixation that an eye tracker saw.",
    {
        **WHOSE,
        "t_ms": ("integer", "When it began, in milliseconds from the recording's start."),
        "x": ("number", "CSS pixels from the page's left."),
        "y": ("number", "CSS pixels from the page's top."),
        "duration_ms": ("integer", "How long it lasted."),
        **EXCLUDED,
    },
    _fixations,
    optional=True,
    by_trial=False,
)
