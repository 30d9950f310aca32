"""Synced batches a second, beside two empty routes of the same server."""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import httpx
import uvloop
from sqlalchemy import func, select

from core.store.schema import batches
from harness.server import Server
from harness.traffic import EVENTS, batch_body, connect, open_recordings, request

CONNECTIONS = 64
SECONDS = 2
ROUNDS = 5
# Answered by bare ASGI with a constant, ahead of all routing and middleware.
BARE = b"GET /c/ HTTP/1.1\r\nHost: localhost\r\n\r\n"
# A Starlette route that does no work: it answers 304, with no body.
ROUTE = "GET /tracker.js HTTP/1.1\r\nHost: localhost\r\nIf-None-Match: {}\r\n\r\n"
BODY = batch_body(1).replace(b'"n":1', b'"n":%d')


def numbered(key: str, number: int) -> bytes:
    return request(key, BODY % number)


async def count_replies(port: int, senders: list[Callable[[int], bytes]], status: int) -> int:
    deadline = time.perf_counter() + SECONDS

    async def send(sender: Callable[[int], bytes]) -> int:
        connection, number = await connect(port), 0
        while time.perf_counter() < deadline:
            assert await connection.ask(sender(number)) == status
            number += 1
        connection.transport.close()
        return number

    return sum(await asyncio.gather(*map(send, senders)))


def main() -> None:
    routed, bare, stored = [], [], []
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        time.sleep(3)  # for the work that a first start does in the background
        route = ROUTE.format(httpx.get(f"{server.url}/tracker.js").headers["etag"]).encode()
        for _ in range(ROUNDS):
            senders = [partial(numbered, key) for key in open_recordings(server.store, CONNECTIONS)]
            routed.append(uvloop.run(count_replies(server.port, [lambda _: route] * CONNECTIONS, 304)))
            bare.append(uvloop.run(count_replies(server.port, [lambda _: BARE] * CONNECTIONS, 405)))
            stored.append(uvloop.run(count_replies(server.port, senders, 204)))
        with server.store.read() as connection:
            assert connection.scalar(select(func.count()).select_from(batches)) == sum(stored)
    print(f"| {CONNECTIONS} connections, median of {ROUNDS} rounds | a second | batches' ratio to it |")
    print("|---|--:|--:|")
    rows = {
        f"synced batches of {EVENTS} events": stored,
        "an empty route": routed,
        "a bare ASGI constant": bare,
    }
    for name, counts in rows.items():
        median = statistics.median(counts)
        print(f"| {name} | {median / SECONDS:,.0f} | {statistics.median(stored) / median:.2f} |")


if __name__ == "__main__":
    main()
