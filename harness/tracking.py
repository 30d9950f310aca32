"""Driving a task in Chromium, and comparing the events that were made with those that were stored."""

from playwright.sync_api import expect
from sqlalchemy import select

from core.recordings.assembling import assemble
from core.recordings.batches import decode_batch
from core.recordings.recording import Kind
from core.store.schema import batches, recordings

FRAME_MS = 17


def start_task(page, link):
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start", exact=True).click()
    await_stimulus(page)


def await_stimulus(page):
    page.wait_for_selector("[data-heed-slot]")
    page.wait_for_load_state()


def sweep(page, count, row=0):
    """Move through `count` places, a frame apart, and return them. Each row's places are its own."""
    places = [(20 + step % 100, 200 + 10 * row + step // 100) for step in range(count)]
    for place in places:
        page.mouse.move(*place)
        page.wait_for_timeout(FRAME_MS)
    return places


def end_task(page):
    page.locator('[data-heed-slot="organic_result:0"]').click()


def answer_and_finish(page, answer="Somewhat"):
    page.get_by_label(answer).check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()


def stored_batches(store, study):
    query = select(batches.c.body).join(recordings).where(recordings.c.study_id == study.id)
    with store.read() as connection:
        return [decode_batch(body) for body in connection.scalars(query)]


def stored_recording(store, study):
    """The study's one recording, from the batches on disk."""
    return assemble(stored_batches(store, study))


def moves(recording):
    events = recording.events
    moved = events.kind == Kind.MOVE
    return list(zip(events.x[moved].tolist(), events.y[moved].tolist(), strict=True))


def swept(recording):
    """The stored moves inside the area that `sweep` uses."""
    return [(x, y) for x, y in moves(recording) if x < 120 and 200 <= y < 300]
