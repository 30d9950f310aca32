"""What this process keeps in memory of a study, so that after an arrival only the arrival is read.

Every change raises the study's `revision`. A change to a few people writes that revision in their rows of
`participants`, and only their rows are read again. Any other change, such as an erasure or an import, also
sets the study's `rewritten_at`, and then everything that was kept of the study is dropped.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, select

from core.store.bulk import snapshot
from core.store.database import Store
from core.store.frames import read_frame, stacked
from core.store.schema import participants, recordings, studies
from core.studies.study import Study

MOST_STUDIES = 4  # that are kept at a time; the one that was used longest ago makes room
MOST_REVISIONS = 2  # of which results are kept; a page may still be drawing when the next arrival comes
LARGE_STUDY = 1000  # recordings; from here on, working out the results takes long enough to notice
HELD_S = 60  # for how long a large study's results stand while more people arrive
PERSON, ORDER = "_person", "_order"  # columns of kept rows: the participant's id, and what sorts the rows

# Reads the rows of the participants who meet a condition, with the columns PERSON and ORDER, sorted by ORDER.
RowReader = Callable[[Connection, ColumnElement[bool]], pd.DataFrame]
Value = TypeVar("Value")
_Results = dict[Hashable, dict[Hashable, Any]]  # by their kind, and then by their key

_lock = threading.Lock()  # held only while a dictionary of kept things is looked at or changed


@dataclass
class _Table:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: int = 0
    rows: pd.DataFrame | None = None


@dataclass
class _KeptStudy:
    rewritten_at: int
    tables: defaultdict[Hashable, _Table] = field(default_factory=lambda: defaultdict(_Table))
    results: dict[int, _Results] = field(default_factory=dict)  # by revision
    lasting: _Results = field(default_factory=dict)  # those that no change outdates
    held: Study | None = None  # see `held_moment`
    held_since: float = 0


def everyone_in(study: Study) -> ColumnElement[bool]:
    """The SQL condition for the study's participants. Previews are not among them."""
    return (participants.c.study_id == study.id) & ~participants.c.preview


def kept_rows(store: Store, study: Study, name: Hashable, read: RowReader) -> pd.DataFrame:
    """The rows that `read` would give for all of the study's participants now. `name` names the table."""
    kept = _kept_study(store, study)
    with _lock:
        table = kept.tables[name]
    with table.lock, snapshot(store) as connection:
        now = connection.execute(_REVISIONS.where(studies.c.id == study.id)).first()
        if table.rows is None or now is None or now.rewritten_at > table.revision:
            table.rows = read(connection, everyone_in(study))
        elif now.revision != table.revision:
            has_changed = everyone_in(study) & (participants.c.revision > table.revision)
            people = read_frame(connection, select(participants.c.id).where(has_changed)).id
            if len(people):
                table.rows = _replaced(table.rows, people, read(connection, has_changed))
        table.revision = now.revision if now else 0
        return table.rows.copy(deep=False)


def remembered(
    store: Store, study: Study, kind: Hashable, key: Hashable, compute: Callable[[], Value], most: int
) -> Value:
    """What `compute` gives, kept under `key` for this revision of the study. Of each `kind`, `most` are."""
    kept = _kept_study(store, study)
    with _lock:
        results = _put_last(
            kept.results, study.revision, kept.results.get(study.revision, {}), MOST_REVISIONS
        )
    return _looked_up(results, kind, key, compute, most)


def remembered_until_erased(
    store: Store, study: Study, kind: Hashable, key: Hashable, compute: Callable[[], Value], most: int
) -> Value:
    """Like `remembered`, for a result that depends on its key alone, and must not outlast an erasure."""
    return _looked_up(_kept_study(store, study).lasting, kind, key, compute, most)


def held_moment(store: Store, study: Study) -> Study:
    """The study as pages should show it: as it is or, if it is large, as it was up to HELD_S ago.

    Otherwise every click would wait for all results to be worked out again, as long as people keep arriving.
    Only arrivals are held back. An erasure, or anything that a researcher does, shows at once.
    """
    kept = _kept_study(store, study)
    held = kept.held
    if held and study.revision <= held.revision:
        return study
    if held and held.differs_only_by_arrivals(study) and time.monotonic() - kept.held_since < HELD_S:
        return held
    with store.read() as connection:
        is_large = connection.scalar(
            select(recordings.c.id).filter_by(study_id=study.id).offset(LARGE_STUDY - 1).limit(1)
        )
    kept.held, kept.held_since = study if is_large else None, time.monotonic()
    return study


def catch_up(store: Store, study: Study) -> None:
    """Have `held_moment` give the study as it is, the next time."""
    _kept_study(store, study).held = None


def forget_rewritten(store: Store) -> None:
    """Drop what is kept of each study that any process has deleted, or has erased someone from."""
    if store.kept:
        with store.read() as connection:
            now = {row.id: row.rewritten_at for row in connection.execute(_REVISIONS)}
        with _lock:
            for study_id, kept in store.kept.copy().items():
                if now.get(study_id) != kept.rewritten_at:
                    del store.kept[study_id]


def _kept_study(store: Store, study: Study) -> _KeptStudy:
    with store.read() as connection:
        now = connection.execute(_REVISIONS.where(studies.c.id == study.id)).first()
    if now is None:
        return _KeptStudy(0)
    with _lock:
        kept = store.kept.get(study.id)
        if kept is None or kept.rewritten_at != now.rewritten_at:
            kept = _KeptStudy(now.rewritten_at)
        return _put_last(store.kept, study.id, kept, MOST_STUDIES)


def _looked_up(
    results: _Results, kind: Hashable, key: Hashable, compute: Callable[[], Value], most: int
) -> Value:
    with _lock:
        of_kind = results.setdefault(kind, {})
        if key in of_kind:
            return _put_last(of_kind, key, of_kind[key], most)
    value = compute()
    with _lock:
        return _put_last(of_kind, key, value, most)


def _put_last(entries: dict[Any, Any], key: Hashable, value: Value, most: int) -> Value:
    """Make this the newest entry, and drop the oldest if there are then more than `most`."""
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > most:
        del entries[next(iter(entries))]
    return value


def _replaced(rows: pd.DataFrame, people: pd.Series, theirs: pd.DataFrame) -> pd.DataFrame:
    """`rows` with all those of these people replaced by `theirs`.

    Changes are nearly always to the newest rows, so only those from the first change on are sorted again.
    """
    is_outdated = rows[PERSON].isin(people).to_numpy()
    is_affected = is_outdated | (rows[ORDER].to_numpy() >= theirs[ORDER].min())
    if theirs.empty and not is_affected.any():
        return rows
    first = int(np.append(is_affected, True).argmax())
    newest = pd.concat([rows[first:][~is_outdated[first:]], theirs]).sort_values(ORDER, kind="stable")
    return stacked([rows[:first], newest])


_REVISIONS = select(*studies.c["id", "revision", "rewritten_at"])
