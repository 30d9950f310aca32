"""A study as tidy tables, which every analysis and export reads. Previews are in none of them."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Double,
    Integer,
    Select,
    Text,
    case,
    cast,
    func,
    select,
)

from core.recordings.labels import SOURCES
from core.recordings.recording import is_ad, slot_kind
from core.store.bulk import snapshot
from core.store.database import Store
from core.store.places import is_silent
from core.store.schema import SLOT_NUMBERS, answers, labels, participants, recordings, slots, turns
from core.store.studies import current_design
from core.store.visits import IS_EMPTY_VISIT
from core.studies.factors import CONDITION, FACTOR_PREFIX
from core.studies.quality import flag
from core.studies.study import Study

ROWS_AT_ONCE = 2000
_REAL = ~participants.c.preview
_PARTICIPANT = participants.c.name.label("participant")
_RECORDING = recordings.c.name.label("recording")


def participants_table(store: Store, study: Study) -> pd.DataFrame:
    """A row for each participant. `status` is active, abandoned, finished or screened_out."""
    design = current_design(store, study)
    silent = is_silent(time.time() - (design.abandon_after_s if design else 0))
    query = select(
        _PARTICIPANT,
        participants.c.external_id,
        case((silent, "abandoned"), else_=participants.c.status).label("status"),
        *participants.c["reason", "condition"],
        _assigned_pages().label("stimuli"),
        *participants.c["sequence", "failed_checks", "started_at", "finished_at"],
        cast(participants.c.parameters, Text).label("parameters"),
    )
    frame = _frame(store, study, query.where(~IS_EMPTY_VISIT).order_by(participants.c.id))
    given = [msgspec.json.decode(text) for text in frame.parameters.tolist()]
    return frame.assign(parameters=np.array(given, object))


def recordings_table(store: Store, study: Study, names: Sequence[str] | None = None) -> pd.DataFrame:
    """A row a scored recording, with a column for each factor and each quality flag, and `excluded`.

    With `names`, it has only those few recordings.
    """
    query = select(
        _RECORDING,
        _PARTICIPANT,
        *participants.c["status", "failed_checks", "design_id"],
        *recordings.c["stimulus", "condition", "started_at", "pointer", "viewport_width", "viewport_height"],
        *recordings.c["duration_s", "positions", "focus_share", "scroll_depth_px", "missing_batches"],
        *recordings.c["model", "familiar", "notes", "decision", "trial", "invalid", "under_spotlight"],
        cast(recordings.c.levels, Text).label("levels"),
    ).join_from(recordings, participants)
    scored = query.where(recordings.c.model.is_not(None)).order_by(recordings.c.id)
    if names is not None:
        scored = scored.where(recordings.c.study_id == study.id, recordings.c.name.in_(names))
    return flag(_with_factors(_frame(store, study, scored)), study.rules)


def slots_table(
    store: Store, study: Study, names: Sequence[str] | None = None, numbers: Sequence[str] = SLOT_NUMBERS
) -> pd.DataFrame:
    """A row for each slot of each scored recording, or of the few named. Excluded recordings are there too.

    Each source of labels has a column of its name: 1, 0 or NaN. `p_noticed` is NaN where `reason` says why.
    The fewer `numbers`, the quicker.
    """
    whose = select(recordings.c.id, _RECORDING, _PARTICIPANT, *recordings.c["stimulus", "condition"])
    whose = whose.join_from(recordings, participants).where(recordings.c.study_id == study.id, _REAL)
    whose = whose if names is None else whose.where(recordings.c.name.in_(names))
    query = select(*slots.c["recording_id", "slot", "reason", "basis", *numbers])
    for source in SOURCES:
        its = labels.alias(f"{source}_labels")
        same_slot = (its.c.recording_id == slots.c.recording_id) & (its.c.slot == slots.c.slot)
        query = query.outerjoin(its, same_slot & (its.c.source == source))
        query = query.add_columns(its.c.noticed.label(source))
    query = query.where(slots.c.recording_id.in_(whose.with_only_columns(recordings.c.id)))
    with snapshot(store) as connection:
        owners = _read(connection, whose).set_index("id")
        frame = _read(connection, query.order_by(slots.c.recording_id, slots.c.number))
    frame = owners.loc[frame.pop("recording_id")].reset_index(drop=True).join(frame)
    codes, distinct = pd.factorize(frame.slot)
    return frame.assign(
        kind=distinct.map(slot_kind).astype("str").take(codes),
        is_ad=np.array([is_ad(slot) for slot in distinct], bool)[codes],
    )


def answers_table(store: Store, study: Study) -> pd.DataFrame:
    """A row for each answer. `recording` is missing where the answer is a trait, such as `gender`."""
    query = select(_PARTICIPANT, _RECORDING, answers.c.question, answers.c.value).select_from(
        answers.join(participants).outerjoin(recordings, answers.c.recording_id == recordings.c.id)
    )
    return _frame(store, study, query.order_by(answers.c.id))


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


def _frame(store: Store, study: Study, query: Select[Any]) -> pd.DataFrame:
    with store.read() as connection:
        return _read(connection, query.where(participants.c.study_id == study.id, _REAL))


def _read(connection: Connection, query: Select[Any]) -> pd.DataFrame:
    """Run a query into a DataFrame. Numbers are always floats, with NaN where there is none.

    Rows come straight from the driver, and few of them are Python objects at a time.
    """
    columns = list(query.selected_columns)
    with connection.execute(query) as result:
        fetched = chain([[]], iter(partial(result.cursor.fetchmany, ROWS_AT_ONCE), []))
        tables = (np.array(rows, object).reshape(len(rows), len(columns)) for rows in fetched)
        parts = [
            [_typed(cells, c.type) for cells, c in zip(table.T, columns, strict=True)] for table in tables
        ]
    return pd.DataFrame(
        {
            column.name: np.concatenate(cells)
            if isinstance(cells[0], np.ndarray)
            else pd.array(pa.chunked_array(cells).combine_chunks(), "str")
            for column, *cells in zip(columns, *parts, strict=True)
        },
        copy=False,
    )


def _typed(cells: np.ndarray, kind: Any) -> Any:
    if isinstance(kind, Double | Integer | Boolean):
        return cells.astype(float)
    return pa.array(cells, pa.large_string())
