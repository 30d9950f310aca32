"""Every row of one study, out of a store and into another. Secrets and previews stay behind."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Annotated, Any

import msgspec
from sqlalchemy import JSON, Column, ColumnDefault, Connection, Select, Table, insert, select
from sqlalchemy.exc import DataError, IntegrityError

from core.base.chunks import CHUNK, chunks_by_weight
from core.base.errors import HeedlabError
from core.store import schema
from core.store.bulk import insert_all, snapshot
from core.store.database import Store
from core.store.schema import designs, participants, recordings
from core.store.staging import Staging
from core.studies.study import Study

# The tables in an archive. Each comes after those that it refers to.
TABLES = {
    table.name: table
    for table in (
        designs,
        schema.files,
        participants,
        schema.turns,
        recordings,
        schema.answers,
        schema.labels,
        schema.batches,
        schema.packed,
        schema.gaze,
        schema.slots,
    )
}
LEFT_BEHIND = {"id", "study_id", "token", "key", "preview", "revision"}  # columns that no archive has
# In place of an id, a row has the participant's or the recording's name, or the design's number in order.
REFERENCES = {"participant_id": "participant", "recording_id": "recording", "design_id": "design"}
BATCH_BYTES = 4 * 2**20  # about how much is restored in one transaction
ROW_BYTES = 1000  # what a row is taken to weigh besides its body
FILES_AT_ONCE = 4  # held in memory while an archive is written, since one can have many megabytes
Row = dict[str, Any]
StorableCount = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]  # PostgreSQL's integers have 32 bits


@cache
def row_type(table: str) -> type[msgspec.Struct]:
    """What a row must look like. A column with a default may be missing, as it is from an older archive."""
    fields: list[Any] = []
    for column in _archived_columns(TABLES[table]):
        name, kind = REFERENCES.get(column.name, str(column.name)), _archived_type(column)
        if column.nullable:
            fields.append((name, kind | None, None))
        elif isinstance(column.default, ColumnDefault):
            fields.append((name, kind, column.default.arg))
        else:
            fields.append((name, kind))
    return msgspec.defstruct(table, fields, kw_only=True)


def rows_at_once(table: str) -> int:
    """How many of a table's rows to hold in memory at a time."""
    return FILES_AT_ONCE if table == "files" else CHUNK


def study_rows(connection: Connection, study: Study, table: str) -> Iterator[Row]:
    """The study's rows of one table, in a fixed order, a few in memory at a time."""
    order = select(designs.c.id).where(designs.c.study_id == study.id).order_by(designs.c.id)
    design_numbers = {row: number for number, row in enumerate(connection.scalars(order))}
    query = _query(study, TABLES[table])
    names = [str(column.name) for column in query.selected_columns]
    for cells in connection.execute(query.execution_options(yield_per=rows_at_once(table))):
        row = dict(zip(names, cells, strict=True))
        if "design" in row:
            row["design"] = design_numbers.get(row["design"])
        yield row


def fingerprints(store: Store, study: Study, table: str) -> set[int]:
    """The fingerprints of the study's rows of one table."""
    with snapshot(store) as connection:
        return {fingerprint(row) for row in study_rows(connection, study, table)}


def fingerprint(row: Row) -> int:
    """A number by which to recognise a row: its length and its checksum."""
    data = msgspec.msgpack.encode(row)
    return len(data) << 32 | zlib.crc32(data)


def restore_rows(hidden: Staging, rows_of: Callable[[str], Iterable[tuple[str, Row]]]) -> None:
    """Fill a hidden study. `rows_of` gives a table's rows, each with where it stands in the archive."""
    ids: dict[str, dict[Any, int]] = {reference: {} for reference in REFERENCES.values()}
    for name, table in TABLES.items():
        for batch in chunks_by_weight(rows_of(name), _weight, BATCH_BYTES):
            rows = [_resolved(where, row, ids) for where, row in batch]
            if "study_id" in table.c:
                rows = [row | {"study_id": hidden.study.id} for row in rows]
            try:
                with hidden.write("repeatable") as connection:
                    _insert(connection, table, rows, ids.get(name.removesuffix("s")))
            except (IntegrityError, DataError) as error:
                raise HeedlabError(
                    f"{batch[0][0]} or below: a row is repeated or damaged ({error.orig})."
                ) from error


def _archived_columns(table: Table) -> list[Column[Any]]:
    return [column for column in table.c if column.name not in LEFT_BEHIND]


def _archived_type(column: Column[Any]) -> Any:
    if column.name in ("participant_id", "recording_id"):
        return str  # a name takes the place of the id
    if isinstance(column.type, JSON):
        return dict[str, str]
    return StorableCount if column.type.python_type is int else column.type.python_type


def _query(study: Study, table: Table) -> Select[Any]:
    """The query for the study's rows of a table, with names in place of ids, and without previews."""
    named = {"participant_id": participants.c.name, "recording_id": recordings.c.name}
    query = select(
        *(named.get(c.name, c).label(REFERENCES.get(c.name, c.name)) for c in _archived_columns(table))
    )
    query = query.select_from(table).order_by(*table.primary_key)
    if table in (designs, schema.files):
        return query.where(table.c.study_id == study.id)
    if "recording_id" in table.c:
        query = query.join(
            recordings, table.c.recording_id == recordings.c.id, isouter=table is schema.answers
        )
    if table is not participants:
        owner = table if "participant_id" in table.c else recordings
        query = query.join(participants, owner.c.participant_id == participants.c.id)
    return query.where(participants.c.study_id == study.id, ~participants.c.preview)


def _weight(located: tuple[str, Row]) -> int:
    return ROW_BYTES + len(located[1].get("body", ""))


def _resolved(where: str, row: Row, ids: dict[str, dict[Any, int]]) -> Row:
    """The row with this store's ids in place of the names by which the archive refers to other rows."""
    for column, reference in REFERENCES.items():
        if reference in row:
            name = row.pop(reference)
            if name is not None and name not in ids[reference]:
                raise HeedlabError(f"{where}: the archive has no {reference} '{name}'.")
            row[column] = ids[reference].get(name)
    return row


def _insert(connection: Connection, table: Table, rows: list[Row], ids: dict[Any, int] | None) -> None:
    """Insert the rows. If `ids` is given, note each new row's id there under its name."""
    if ids is None:
        insert_all(connection, table, rows)
        return
    added = connection.scalars(insert(table).returning(table.c.id, sort_by_parameter_order=True), rows)
    for row, row_id in zip(rows, added, strict=True):
        ids[row.get("name", len(ids))] = row_id
