"""Senders that retry as the tracker does, and remember what was acknowledged."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
from sqlalchemy import select

from core.store.schema import batches, recordings
from harness.participant import batch, visit_events
from harness.server import wait_for


@contextmanager
def sending(urls, keys):
    """Send each key's batches to the servers in turn. Yields the acknowledged (key, number) pairs."""
    acknowledged, stop = [], threading.Event()

    def send(key):
        number = tries = 0
        with httpx.Client(verify=False, timeout=60) as client:
            while not stop.is_set():
                tries += 1
                with suppress(httpx.TransportError):
                    body = batch(visit_events(46), number)
                    if client.post(f"{urls[tries % len(urls)]}/c/{key}", json=body).is_success:
                        acknowledged.append((key, number))
                        number += 1
                        continue
                time.sleep(0.1)

    with ThreadPoolExecutor(len(keys)) as pool:
        senders = [pool.submit(send, key) for key in keys]
        try:
            yield acknowledged
        finally:
            stop.set()
        for sender in senders:
            sender.result()


def wait_for_more(acknowledged, count=40):
    enough = len(acknowledged) + count
    wait_for(lambda: len(acknowledged) >= enough)


def assert_kept_once(store, acknowledged):
    with store.read() as connection:
        rows = connection.execute(select(recordings.c.key, batches.c.number).join(batches)).all()
    assert acknowledged and set(acknowledged) <= set(map(tuple, rows)) and len(rows) == len(set(rows))
