"""The processes that draw pages and that score a crowd: when they start, and that they end."""

import asyncio
import sys

import httpx
import psutil
from sqlalchemy import func, select

from core.base.chunks import chunks
from core.store.batches import Arrival, add_batches
from core.store.schema import recordings
from dashboard.server.children import NICENESS
from dashboard.server.collector import CROWD
from dashboard.server.scorer import MOST_IN_SERVER
from harness.designs import open_study
from harness.participant import Participant
from harness.server import Server, wait_for
from harness.traffic import Connection, batch_body, connect, open_recordings, request


def child(server, module):
    living = (one for one in psutil.Process(server.process.pid).children() if not has_ended(one))
    return next((one for one in living if f"dashboard.server.{module}" in one.cmdline()), None)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def scored(store, keys):
    query = select(func.count()).where(recordings.c.key.in_(keys), recordings.c.model.is_not(None))
    with store.read() as connection:
        return connection.scalar(query)


async def send_one_each(port, keys):
    body, connections = batch_body(0), [await connect(port) for _ in range(100)]
    for some in chunks(keys, len(connections)):
        await asyncio.gather(*map(Connection.ask, connections, [request(key, body) for key in some]))


def test_children_start_when_needed_fail_alone_and_end_with_the_server(tmp_path):
    with Server(tmp_path) as server:
        person = Participant(server.url, open_study(server.store).name).consent()
        assert child(server, "pages") is None

        researcher = httpx.Client(base_url=server.url, follow_redirects=True, timeout=90)
        assert researcher.get(f"/?token={server.token}").status_code == 200
        first = child(server, "pages")
        (own,) = [one.laddr for one in first.net_connections() if one.status == psutil.CONN_LISTEN]
        assert httpx.get(f"http://{own.ip}:{own.port}/").status_code == 403  # the gate stands there
        assert httpx.get(server.url).status_code == 403  # and the relay has kept nobody's cookie

        first.kill()
        wait_for(lambda: has_ended(first))
        assert "Thank you" in person.finish().text
        wait_for(lambda: researcher.get("/").status_code == 200)

        keys = open_recordings(server.store, MOST_IN_SERVER + 1)
        add_batches(server.store, [Arrival(key, 1, 0, True, batch_body(0, last=True)) for key in keys])
        wait_for(lambda: scored(server.store, keys) == len(keys))
        children = [child(server, "pages"), child(server, "scorer")]
        assert all(children)

        if sys.platform != "win32":
            usual = psutil.Process(server.process.pid).nice()
            lowered = min(usual + NICENESS, 19)
            assert children[0].nice() == usual
            asyncio.run(send_one_each(server.port, open_recordings(server.store, 2 * CROWD)))
            wait_for(lambda: [one.nice() for one in children] == [lowered, lowered])
    wait_for(lambda: all(map(has_ended, children)))
