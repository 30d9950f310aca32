"""Tables that are kept in memory, of which only the rows of participants who have changed are read again."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sqlalchemy import ColumnElement, Connection, select

from core.store.bulk import snapshot
from core.store.database import Store
from core.store.frames import read_frame, stacked
from core.store.kept import kept_table, revisions_of
from core.store.schema import participants
from core.studies.study import Study

PERSON, ORDER = "_person", "_order"  # columns of kept rows: the participant's id, and what sorts the rows

# Reads the rows of the participants who meet a condition, with the columns PERSON and ORDER, sorted by ORDER.
RowReader = Callable[[Connection, ColumnElement[bool]], pd.DataFrame]


@dataclass
class _Table:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: int = 0
    rows: pd.DataFrame | None = None


def everyone_in(study: Study) -> ColumnElement[bool]:
    """The SQL condition for the study's participants. Previews are not among them."""
    return (participants.c.study_id == study.id) & ~participants.c.preview


def kept_rows(store: Store, study: Study, name: Hashable, read: RowReader) -> pd.DataFrame:
    """The rows that `read` would give for all of the study's participants now. `name` names the table."""
    table = kept_table(store, study, name, _Table())
    with table.lock, snapshot(store) as connection:
        now = revisions_of(connection, study)
        if table.rows is None or now is None or now.rewritten_at > table.revision:
            table.rows = read(connection, everyone_in(study))
        elif now.revision != table.revision:
            has_changed = everyone_in(study) & (participants.c.revision > table.revision)
            people = read_frame(connection, select(participants.c.id).where(has_changed)).id
            if len(people):
                table.rows = _replaced(table.rows, people, read(connection, has_changed))
        table.revision = now.revision if now else 0
        return table.rows.copy(deep=False)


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
