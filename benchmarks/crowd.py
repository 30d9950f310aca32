"""2,000 participants, each sending a batch a second, while someone uses the dashboard and a model trains."""

import asyncio
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from itertools import cycle
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event

import numpy as np
import uvloop
from playwright.sync_api import sync_playwright
from sqlalchemy import func, select

from benchmarks.traffic import batch_requests, connect, open_recordings
from core.attention.training.recipes import Recipe
from core.store.schema import batches
from core.workflows.jobs import Request, cancel_job, read_job, start_job
from harness.browser import launch_chromium
from harness.dashboard import drawn
from harness.server import Server

PARTICIPANTS = 2000
SECONDS = 40
PAGES = ("Results", "Recordings", "Auctions", "Participants")


def browse(link: str, ready: Event, stop: Event, views: Synchronized) -> None:
    """A researcher who turns to another page every two seconds."""
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.goto(link)
        drawn(page)
        ready.set()
        for title in cycle(PAGES):
            if stop.wait(2):
                return
            page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
            page.get_by_role("heading", name=title, exact=True).first.wait_for()
            drawn(page)
            views.value += 1


async def send_all(port: int, keys: list[str]) -> tuple[list[float], Counter[int]]:
    """Delays count from when each batch was due, so a stall is charged for every batch that it holds up."""
    connections = [await connect(port) for _ in keys]
    requests = list(map(batch_requests, keys))
    delays, statuses, start = [], Counter(), time.perf_counter() + 0.5

    async def send(index: int) -> None:
        offset = random.Random(index).random()
        for number in range(SECONDS):
            due = start + offset + number
            await asyncio.sleep(due - time.perf_counter())
            while (status := await connections[index].ask(requests[index](number))) != 204:
                statuses[status] += 1
                await asyncio.sleep(0.4)
            delays.append(time.perf_counter() - due)

    await asyncio.gather(*map(send, range(len(keys))))
    return delays, statuses


def main() -> None:
    ready, stop, views = multiprocessing.Event(), multiprocessing.Event(), multiprocessing.Value("i")
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        link = f"{server.url}/?token={server.token}&study=simulated-serp"
        researcher = multiprocessing.Process(target=browse, args=(link, ready, stop, views))
        researcher.start()
        keys = open_recordings(server.store, PARTICIPANTS)
        ready.wait(120)
        recipe = Recipe(changes={"updates": 100_000})
        job = start_job(server.store, Request("simulated-serp", recipe, "crowd"))
        try:
            delays, retries = uvloop.run(send_all(server.port, keys))
            assert read_job(job).status.state == "running"
        finally:
            cancel_job(read_job(job))
            stop.set()
            researcher.join()
        with server.store.read() as connection:
            stored = connection.scalar(select(func.count()).select_from(batches))
    median, p99, worst = np.percentile(delays, [50, 99, 100]) * 1000
    print(f"| {PARTICIPANTS:,} participants for {SECONDS} s | |\n|---|---|")
    print(f"| time to acknowledgement: median, p99, worst | {median:.0f}, {p99:.0f}, {worst:.0f} ms |")
    print(f"| batches sent, stored, retried | {len(delays):,}, {stored:,}, {retries.total():,} |")
    print(f"| dashboard pages drawn meanwhile | {views.value} |")


if __name__ == "__main__":
    main()
