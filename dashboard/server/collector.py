"""`POST /c/<key>`: takes a tracker's batch and answers once it is on disk.

It is bare ASGI, in front of every router and middleware, because it is the server's hot path. Batches that
arrive during one commit share the next.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

import msgspec
from starlette.types import Receive, Scope, Send

from core.base.errors import HeedlabError
from core.recordings.batches import MAX_BATCH_BYTES, MAX_RECORDING_BYTES, decode_batch
from core.store.batches import Arrival, Receipt, add_batches
from core.store.database import Store

PREFIX = "/c/"
MAX_KEY_LENGTH = 64
# Beyond either limit a batch is turned away, to be sent again. The first is one batch from each of a crowd.
MAX_WAITING = 20_000
MAX_WAITING_BYTES = 128 * 1024 * 1024
CROWD = 1000  # recordings that send within CROWD_S
CROWD_S = 10.0
GATHER_S = 0.02  # between commits, under a crowd
RECORDING_FULL = f"A recording is limited to {MAX_RECORDING_BYTES:,} bytes."

Reply = tuple[dict[str, object], dict[str, object]]


def _reply(status: int, **body: object) -> Reply:
    """The tracker drops a batch on a 204, a 205 or a body that says `refused`, and sends any other again."""
    content = msgspec.json.encode(body) if body else b""  # with no body, a reply is one packet
    headers = [(b"access-control-allow-origin", b"*")]  # the key in the address is what lets a page write
    if body:
        headers.append((b"content-type", b"application/json"))
    if status != HTTPStatus.NO_CONTENT:
        headers.append((b"content-length", b"%d" % len(content)))
    start = {"type": "http.response.start", "status": status, "headers": headers}
    return start, {"type": "http.response.body", "body": content}


REPLIES = {
    Receipt.STORED: _reply(204),
    Receipt.ENDED: _reply(205),
    Receipt.UNKNOWN: _reply(404, refused=True, gone=True, error="No recording has this key."),
    Receipt.FULL: _reply(413, refused=True, error=RECORDING_FULL),
}
TOO_LARGE = _reply(413, refused=True, error=f"A batch is limited to {MAX_BATCH_BYTES:,} bytes.")
WRONG_METHOD = _reply(405, error="Batches are sent with POST.")
OVERLOADED = _reply(503, error="The server is busy. Send the batch again.")
STORE_FAILED = _reply(503, error="The store cannot be written to. Send the batch again.")


class Pace:
    """How long to gather batches before the next commit.

    A commit costs as much as twenty batches, and locks other writers out. A crowd would keep commits going
    without a break, so its batches are gathered for a moment. A few senders would gain nothing by waiting.
    """

    def __init__(self) -> None:
        self._senders: set[str] = set()
        self._counting_until = self._crowded_until = 0.0

    def pause_s(self, committed_keys: Iterable[str], now: float) -> float:
        """Count the senders of the last commit, and say how long to pause. `now` is in seconds."""
        self._senders.update(committed_keys)
        is_crowd = len(self._senders) >= CROWD
        if is_crowd:
            self._crowded_until = now + CROWD_S
        if is_crowd or now > self._counting_until:
            self._senders, self._counting_until = set(), now + CROWD_S
        return GATHER_S if now < self._crowded_until else 0


class Collector:
    """The application. It checks batches on the event loop, and commits them on a thread of its own."""

    def __init__(self, store: Store, on_crowd: Callable[[], None] = lambda: None) -> None:
        """`on_crowd` is called after each commit for as long as there is a crowd."""
        self._store = store
        self._on_crowd = on_crowd
        self._pace = Pace()
        self._waiting: list[tuple[Arrival, asyncio.Future[Reply]]] = []
        self._waiting_bytes = 0
        self._committing: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "collector")
        self._failing = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, body = await self._take(scope, receive)
        await send(start)
        await send(body)

    async def _take(self, scope: Scope, receive: Receive) -> Reply:
        if scope["method"] != "POST":
            return WRONG_METHOD
        body, more = b"", True
        while more:
            part = await receive()
            body += part.get("body", b"")
            more = part.get("more_body", False)
            if len(body) > MAX_BATCH_BYTES:
                return TOO_LARGE
        try:
            batch = decode_batch(body)
        except HeedlabError as error:
            return _reply(400, refused=True, error=str(error))
        key = scope["path"][len(PREFIX) :]
        if len(key) > MAX_KEY_LENGTH or not key.isprintable():
            return REPLIES[Receipt.UNKNOWN]
        if len(self._waiting) >= MAX_WAITING or self._waiting_bytes >= MAX_WAITING_BYTES:
            return OVERLOADED
        self._waiting_bytes += len(body)
        committed = asyncio.get_running_loop().create_future()
        self._waiting.append(
            (Arrival(key, batch.stream, batch.number, batch.ends_recording, body), committed)
        )
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_all())
        return await committed

    async def _commit_all(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            group, self._waiting, self._waiting_bytes = self._waiting, [], 0
            arrivals = [arrival for arrival, _ in group]
            replies = await loop.run_in_executor(self._thread, self._commit, arrivals)
            for (_, committed), reply in zip(group, replies, strict=True):
                if not committed.done():
                    committed.set_result(reply)
            pause_s = self._pace.pause_s((arrival.key for arrival in arrivals), time.monotonic())
            if pause_s:
                self._on_crowd()
            # Even a pause of no length lets the replies go out, and requests that were already read join in.
            await asyncio.sleep(pause_s)
        self._committing = None

    def _commit(self, arrivals: list[Arrival]) -> list[Reply]:
        try:
            replies = [REPLIES[receipt] for receipt in add_batches(self._store, arrivals)]
        except Exception as error:
            if not self._failing:
                logging.getLogger(__name__).error("Batches cannot be stored; trackers will retry. %s", error)
            self._failing = True
            return [STORE_FAILED] * len(arrivals)
        self._failing = False
        return replies
