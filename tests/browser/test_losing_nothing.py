"""Under each fault, the moves made in Chromium equal the moves stored, in order and once each."""

import time

import pytest
from playwright.sync_api import expect

from core.recordings.assembling import missing_batches
from core.store.tables import recordings_table
from core.workflows.scoring import score_pending
from harness.designs import open_study
from harness.server import wait_for
from harness.tracking import (
    answer_and_finish,
    await_stimulus,
    end_task,
    start_task,
    stored_batches,
    stored_recording,
    sweep,
    swept,
)

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });"""


@pytest.fixture
def study(server):
    return open_study(server.store)


@pytest.fixture
def start(page, server, study):
    return lambda: start_task(page, f"{server.url}/s/{study.name}")


@pytest.fixture
def assert_stored(server, study):
    def check(made):
        wait_for(lambda: missing_batches(stored_batches(server.store, study)) == 0)
        assert swept(stored_recording(server.store, study)) == made

    return check


def finish(page):
    end_task(page)
    answer_and_finish(page)


def test_leaving_right_after_400_moves_at_few_bytes_each(page, server, start, assert_stored):
    start()
    sent = []
    page.on("requestfinished", lambda request: sent.append(request))
    made = sweep(page, 400)
    sizes = [request.sizes() for request in sent]
    events = sum(request.post_data_json["k"].count(0) for request in sent)
    bodies = sum(size["requestBodySize"] for size in sizes)
    # Headers are paid for every two seconds, which at the full rate of 60 a second is 120 moves.
    headers = max(
        size["requestHeadersSize"] + size["responseHeadersSize"] + size["responseBodySize"] for size in sizes
    )
    assert bodies / events + headers / 120 <= 25
    page.goto(f"{server.url}/healthz")
    assert_stored(made)


def test_closing_the_tab(page, start, assert_stored):
    start()
    made = sweep(page, 60)
    page.close(run_before_unload=True)
    assert_stored(made)


def test_ten_seconds_offline_with_the_task_ending_meanwhile(page, start, assert_stored):
    start()
    made = sweep(page, 20)
    page.context.set_offline(True)
    back = time.monotonic() + 10
    made += sweep(page, 150, row=1)
    end_task(page)
    expect(page.get_by_role("status")).to_contain_text("Waiting for the connection")
    page.wait_for_timeout(max(0, back - time.monotonic()) * 1000)
    page.context.set_offline(False)
    answer_and_finish(page)
    assert_stored(made)


def test_errors_slow_replies_lost_replies_and_a_proxys_pages(page, start, assert_stored):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    def reply_slowly(route):
        response = route.fetch()
        page.wait_for_timeout(2500)
        route.fulfill(response=response)

    faults = [
        lambda route: route.fulfill(status=500, body="{}"),
        lose_the_reply,
        lambda route: route.fulfill(status=404, body="<h1>Tunnel not found</h1>"),
        lambda route: route.fulfill(status=200, body="<h1>Log in to the Wi-Fi</h1>"),
        lambda route: route.fulfill(status=429, body="{}"),
        reply_slowly,
    ]
    page.route("**/c/*", lambda route: faults.pop(0)(route) if faults else route.continue_())
    start()
    made = sweep(page, 150)
    finish(page)
    assert not faults
    assert_stored(made)


@pytest.mark.parametrize("storage", ["allowed", "blocked"])
def test_a_reload_while_batches_are_failing(page, start, assert_stored, storage):
    if storage == "blocked":
        page.add_init_script(BLOCK_STORAGE)
    page.add_init_script("""const real = fetch;
      if (!performance.getEntriesByType("navigation").some((entry) => entry.type == "reload"))
        fetch = (url, ...rest) => url.startsWith("/c/") && document.querySelector("[data-heed-slot]")
          ? Promise.reject() : real(url, ...rest);""")
    start()
    made = sweep(page, 40)
    page.reload()
    await_stimulus(page)
    made += sweep(page, 40, row=1)
    finish(page)
    assert_stored(made)


def test_the_server_killed_and_restarted(page, server, start, assert_stored):
    start()
    made = sweep(page, 30)
    server.kill()
    made += sweep(page, 120, row=1)
    end_task(page)
    server.start()
    answer_and_finish(page)
    assert_stored(made)


def test_a_second_tab_adds_to_the_recording_and_leaves_when_the_task_ends(page, start, assert_stored):
    start()
    made = sweep(page, 30)
    second = page.context.new_page()
    second.goto(page.url)
    await_stimulus(second)
    made += sweep(second, 30, row=1)
    end_task(second)
    expect(second.get_by_label("Somewhat")).to_be_visible()
    page.mouse.move(900, 600)
    answer_and_finish(page)
    assert_stored(made)


def test_a_wrong_clock_that_also_jumps(page, server, study, start, assert_stored):
    page.add_init_script("let calls = 0; Date.now = () => (calls++ % 2 ? 0 : 4e12);")
    began = time.monotonic()
    start()
    made = sweep(page, 60)
    finish(page)
    assert_stored(made)
    assert 1000 <= stored_recording(server.store, study).duration <= (time.monotonic() - began) * 1000


def test_a_tab_closed_for_good_while_offline_is_flagged(page, server, study, start):
    start()
    wait_for(lambda: stored_batches(server.store, study))
    page.evaluate("() => { fetch = () => Promise.reject(); }")
    sweep(page, 20)
    page.context.close()
    score_pending(server.store, study)
    assert recordings_table(server.store, study).missing_batch.tolist() == [True]


def test_a_tab_closed_while_offline_delivers_on_return(page, server, study, start, assert_stored):
    start()
    page.evaluate("() => { fetch = () => Promise.reject(); }")
    made = sweep(page, 20)
    with page.expect_event("close"):
        page.close(run_before_unload=True)
    returned = page.context.new_page()
    returned.goto(f"{server.url}/s/{study.name}")
    await_stimulus(returned)
    finish(returned)
    assert_stored(made)
