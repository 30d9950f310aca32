"""Committing trackers' batches, many in one transaction.

Up to MAX_GROUP batches take three statements, which return next to no rows. SQLite's driver gives up the
interpreter's lock for each row, and would wait for it again while the server reads more requests.
"""

import time
from collections.abc import Sequence
from enum import Enum
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, CursorResult

from core.base.chunks import chunks
from core.recordings.batches import MAX_RECORDING_BYTES, RESERVE_BYTES, clicks_only
from core.store.database import Store

MAX_GROUP = 100  # batches in one statement. SQLite then keeps the statements of every size prepared


class Arrival(NamedTuple):
    key: str
    stream: int
    number: int
    ends_recording: bool
    body: bytes


class Receipt(Enum):
    STORED = "stored"
    ENDED = "ended"  # stored, and the task is over: a second tab should leave it
    UNKNOWN = "unknown"
    FULL = "full"  # not even its clicks have room


# In each statement, `_run` puts the rows in place of the three dots.
# This finds the batches that have no recording, are repeats, do not fit, or come after the end.
_UNUSUAL = f"""
WITH sent (place, key, stream, number, bytes) AS (VALUES ...)
SELECT place, r.id IS NULL, b.number IS NOT NULL, r.size + bytes, r.ended
FROM sent
LEFT JOIN recordings AS r ON r.key = sent.key
LEFT JOIN batches AS b ON b.recording_id = r.id AND b.stream = sent.stream AND b.number = sent.number
WHERE r.id IS NULL OR b.number IS NOT NULL OR r.size + bytes > {MAX_RECORDING_BYTES} OR r.ended"""
_ADD = """
INSERT INTO batches (recording_id, stream, number, body)
WITH sent (key, stream, number, body) AS (VALUES ...)
SELECT r.id, stream, number, body FROM sent, recordings AS r WHERE r.key = sent.key
ON CONFLICT DO NOTHING"""
_GROW = """
WITH sent (key, bytes, ends, at) AS (VALUES ...)
UPDATE recordings SET size = size + bytes, ended = ended OR ends, touched_at = at, pending = TRUE
FROM sent WHERE recordings.key = sent.key"""
# Once a batch has been cut, so is every later one, however small.
_FILL = f"""
WITH sent (key) AS (VALUES ...)
UPDATE recordings SET size = {MAX_RECORDING_BYTES}
FROM sent WHERE recordings.key = sent.key AND size < {MAX_RECORDING_BYTES}"""


def add_batches(store: Store, arrivals: Sequence[Arrival]) -> list[Receipt]:
    """Write the batches to disk in one transaction, and say what became of each.

    A batch that is already stored is left as it is.
    """
    with store.write("frequent") as connection:
        return [receipt for some in chunks(arrivals, MAX_GROUP) for receipt in _add_group(connection, some)]


def _add_group(connection: Connection, arrivals: Sequence[Arrival]) -> list[Receipt]:
    receipts = [Receipt.STORED] * len(arrivals)
    sizes: dict[str, int] = {}  # the bytes that each recording has been sent so far in this group
    asked = []
    for place, (key, stream, number, _, body) in enumerate(arrivals):
        sizes[key] = size = sizes.get(key, 0) + len(body)
        asked.append((place, key, stream, number, size))
    new = dict(enumerate(arrivals))
    for place, unknown, repeat, size, ended in _run(connection, _UNUSUAL, asked).all():
        arrival = new.pop(place)
        if unknown:
            receipts[place] = Receipt.UNKNOWN
            continue
        receipts[place] = Receipt.ENDED if ended else Receipt.STORED
        if repeat:
            continue
        if size <= MAX_RECORDING_BYTES:
            new[place] = arrival
        elif size <= MAX_RECORDING_BYTES + RESERVE_BYTES:
            new[place] = arrival._replace(body=clicks_only(arrival.body))
            _run(connection, _FILL, [(arrival.key,)])
        else:
            receipts[place] = Receipt.FULL
    if new:
        _add(connection, list(new.values()))
    return receipts


def _add(connection: Connection, arrivals: list[Arrival]) -> None:
    """Store new batches, and note in their recordings that there is more to score."""
    now = time.time()
    growth: dict[str, tuple[str, int, bool, float]] = {}
    for key, _, _, ends, body in arrivals:
        _, size, ended, _ = growth.get(key, (key, 0, False, now))
        growth[key] = key, size + len(body), ended or ends, now
    _run(connection, _ADD, [(key, stream, number, body) for key, stream, number, _, body in arrivals])
    _run(connection, _GROW, list(growth.values()))


def _run(
    connection: Connection, statement: str, rows: Sequence[tuple[Any, ...]]
) -> CursorResult[*tuple[Any, ...]]:
    """Run a statement once, with all of these rows as its VALUES."""
    marks = f"({','.join(['?' if connection.dialect.name == 'sqlite' else '%s'] * len(rows[0]))})"
    values = ",".join([marks] * len(rows))
    return connection.exec_driver_sql(statement.replace("...", values), tuple(chain.from_iterable(rows)))
