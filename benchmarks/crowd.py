"""Many participants at once, while their recordings are scored and someone uses the dashboard.

Each has a connection, sends a batch every two seconds, and goes on to another page after a minute. They are
all part of the way through a page when the clock starts, so recordings end as fast as in a study under way.
Their admission is not timed. Give another number of participants as an argument.
"""

import asyncio
import gc
import multiprocessing
import sys
import tempfile
import time
from collections import deque
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import cycle, product
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event

import numpy as np
import uvloop
from playwright.sync_api import sync_playwright
from sqlalchemy import func, select

from core.base.chunks import chunks
from core.store.batches import Arrival, add_batches
from core.store.database import Store
from core.store.schema import batches, recordings
from dashboard.server.listening import allow_many_connections
from harness.browser import launch_chromium
from harness.dashboard import drawn
from harness.server import Server, wait_for
from harness.traffic import BATCH_MS, Connection, batch_body, connect, open_recordings, request

PARTICIPANTS = 10_000
ROUNDS = 20  # of a batch from everyone
BATCHES_A_PAGE = 30
PAGES = ("Results", "Recordings", "Auctions", "Participants")
PAGE_EVERY_S = 2
RETRY_S = 0.4
SHORTEST_SLEEP_S = 0.001  # uvloop rounds a shorter one to nothing
BODIES = [batch_body(number, last=number == BATCHES_A_PAGE - 1) for number in range(BATCHES_A_PAGE)]


def browse(link: str, ready: Event, stop: Event, views: Synchronized) -> None:
    """A researcher who turns to another page every two seconds."""
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.goto(link)
        drawn(page)
        ready.set()
        for title in cycle(PAGES):
            if stop.wait(PAGE_EVERY_S):
                return
            page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
            page.get_by_role("heading", name=title, exact=True).first.wait_for()
            drawn(page)
            views.value += 1


def store_the_past(store: Store, keys: list[str]) -> int:
    """Store what each participant sent before the clock started, and count it."""
    arrivals = [
        Arrival(key, 1, number, False, BODIES[number])
        for index, key in enumerate(keys)
        for number in range(index % BATCHES_A_PAGE)
    ]
    for group in chunks(arrivals, 1000):
        add_batches(store, group)
    return len(arrivals)


@dataclass
class Tally:
    waits_s: list[float] = field(default_factory=list)  # one for each acknowledged batch
    retries: int = 0


class Outbox:
    """One participant's batches. They go one at a time, and each again until it is acknowledged."""

    def __init__(self, connection: Connection, tally: Tally) -> None:
        self._connection, self._tally = connection, tally
        self._unsent: deque[tuple[bytes, float]] = deque()

    def add(self, batch: bytes, due: float) -> None:
        self._unsent.append((batch, due))
        if len(self._unsent) == 1:
            self._send()

    def _send(self) -> None:
        self._connection.ask(self._unsent[0][0]).add_done_callback(self._answered)

    def _answered(self, status: asyncio.Future[int]) -> None:
        if status.result() != HTTPStatus.NO_CONTENT:
            self._tally.retries += 1
            status.get_loop().call_later(RETRY_S, self._send)
            return
        _, due = self._unsent.popleft()
        self._tally.waits_s.append(time.perf_counter() - due)
        if self._unsent:
            self._send()


async def send_all(port: int, keys: list[tuple[str, str]]) -> Tally:
    """Waits count from when each batch was due, so a stall is charged for every batch that it holds up."""
    tally = Tally()
    outboxes = [Outbox(await connect(port), tally) for _ in keys]
    gc.disable()  # the client's own pauses would be charged to the server
    start = time.perf_counter() + 0.5
    for turn, index in product(range(ROUNDS), range(len(keys))):
        due = start + (turn + index / len(keys)) * BATCH_MS / 1000
        if (early_s := due - time.perf_counter()) > 0:
            await asyncio.sleep(max(early_s, SHORTEST_SLEEP_S))
        page, number = divmod(index % BATCHES_A_PAGE + turn, BATCHES_A_PAGE)
        outboxes[index].add(request(keys[index][page], BODIES[number]), due)
    while len(tally.waits_s) < ROUNDS * len(keys):
        await asyncio.sleep(0.01)
    gc.enable()
    return tally


def count(store: Store, table: object, *where: object) -> int:
    with store.read() as connection:
        return connection.scalar(select(func.count()).select_from(table).where(*where))


def main(people: int = PARTICIPANTS) -> None:
    allow_many_connections()
    ready, stop, views = multiprocessing.Event(), multiprocessing.Event(), multiprocessing.Value("i")
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        link = f"{server.url}/?token={server.token}&study=simulated-serp"
        researcher = multiprocessing.Process(target=browse, args=(link, ready, stop, views))
        researcher.start()
        store, keys = server.store, open_recordings(server.store, 2 * people)
        ready.wait(120)
        earlier = store_the_past(store, keys[:people])
        try:
            pages = list(zip(keys[:people], keys[people:], strict=True))
            tally = uvloop.run(send_all(server.port, pages))
        finally:
            stop.set()
        ended, ours = time.perf_counter(), recordings.c.key.is_not(None) & recordings.c.ended
        wait_for(lambda: not count(store, recordings, ours, recordings.c.pending), 600)
        behind_s = time.perf_counter() - ended
        researcher.join()
        stored = count(store, batches) - earlier
        scored = count(store, recordings, ours, recordings.c.model.is_not(None))
    median, p99, worst = np.percentile(tally.waits_s, [50, 99, 100]) * 1000
    print(f"| {people:,} participants for {ROUNDS * BATCH_MS // 1000} s | |\n|---|---|")
    print(f"| time to acknowledgement: median, p99, worst | {median:.0f}, {p99:.0f}, {worst:.0f} ms |")
    print(f"| batches sent, stored, retried | {len(tally.waits_s):,}, {stored:,}, {tally.retries:,} |")
    print(f"| recordings that ended and were scored | {scored:,}, the last {behind_s:.1f} s after the end |")
    print(f"| dashboard pages drawn meanwhile | {views.value} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
