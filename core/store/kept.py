"""What this process keeps in memory of a study, so that after an arrival only the arrival is read.

Every change raises the study's `revision`. A change to a few people writes that revision in their rows of
`participants`, and only their rows are read again. Any other change, such as an erasure or an import, also
sets the study's `rewritten_at`, and then everything that was kept of the study is dropped.
"""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, select

from core.store.database import Store
from core.store.schema import recordings, studies
from core.studies.study import Study

MOST_STUDIES = 4  # how many keep their tables and results; the one that was used longest ago makes room
MOST_REVISIONS = 2  # how many of a study's keep their results; a page may still be drawing the one before
LARGE_STUDY = 1000  # recordings; from here on, working out the results takes long enough to notice
HELD_S = 60  # for how long a large study's results stand while more people arrive

Value = TypeVar("Value")
_Results = dict[Hashable, dict[Hashable, Any]]  # by their kind, and then by their key

_lock = threading.Lock()  # held only while a dictionary of kept things is looked at or changed


@dataclass
class _KeptStudy:
    rewritten_at: int
    tables: dict[Hashable, Any] = field(default_factory=dict)  # see core.store.kept_rows
    results: dict[int, _Results] = field(default_factory=dict)  # by revision
    lasting: _Results = field(default_factory=dict)  # those that no change outdates
    held: Study | None = None  # see `held_moment`
    held_since: float = 0


def revisions_of(connection: Connection, study: Study) -> Row[Any] | None:
    """The study's `revision` and `rewritten_at` as they are now, or None if it has been deleted."""
    return connection.execute(_REVISIONS.where(studies.c.id == study.id)).first()


def kept_table(store: Store, study: Study, name: Hashable, new: Value) -> Value:
    """The study's table of this name, which is `new` if none is kept. The caller keeps it up to date."""
    return _kept_study(store, study).tables.setdefault(name, new)


def remembered(
    store: Store, study: Study, kind: Hashable, key: Hashable, compute: Callable[[], Value], most: int
) -> Value:
    """What `compute` gives, kept under `key` for this revision of the study.

    At most `most` results of each `kind` are kept. The one that was used longest ago makes room.
    """
    kept = _kept_study(store, study)
    with _lock:
        results = _put_last(
            kept.results, study.revision, kept.results.get(study.revision, {}), MOST_REVISIONS
        )
    return _looked_up(results, kind, key, compute, most)


def remembered_until_erased(
    store: Store, study: Study, kind: Hashable, key: Hashable, compute: Callable[[], Value], most: int
) -> Value:
    """What `compute` gives, kept under `key` until the study is rewritten, as by an erasure.

    It is for a result that depends on its key alone. At most `most` results of each `kind` are kept.
    """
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
    kept.held = study if is_large else None
    kept.held_since = time.monotonic()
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
    """What is kept of the study, which is nothing if it has been rewritten. It becomes the last one used."""
    with store.read() as connection:
        now = revisions_of(connection, study)
    if now is None:
        return _KeptStudy(0)
    with _lock:
        kept = store.kept.get(study.id)
        if kept is None or kept.rewritten_at != now.rewritten_at:
            kept = _KeptStudy(now.rewritten_at)
        store.kept.pop(study.id, None)
        store.kept[study.id] = kept
        for idle in list(store.kept.values())[:-MOST_STUDIES]:
            idle.tables.clear()
            idle.results.clear()
        return kept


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


_REVISIONS = select(*studies.c["id", "revision", "rewritten_at"])
