"""A study as tidy tables, which every analysis and export reads. Previews are in none of them.

A table is read once and then kept up to date by `core.store.kept_rows`, so asking for it again is quick.
"""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, Text, case, cast, exists, func, select

from core.recordings.labels import SOURCES
from core.recordings.recording import is_ad, slot_kind
from core.store.bulk import snapshot
from core.store.database import Store
from core.store.frames import read_frame
from core.store.kept_rows import ORDER, PERSON, RowReader, everyone_in, kept_rows
from core.store.places import is_silent
from core.store.schema import SLOT_NUMBERS, answers, labels, participants, recordings, slots, turns
from core.store.studies import current_design
from core.store.visits import IS_EMPTY_VISIT
from core.studies.factors import CONDITION, FACTOR_PREFIX
from core.studies.quality import flag
from core.studies.study import Study

_PERSON = participants.c.id.label(PERSON)
_PARTICIPANT = participants.c.name.label("participant")
_RECORDING = recordings.c.name.label("recording")


def participants_table(store: Store, study: Study) -> pd.DataFrame:
    """A row for each participant. `status` is active, abandoned, finished or screened_out."""
    people = kept_rows(store, study, "participants", _read_participants)
    # Time passes and events arrive with no change to the study's revision, so these two are never kept.
    design = current_design(store, study)
    silent = is_silent(time.time() - (design.abandon_after_s if design else 0))
    ids = select(participants.c.id).where(everyone_in(study))
    with store.read() as connection:
        abandoned = read_frame(connection, ids.where(silent)).id
        uncounted = read_frame(connection, ids.where(IS_EMPTY_VISIT)).id
    people["status"] = people.status.mask(people[PERSON].isin(abandoned), "abandoned")
    return people[~people[PERSON].isin(uncounted)].drop(columns=[PERSON, ORDER]).reset_index(drop=True)


def recordings_table(store: Store, study: Study) -> pd.DataFrame:
    """A row a scored recording, with a column for each factor and each quality flag, and `excluded`."""
    return flag(_with_factors(_rows(store, study, "recordings", _read_recordings, None)), study.rules)


def slots_table(
    store: Store, study: Study, names: Sequence[str] | None = None, numbers: Sequence[str] = SLOT_NUMBERS
) -> pd.DataFrame:
    """A row for each slot of each scored recording, or of the few named. Excluded recordings are there too.

    Each source of labels has a column of its name: 1, 0 or NaN. `p_noticed` is NaN where `reason` says why.
    The fewer `numbers`, the quicker.
    """
    return _rows(store, study, ("slots", *numbers), partial(_read_slots, numbers=numbers), names)


def labelled_slots_table(store: Store, study: Study) -> pd.DataFrame:
    """The rows of `slots_table` that have a label from any source, which are often a small part of it."""
    read = partial(_read_slots, numbers=SLOT_NUMBERS, labelled_only=True)
    return _rows(store, study, "labelled slots", read, None)


def answers_table(store: Store, study: Study) -> pd.DataFrame:
    """A row for each answer. `recording` is missing where the answer is a trait, such as `gender`."""
    return _rows(store, study, "answers", _read_answers, None)


def _rows(
    store: Store, study: Study, table: Any, read: RowReader, names: Sequence[str] | None
) -> pd.DataFrame:
    """The rows of the whole study, as they are kept, or those of the named recordings, as they are stored."""
    if names is None:
        rows = kept_rows(store, study, table, read)
    else:
        is_named = (recordings.c.study_id == study.id) & recordings.c.name.in_(names)
        with snapshot(store) as connection:
            rows = read(connection, is_named & ~participants.c.preview)
    return rows.drop(columns=[PERSON, ORDER])


def _read_participants(connection: Connection, whose: ColumnElement[bool]) -> pd.DataFrame:
    query = select(
        _PERSON,
        participants.c.id.label(ORDER),
        _PARTICIPANT,
        *participants.c["external_id", "status", "reason", "condition"],
        _assigned_pages().label("stimuli"),
        *participants.c["sequence", "failed_checks", "started_at", "finished_at"],
        cast(participants.c.parameters, Text).label("parameters"),
    )
    frame = _in_order(read_frame(connection, query.where(whose)))
    given = [msgspec.json.decode(text) for text in frame.parameters.tolist()]
    return frame.assign(parameters=np.array(given, object))


def _read_recordings(connection: Connection, whose: ColumnElement[bool]) -> pd.DataFrame:
    query = select(
        _PERSON,
        recordings.c.id.label(ORDER),
        _RECORDING,
        _PARTICIPANT,
        *participants.c["status", "failed_checks", "design_id"],
        *recordings.c["stimulus", "condition", "started_at", "pointer", "viewport_width", "viewport_height"],
        *recordings.c["duration_s", "positions", "focus_share", "scroll_depth_px", "missing_batches"],
        *recordings.c["model", "familiar", "notes", "decision", "trial", "invalid", "under_spotlight"],
        cast(recordings.c.levels, Text).label("levels"),
    ).join_from(recordings, participants)
    return _in_order(read_frame(connection, query.where(whose, recordings.c.model.is_not(None))))


def _read_slots(
    connection: Connection, whose: ColumnElement[bool], numbers: Sequence[str], labelled_only: bool = False
) -> pd.DataFrame:
    """Slots, their recordings and their labels are read apart, so that no text is read more than once."""
    its_id = recordings.c.id.label(ORDER)
    theirs = select(_PERSON, its_id, _RECORDING, _PARTICIPANT, *recordings.c["stimulus", "condition"])
    theirs = theirs.join_from(recordings, participants).where(whose)
    ids = theirs.with_only_columns(recordings.c.id)
    query = select(*slots.c["recording_id", "slot", "reason", "basis", *numbers])
    query = query.where(slots.c.recording_id.in_(ids)).order_by(slots.c.recording_id, slots.c.number)
    if labelled_only:
        its_labels = (labels.c.recording_id == slots.c.recording_id) & (labels.c.slot == slots.c.slot)
        query = query.where(exists().where(its_labels))
    owners, frame = read_frame(connection, theirs), read_frame(connection, query)
    given = read_frame(connection, select(labels).where(labels.c.recording_id.in_(ids)))

    codes, distinct = pd.factorize(frame.slot)
    slot_keys = pd.Index(frame.recording_id.to_numpy() * len(distinct) + codes)
    label_codes = distinct.get_indexer(pd.Index(given.slot))
    label_keys = given.recording_id.to_numpy() * len(distinct) + label_codes
    for source in SOURCES:
        its = (given.source == source).to_numpy() & (label_codes >= 0)
        place = pd.Index(label_keys[its]).get_indexer(slot_keys)
        frame[source] = np.append(given.noticed.to_numpy()[its], np.nan)[place]  # -1 takes the NaN
    owners = owners.take(pd.Index(owners[ORDER]).get_indexer(pd.Index(frame.pop("recording_id"))))
    return pd.concat([owners.reset_index(drop=True), frame], axis=1).assign(
        kind=distinct.map(slot_kind).astype("str").take(codes),
        is_ad=np.array([is_ad(slot) for slot in distinct], bool)[codes],
    )


def _read_answers(connection: Connection, whose: ColumnElement[bool]) -> pd.DataFrame:
    query = select(
        _PERSON, answers.c.id.label(ORDER), _PARTICIPANT, _RECORDING, *answers.c["question", "value"]
    )
    joined = answers.join(participants).outerjoin(recordings, answers.c.recording_id == recordings.c.id)
    return _in_order(read_frame(connection, query.select_from(joined).where(whose)))


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Sorting here is quicker than in SQL, where it can also turn the search for a few rows into a scan."""
    return rows.sort_values(ORDER, ignore_index=True)


def _assigned_pages() -> ColumnElement[str]:
    """A participant's pages in order, with commas between, and ? for one that is yet to be chosen."""
    page = case((turns.c.stimulus == "", "?"), else_=turns.c.stimulus).label("page")
    theirs = select(page).where(turns.c.participant_id == participants.c.id).order_by(turns.c.number)
    joined = select(func.aggregate_strings(theirs.correlate(participants).subquery().c.page, ","))
    return func.coalesce(joined.scalar_subquery(), "")


def _with_factors(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn `levels` into a column for each factor. A plain list of conditions has its column already."""
    codes, distinct = pd.factorize(frame.pop("levels"))
    cells = pd.DataFrame([msgspec.json.decode(text) for text in distinct], dtype="str").fillna("")
    if list(cells.columns) == [CONDITION]:
        return frame
    return frame.assign(**{f"{FACTOR_PREFIX}{name}": cells[name].array.take(codes) for name in cells.columns})
