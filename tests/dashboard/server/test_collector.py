import asyncio
import sys

import httpx
import pytest
from sqlalchemy import select, update

from core.recordings.assembling import CUT_SHORT, assemble, missing_batches
from core.recordings.batches import MAX_BATCH_BYTES, MAX_RECORDING_BYTES, RESERVE_BYTES, decode_batch
from core.recordings.measures import slot_measures
from core.recordings.recording import Kind
from core.store.batches import MAX_GROUP, Arrival, Receipt, add_batches
from core.store.database import FILE_NAME
from core.store.schema import batches, recordings
from core.store.visits import Visit, start_visit
from dashboard.server import collector
from harness.designs import open_study
from harness.participant import Participant, batch, visit_events
from harness.traffic import batch_body, open_recordings

GOOD = batch(visit_events())


@pytest.fixture
def person(server):
    return Participant(server.url, open_study(server.store).name).consent().to_stimulus()


def stored(server, person):
    query = select(batches.c.body).join(recordings).where(recordings.c.key == person.settings["key"])
    with server.store.read() as connection:
        return connection.scalars(query).all()


def test_a_repeat_is_stored_once_and_never_rewritten(server, person):
    replies = [person.send(body) for body in (GOOD, GOOD, batch(visit_events(5)))]
    assert [reply.status_code for reply in replies] == [204] * 3
    assert stored(server, person) == [replies[0].request.content]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("text", 400, "Expected `object`"),
        (GOOD | {"x": [1]}, 400, "equally long"),
        (GOOD | {"k": [99] * len(GOOD["k"])}, 400, "$.k[0]"),
        (GOOD | {"n": -1}, 400, "$.n"),
        (GOOD | {"keys": "abc"}, 400, "unknown field `keys`"),
        (GOOD | {"l": [[0, {"<b>": [0, 0, 1, 1]}]]}, 400, "$.l[0][1]"),
        (GOOD | {"g": ["x" * MAX_BATCH_BYTES]}, 413, "65,536 bytes"),
    ],
)
def test_a_bad_batch_says_why_and_stores_nothing(server, person, body, status, cause):
    reply = person.send(body)
    assert reply.status_code == status and cause in reply.json()["error"] and reply.json()["refused"]
    assert stored(server, person) == []


def test_only_a_recordings_own_key_writes_and_nothing_reads(server, person):
    token = person.response.url.path.rpartition("/")[2]
    assert httpx.post(f"{server.url}/c/{token}", json=GOOD).status_code == 404
    assert httpx.get(f"{server.url}/c/{person.settings['key']}").status_code == 405


def fill(server, person, size):
    with server.store.write() as connection:
        connection.execute(update(recordings).filter_by(key=person.settings["key"]).values(size=size))


def test_a_full_recording_keeps_its_clicks_and_says_that_the_rest_is_lost(server, person):
    slots = [[0, {"ad:0": [[0, 1000, 300, 1200]], "ad:1": [[0, 0, 300, 100], 1]}]]
    person.send(batch([(Kind.RESIZE, 0, 1366, 768), (Kind.MOVE, 500, 5, 5)], v=slots))
    fill(server, person, MAX_RECORDING_BYTES - 500)
    moves = [(Kind.MOVE, t, 10 + t % 90, 1100) for t in range(1000, 1200)]
    scrolls = [(Kind.SCROLL, 1500, 0, 200), (Kind.SCROLL, 1600, 0, 600)]
    long = [*moves, *scrolls, (Kind.HOVER, 1700, 9, 650), (Kind.CLICK, 2000, 9, 650)]
    person.send(batch(long, 1, g=["#hovered", "#clicked"])).raise_for_status()
    short = [(Kind.MOVE, 2500, 7, 1100), (Kind.CLICK, 3000, 9, 1100), (Kind.END, 3000, 0, 0)]
    person.send(batch(short, 2, z=True)).raise_for_status()

    kept = [decode_batch(body) for body in stored(server, person)]
    recording = assemble(kept)
    measures = slot_measures(recording)
    assert measures.clicked.tolist() == [1, 1] and measures.in_view_s.tolist() == [0, 1]
    assert recording.events.targets == ("#clicked",) and (recording.events.kind == Kind.MOVE).sum() == 1
    assert recording.notes == (CUT_SHORT,) and missing_batches(kept) == 2
    assert "only part of it was kept" in person.finish().text and "everything is saved" not in person.text


def test_a_recording_with_no_room_even_for_clicks_is_refused(server, person):
    fill(server, person, MAX_RECORDING_BYTES + RESERVE_BYTES)
    assert person.send(GOOD).status_code == 413 and stored(server, person) == []


def assert_refused_until(repair, server, person):
    reply = person.send(GOOD)
    repair()
    assert reply.status_code == 503 and list(reply.json()) == ["error"] and stored(server, person) == []
    assert person.send(GOOD).status_code == 204 and len(stored(server, person)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")
def test_a_full_disk_acknowledges_nothing_until_there_is_room(server, person):
    from resource import RLIMIT_FSIZE, prlimit

    before = prlimit(server.process.pid, RLIMIT_FSIZE)
    prlimit(server.process.pid, RLIMIT_FSIZE, (0, before[1]))
    assert_refused_until(lambda: prlimit(server.process.pid, RLIMIT_FSIZE, before), server, person)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not move an open file")
def test_a_lost_database_acknowledges_nothing_until_it_is_back(server, person):
    moved = (server.data / FILE_NAME).rename(server.data / "elsewhere")
    assert httpx.get(f"{server.url}/healthz").status_code == 503
    assert_refused_until(lambda: moved.rename(server.data / FILE_NAME), server, person)


def test_overload_is_told_to_retry_and_the_rest_is_stored(store, monkeypatch):
    monkeypatch.setattr(collector, "MAX_WAITING", 5)
    key = start_visit(store, open_study(store), Visit("page")).key

    async def burst():
        transport = httpx.ASGITransport(collector.Collector(store))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return await asyncio.gather(*(client.post(f"/c/{key}", json=GOOD | {"n": n}) for n in range(20)))

    replies = asyncio.run(burst())
    assert {reply.status_code for reply in replies} == {204, 503}
    assert not any("refused" in reply.text for reply in replies)
    with store.read() as connection:
        numbers = sorted(connection.scalars(select(batches.c.number)))
    assert numbers == [number for number, reply in enumerate(replies) if reply.is_success]


def test_only_a_crowds_batches_wait_for_company():
    pace, crowd = collector.Pace(), [str(key) for key in range(collector.CROWD)]
    assert {pace.pause_s(crowd[:50], now=step / 100) for step in range(100)} == {0}  # few, however busy
    assert {pace.pause_s([key], now=1 + number) for number, key in enumerate(crowd)} == {0}  # many, in turn
    assert pace.pause_s(crowd, now=2000) == pace.pause_s(["one"], now=2001) == collector.GATHER_S
    assert pace.pause_s(["one"], now=2001 + collector.CROWD_S) == 0


def test_a_large_group_gives_each_batch_its_own_receipt(store):
    keys, body = open_recordings(store, MAX_GROUP + 20), batch_body(0)
    new = [Arrival(key, 1, 0, False, body) for key in keys]
    ending, late = Arrival(keys[0], 1, 1, True, body), Arrival(keys[0], 1, 2, False, body)
    receipts = add_batches(store, [ending, *new, new[1], Arrival("nobody", 1, 0, False, body), late])
    assert receipts == [Receipt.STORED] * (len(new) + 2) + [Receipt.UNKNOWN, Receipt.ENDED]
    query = select(*recordings.c["key", "size", "pending"])
    with store.read() as connection:
        rows = {key: (size, pending) for key, size, pending in connection.execute(query)}
    assert rows == dict.fromkeys(keys, (len(body), True)) | {keys[0]: (3 * len(body), True)}
