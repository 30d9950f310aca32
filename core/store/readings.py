"""What each recording's reader did with the words of its text."""

from collections.abc import Mapping

import pandas as pd
from sqlalchemy import ColumnElement, Connection, delete, select

from core.recordings.reading import Reading, pack_reading, unpack_reading
from core.store.bulk import insert_tuples
from core.store.database import Store
from core.store.kept_rows import ORDER, PERSON, kept_rows
from core.store.revisions import mark_changed, touch_lightly
from core.store.schema import participants, readings, recordings, studies
from core.studies.study import Study


def stored_readings(store: Store, study: Study) -> pd.Series:
    """The Reading of each recording that has one by today's rules, by the recording's name."""
    rows = kept_rows(store, study, "readings", _read)
    return rows.reading.set_axis(pd.Index(rows.recording))


def replace_readings(connection: Connection, bodies: Mapping[int, bytes | None]) -> None:
    """Give each recording, by its id, this packed reading or none."""
    connection.execute(delete(readings).where(readings.c.recording_id.in_(bodies)))
    rows = [(row, body) for row, body in bodies.items() if body]
    insert_tuples(connection, readings, ("recording_id", "body"), rows)


def add_readings(store: Store, study: Study, by_name: Mapping[str, Reading], as_of: int) -> None:
    """Keep readings that were measured from the recordings as they were at the revision `as_of`.

    Those whose recordings may have changed or gone since are left out.
    """
    unchanged = (participants.c.revision <= as_of) & (studies.c.rewritten_at <= as_of)
    joined = recordings.join(participants).join(studies, studies.c.id == recordings.c.study_id)
    query = select(*recordings.c["id", "name"]).select_from(joined)
    query = query.where(recordings.c.study_id == study.id, recordings.c.name.in_(by_name), unchanged)
    with store.write() as connection:
        touch_lightly(connection, study.id)
        bodies = {row: pack_reading(by_name[name]) for row, name in connection.execute(query)}
        replace_readings(connection, bodies)
        mark_changed(connection, study.id, recordings.c.id.in_(bodies))


def _read(connection: Connection, whose: ColumnElement[bool]) -> pd.DataFrame:
    """The bodies are large, so each is unpacked as it comes. `read_frame` would copy them three times."""
    query = select(participants.c.id, *recordings.c["id", "name"], readings.c.body)
    query = query.select_from(recordings.join(participants).join(readings)).where(whose)
    unpacked = ((*about, unpack_reading(body)) for *about, body in connection.execute(query))
    kinds = {PERSON: "float", ORDER: "float", "recording": "str", "reading": "object"}
    rows = pd.DataFrame([row for row in unpacked if row[-1]], columns=list(kinds)).astype(kinds)
    return rows.sort_values(ORDER, ignore_index=True)
