"""A light HTTP client for load on loopback, so that the server and not the client is measured."""

import asyncio
import json
import random
from collections.abc import Callable

from core.recordings.recording import Kind
from core.store.database import Store
from core.store.visits import Visit, start_visit
from harness.designs import open_study
from harness.participant import batch

EVENTS = 50


def open_recordings(store: Store, count: int) -> list[str]:
    study = open_study(store)
    return [start_visit(store, study, Visit("page")).key for _ in range(count)]


def batch_requests(key: str) -> Callable[[int], bytes]:
    """Makes the request that carries this recording's nth batch of 50 moves."""
    rng = random.Random(key)
    moves = [(Kind.MOVE, 17 * n, 400 + rng.randrange(30), 300 + rng.randrange(30)) for n in range(EVENTS)]
    body = (
        json.dumps(batch(moves), separators=(",", ":"))
        .replace('"n":0', '"n":%d')
        .replace('"t":[0', '"t":[%d')
    )
    head = f"POST /c/{key} HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s".encode()
    template = body.encode()

    def request(number: int) -> bytes:
        content = template % (number, number * 1000)
        return head % (len(content), content)

    return request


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
