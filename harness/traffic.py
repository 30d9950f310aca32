"""A light HTTP client for load on loopback, so that the server and not the client is measured."""

import asyncio
import json
import random
import secrets

from sqlalchemy import select

from core.recordings.recording import Kind
from core.store.bulk import insert_tuples
from core.store.database import Store
from core.store.schema import participants, recordings
from harness.designs import open_study
from harness.participant import batch

EVENTS = 50
BATCH_MS = 2000
SLOTS = {f"ad:{index}": (180, 150 + 200 * index, 780, 330 + 200 * index) for index in range(10)}


def open_recordings(store: Store, count: int) -> list[str]:
    """The keys of this many new recordings, each of a participant of its own in one new study."""
    study, keys = open_study(store), [secrets.token_hex(16) for _ in range(count)]
    with store.write() as connection:
        insert_tuples(
            connection, participants, ["name"], [(key,) for key in keys], study_id=study.id, status="active"
        )
        people = connection.execute(select(*participants.c["id", "name"]).filter_by(study_id=study.id))
        rows = [(person, key, key) for person, key in people]
        under_way = {"study_id": study.id, "streams": 1, "ended": False, "pending": False}
        insert_tuples(connection, recordings, ["participant_id", "name", "key"], rows, **under_way)
    return keys


def batch_body(number: int, last: bool = False) -> bytes:
    """A recording's nth batch: two seconds with 50 moves. The first also gives the window and the slots."""
    rng, start = random.Random(number), number * BATCH_MS
    events = [
        (Kind.MOVE, start + step * BATCH_MS // EVENTS, 400 + rng.randrange(30), 300 + rng.randrange(30))
        for step in range(EVENTS)
    ]
    more: dict[str, object] = {}
    if number == 0:
        events.insert(0, (Kind.RESIZE, 0, 1366, 768))
        more["v"] = [[0, {name: [box] for name, box in SLOTS.items()}]]
    if last:
        events.append((Kind.END, start + BATCH_MS, 0, 0))
        more["z"] = True
    return json.dumps(batch(events, number, **more), separators=(",", ":")).encode()


def request(key: str, body: bytes) -> bytes:
    head = f"POST /c/{key} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


class Connection(asyncio.Protocol):
    """One request at a time, for replies whose body is one JSON object or, with 204 or 304, empty."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, self.received = transport, b""

    def data_received(self, data: bytes) -> None:
        self.received += data
        if self.received.endswith(b"}") or self.received[9:12] in (b"204", b"304"):
            self.reply.set_result(int(self.received[9:12]))

    def ask(self, request: bytes) -> asyncio.Future[int]:
        """The reply's status."""
        self.received, self.reply = b"", asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self.reply


async def connect(port: int) -> Connection:
    return (await asyncio.get_running_loop().create_connection(Connection, "127.0.0.1", port))[1]
