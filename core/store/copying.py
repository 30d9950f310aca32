"""Backups, and moving studies from one store to another."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, insert, select, true

from core.base.chunks import CHUNK
from core.base.errors import HeedlabError
from core.base.outputs import no_room, writing_folder
from core.store.bulk import snapshot
from core.store.database import FILE_NAME, DatabaseError, Store
from core.store.schema import keys, metadata, models, settings, studies
from core.store.studies import set_state
from core.studies.study import Study

BACKUP = "a backup"
OWNER_ONLY = 0o600  # the permissions of a file that holds participants' data


def back_up(store: Store, folder: Path) -> Path:
    """Write the store as it is at one instant into a new data folder, while it goes on being used."""
    file = folder / FILE_NAME
    if file.exists():
        raise HeedlabError(f"{folder} already holds a store. Name a new folder.")
    with writing_folder(folder, BACKUP, [FILE_NAME]) as scratch:
        try:
            _write_copy(store, scratch)
        except DatabaseError as error:
            if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise no_room(folder, BACKUP) from error
            raise
        (scratch / FILE_NAME).chmod(OWNER_ONLY)
    return file


def _write_copy(store: Store, folder: Path) -> None:
    """Write the whole store into the folder as one SQLite file."""
    if store.is_sqlite:
        with store.read() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(folder / FILE_NAME),))
        store.finish_purge()  # this long read may have kept erased data from being overwritten
        return
    with closing(Store(folder)) as copy:
        with snapshot(store) as old, copy.write() as new:
            _copy_studies(old, new, true())
            for table in (models, settings):
                _copy_rows(old, new, table, true(), {})
            _copy_rows(old, new, keys, keys.c.study_id.is_(None), {})
        # Closing would empty SQLite's log into the file too, but would say nothing if the disk were full.
        with copy.read() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def move_study(source: Store, study: Study, target: Store) -> None:
    """Copy a study whole, with its links and its model, then close it in the source. Nothing is deleted."""
    with snapshot(source) as old, target.write() as new:
        if new.scalar(select(studies.c.id).where(studies.c.name == study.name)):
            raise HeedlabError(f"The database already has a study called '{study.name}'.")
        its_model = select(*models.c["card", "onnx"]).where(models.c.name == study.model)
        there = new.execute(its_model).first()
        if there is None:
            _copy_rows(old, new, models, models.c.name == study.model, {})
        elif there != old.execute(its_model).first():
            raise HeedlabError(f"The database already has another model called '{study.model}'.")
        _copy_studies(old, new, studies.c.id == study.id)
    set_state(source, study, "closed")


def _copy_studies(old: Connection, new: Connection, which: ColumnElement[bool]) -> None:
    """Copy the chosen studies, and every row that hangs from them by a foreign key."""
    chosen = {studies: which}
    ids: dict[Table, dict[int, int]] = {}
    for table in metadata.sorted_tables:
        if links := [column for column in table.columns if column.foreign_keys]:
            owner = next(iter(links[0].foreign_keys)).column
            chosen[table] = links[0].in_(select(owner).where(chosen[owner.table]))
        if table in chosen:
            ids[table] = _copy_rows(old, new, table, chosen[table], ids)


def _copy_rows(
    old: Connection,
    new: Connection,
    table: Table,
    which: ColumnElement[bool],
    ids: dict[Table, dict[int, int]],
) -> dict[int, int]:
    """Copy the chosen rows of one table, and give each row's new id by its old one.

    `ids` holds the same for the tables that these rows refer to.
    """
    renumbered: dict[int, int] = {}
    query = select(table).where(which).order_by(*table.primary_key).execution_options(yield_per=CHUNK)
    for part in old.execute(query).mappings().partitions():
        rows: list[dict[str, Any]] = [dict(row) for row in part]
        for link in table.foreign_keys:
            for row in rows:
                if row[link.parent.name] is not None:
                    row[link.parent.name] = ids[link.column.table][row[link.parent.name]]
        if "id" in table.c:
            before = [row.pop("id") for row in rows]
            after = new.scalars(insert(table).returning(table.c.id, sort_by_parameter_order=True), rows)
            renumbered.update(zip(before, after, strict=True))
        else:
            new.execute(insert(table), rows)
    return renumbered
