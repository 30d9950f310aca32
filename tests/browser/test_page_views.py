"""Page views on a researcher's own site: consent, visitors, routes and a bad connection."""

import re

import numpy as np
import pytest

from core.recordings.measures import slot_measures
from core.recordings.recording import Kind
from core.store.studies import set_state
from core.store.tables import participants_table, recordings_table
from core.studies.visitors import UNLINKED_NAME
from dashboard.views.connect import SNIPPET
from harness.browser import AS_A_PERSON, launch_chromium
from harness.server import wait_for
from harness.site import GIVE_CONSENT, consent, open_with_still_clock, page_views

AD = '<div data-heed-slot="ad" style="height:200px"><a href="/offer/{0}">Offer {0}</a></div>'
PAGE = f"<main>{AD.format(1)}</main>"
WITHOUT_NAVIGATION_API = "window.navigation = undefined"


def presses(recording):
    return int((recording.events.kind == Kind.DOWN).sum())


def press_ten_times(page):
    for place in range(10):
        page.mouse.click(300 + place, 400)


def test_the_snippet_records_nobody_until_it_is_called(page, server, site):
    study, address = site.publish("")
    site.html = SNIPPET.format(base=server.url, study=study.name)
    requests = []
    page.on("request", lambda request: request.method == "POST" and requests.append(request))
    open_with_still_clock(page, address)
    refusals = [f"setHeedlabConsent({answer})" for answer in ("", "false", "'no'")]
    refusals += [GIVE_CONSENT.replace("''", f"'{word}'") for word in ("0", "denied", "undefined", "null")]
    for refusal in ["", *refusals]:
        page.evaluate(refusal)
        page.mouse.click(300, 400)
        page.clock.run_for(3000)
    assert not requests and page.evaluate("localStorage.length") == 0
    page.evaluate("setHeedlabConsent(true)")
    page.mouse.click(300, 400)
    page.clock.run_for(3000)
    page.evaluate("setHeedlabConsent(false)")
    (view,) = page_views(server, study, 1)
    assert (presses(view), view.duration) == (1, 3000)


def test_a_visitor_is_one_participant_until_they_withdraw_consent(new_page, server, site):
    study, address = site.publish(PAGE)
    one, other = new_page(), new_page()
    for page in (one, one, other, one):
        page.goto(address)
        consent(page)
    one.evaluate("document.documentElement.removeAttribute('data-heed-consent')")
    one.wait_for_function("localStorage.length == 0")
    consent(one)
    for page in (one, other):
        page.goto("about:blank")
    names = [view.participant for view in page_views(server, study, 5)]
    assert [names.index(name) for name in names] == [0, 0, 2, 0, 4]
    assert one.context.cookies() == []


def test_without_storage_a_page_view_says_that_it_is_not_linked(page, server, site):
    study, address = site.publish(PAGE)
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw Error('no') } })")
    page.goto(address)
    page.evaluate("addEventListener('heedlab:started', (event) => (window.started = event.detail))")
    consent(page)
    started = page.wait_for_function("window.started").json_value()
    page.goto("about:blank")
    (view,) = page_views(server, study, 1)
    assert started == {"recording": view.name, "participant": view.participant}
    assert re.fullmatch(UNLINKED_NAME, view.participant)


def test_a_tag_that_is_included_twice_records_once(page, server, site):
    study, address = site.publish(PAGE, tags=2)
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    press_ten_times(page)
    page.goto("about:blank")
    assert [presses(view) for view in page_views(server, study, 1)] == [10]


def test_a_visit_that_begins_offline_arrives_when_the_connection_returns(page, server, site):
    study, address = site.publish(PAGE)
    page.goto(address)
    page.context.set_offline(True)
    with page.expect_event("requestfailed"):
        page.evaluate(GIVE_CONSENT)
        press_ten_times(page)
    with page.expect_response("**/visits/*"):
        page.context.set_offline(False)
    page.goto("about:blank")
    assert [presses(view) for view in page_views(server, study, 1)] == [10]


def test_a_visit_that_ends_while_the_server_is_away_arrives_with_the_next(page, server, site):
    study, address = site.publish(PAGE)
    page.goto(address)
    server.kill()
    page.evaluate(GIVE_CONSENT)
    press_ten_times(page)
    page.goto("about:blank")
    server.start()
    page.goto(address)
    consent(page)
    page.wait_for_function("localStorage.length == 1")  # only the visitor's secret is left
    page.goto("about:blank")
    assert sorted(presses(view) for view in page_views(server, study, 2)) == [0, 10]
    assert len(participants_table(server.store, study)) == 1


def test_a_study_that_is_not_open_stops_the_tracker_and_says_so(page, server, site):
    study, address = site.publish(PAGE)
    set_state(server.store, study, "paused")
    page.goto(address)
    with page.expect_console_message(lambda message: message.text == "Heedlab: The study is not open."):
        page.evaluate(GIVE_CONSENT)
    wait_for(lambda: not page.evaluate("Object.keys(localStorage).some((key) => key.includes('/visits/'))"))
    assert participants_table(server.store, study).empty


@pytest.mark.parametrize("browser_script", ["", WITHOUT_NAVIGATION_API])
def test_each_route_is_a_page_view(page, server, site, browser_script):
    study, address = site.publish(PAGE)
    page.add_init_script(browser_script)
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    for step in [
        "history.replaceState(null, '', '/shop')",  # a redirect: the first address was no page view
        "history.replaceState(null, '', '?colour=red')",
        "location.hash = 'reviews'",
        "history.pushState(null, '', '/cart')",
        "history.pushState(null, '', '?step=2')",
        "location.hash = '/help?email=private'",
        "new Promise((done) => { onpopstate = done; history.back() }).then(() => {})",
    ]:
        page.evaluate(step)
        page.clock.run_for(2000)
    page.goto("about:blank")
    views = page_views(server, study, 5)
    assert sorted((view.stimulus, view.duration) for view in views) == [
        *[("/cart", 2000)] * 3,
        ("/cart#/help", 2000),
        ("/shop", 6000),
    ]
    assert len({view.participant for view in views}) == 1


def test_typing_shows_that_someone_is_there_and_nothing_more(page, server, site):
    study, address = site.publish(PAGE + "<textarea autofocus></textarea>")
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    for key in "a secret that takes some time to be typed":
        page.clock.run_for(700)
        page.keyboard.type(key)
    page.goto("about:blank")
    (view,) = page_views(server, study, 1)
    assert slot_measures(view).in_view_s[0] == pytest.approx(41 * 0.7)
    typed = view.events.t > 0
    assert set(view.events.kind[typed]) <= {Kind.FOCUS, Kind.HIDE, Kind.END}
    assert not view.events.x[typed].any() and not view.events.y[typed].any()
    assert np.diff(view.events.t[view.events.kind == Kind.FOCUS]).min() > 2000


def test_a_page_view_on_a_phone_is_by_touch_before_any_touch(new_page, server, site):
    study, address = site.publish(PAGE)
    for page in (new_page(has_touch=True, is_mobile=True), new_page()):
        page.goto(address)
        consent(page)
        page.goto("about:blank")
    assert [view.pointer for view in page_views(server, study, 2)] == ["touch", "mouse"]


@pytest.mark.parametrize("options", [AS_A_PERSON[:1], AS_A_PERSON[1:]])
def test_an_automated_browser_is_left_out(playwright, browser, server, site, options):
    """Either of its two signs is enough."""
    study, address = site.publish(PAGE)
    with launch_chromium(playwright, options) as automated:
        for page in (browser.new_page(), automated.new_page()):
            page.goto(address)
            consent(page)
            page.evaluate("document.documentElement.removeAttribute('data-heed-consent')")
            page.wait_for_function("localStorage.length == 0")
            page.close()
    page_views(server, study, 2)
    table = recordings_table(server.store, study)
    assert table.automated.tolist() == table.excluded.tolist() == [False, True]
