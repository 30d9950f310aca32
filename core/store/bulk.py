"""Reading and writing many rows at a time."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnDefault, ColumnElement, Connection, Table, insert, select

from core.store.database import Store


@contextmanager
def snapshot(store: Store) -> Iterator[Connection]:
    """A connection that sees the store as it was at its first query, while participants go on."""
    with store.read() as connection:
        if store.is_sqlite:
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection
    store.finish_purge()  # this long read may have kept erased data from being overwritten


def insert_all(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def insert_tuples(
    connection: Connection, table: Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]], **same: Any
) -> None:
    """Insert rows that have a value for each of `names`. `same` sets further columns in all of them.

    The values go straight to the driver, which takes a third of the time that `insert_all` does.
    """
    if not rows:
        return
    dialect = connection.dialect
    defaults = {
        column.name: column.default.arg for column in table.c if isinstance(column.default, ColumnDefault)
    }
    shared = {name: value for name, value in (defaults | same).items() if name not in names}
    tail = tuple(json.dumps(value) if isinstance(value, dict) else value for value in shared.values())
    columns = ", ".join(map(dialect.identifier_preparer.quote, [*names, *shared]))
    marks = ", ".join(["?" if dialect.name == "sqlite" else "%s"] * (len(names) + len(shared)))
    connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({columns}) VALUES ({marks})", [row + tail for row in rows]
    )


def pairs(
    connection: Connection, columns: Any, ids: Iterable[int], *where: ColumnElement[bool]
) -> defaultdict[int, dict[str, Any]]:
    """Read three columns, an owner's id, a key and a value, into a dictionary for each owner in `ids`."""
    found: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    if not (ids := list(ids)):
        return found
    for owner, key, value in connection.execute(select(*columns).where(columns[0].in_(ids), *where)):
        found[owner][key] = value
    return found
