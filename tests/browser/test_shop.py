"""A small shop, visited by mouse and by touch, against figures that were worked out from its timetable.

Seconds from the press on Accept:

     0  the consent wall still covers the page     11  the lazy ad comes
     2  the wall goes                              25  15 s have passed without input
     5  the carousel is turned once                50  the link to the kettle is followed
     8  the banner is refreshed                  50.4  the kettle's page appears, with a new sticky ad
    10  the page is scrolled to the lazy ad      54.4  its ad is clicked; a second later the visitor leaves
"""

from pathlib import Path

import pytest

from core.auctions.bids import read_bids
from core.auctions.replay import replay
from core.auctions.scenario import Scenario
from core.store.tables import participants_table, recordings_table, slots_table
from core.workflows.auctions import impressions
from core.workflows.results import load_data
from harness.browser import PHONE, launch_chromium
from harness.server import wait_for
from harness.site import open_with_still_clock, page_views

SHOP = Path(__file__).with_name("shop.html").read_text()
FRAMES_HAVE_LOADED = "Array.from(frames).every((frame) => frame.document.body?.textContent)"

SECONDS_IN_VIEW = {
    ("/", "ad:0"): 8 - 2,  # the banner's first ad
    ("/", "ad:0.2"): 10 - 8,  # and its second
    ("/", "ad:1"): 5 - 2,  # the carousel's slides
    ("/", "ad:2"): 10 - 5,
    ("/", "ad:3"): 0,
    ("/", "ad:4"): 0,  # never filled
    ("/", "ad:5"): 25 - 11,  # lazy
    ("/", "ad:6"): 25 - 2,  # sticky
    ("/kettle", "ad:0"): 55.4 - 50.4,
    ("/kettle", "ad:6"): 55.4 - 50.4,
}
NEVER_FILLED = ("/", "ad:4")
LOOK_S = 0.2  # the tracker looks at the page this often

# Top wins the three impressions in ad:0 at Any's bid, and Any the other six that were served at Low's.
BIDS = b"advertiser,slot,bid,bid_ppi,bid_ppc\nTop,ad:0,20,5,80\nAny,,10,3,50\nLow,,4,2,30\n"
BILL_PER_IMPRESSION = {"Top": 3 * 3, "Any": 6 * 2, "Low": 0}
FRAMED = [("/", "ad:0"), ("/", "ad:0.2")]  # nobody can tell whether these were clicked
PRICE_OF_ATTENTION = {"Top": 10, "Any": 4}


def scroll_to_lazy_ad(page, touch):
    """Scroll until the lazy ad is well inside the window, which takes no time on the page's clock."""
    session = page.context.new_cdp_session(page)

    def finger(kind, *heights):
        points = [{"x": 390, "y": y} for y in heights]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def swiped_far_enough():
        finger("touchStart", 600)
        for y in (550, 450, 400):
            finger("touchMove", y)
        finger("touchCancel")  # not lifted, so that the page does not coast on
        return page.evaluate("scrollY > 1100")

    if touch:
        wait_for(swiped_far_enough)
    else:
        page.mouse.wheel(0, 1200)
    wait_for(lambda: page.evaluate("scrollY > 1100 && 'requested' in lazy.dataset"))


def visit(page, address, touch=False, answer="Accept"):
    def press(name):
        target = page.get_by_text(name, exact=True)
        if touch:
            target.tap()
        else:
            target.click()

    def stay(seconds):
        """A hand on a mouse shifts it a little every fifth of a second."""
        for step in range(round(seconds * 5)):
            if not touch:
                page.mouse.move(600 + 20 * step, 300)
            page.clock.run_for(200)
            wait_for(lambda: page.evaluate(FRAMES_HAVE_LOADED))  # they load in real time

    open_with_still_clock(page, address)
    press(answer)
    stay(5)
    press("Next")
    stay(5)
    scroll_to_lazy_ad(page, touch)
    page.clock.run_for(40_000)
    press("The kettle")
    page.clock.run_for(400)
    stay(4)
    press("Descaler")
    page.clock.run_for(1000)
    page.goto("about:blank")


def test_the_shop_gives_the_impressions_times_and_bill_that_were_worked_out(
    playwright, new_page, server, site
):
    study, _ = site.publish(SHOP)
    visit(new_page(**PHONE), site.origin, touch=True, answer="Refuse")
    visit(new_page(), site.origin)
    visit(new_page(**PHONE), site.origin, touch=True)
    page_views(server, study, 4)
    with launch_chromium(playwright, options=()) as automated:
        visit(automated.new_page(**PHONE), site.origin, touch=True)
        page_views(server, study, 6)

    views = recordings_table(server.store, study)
    assert len(participants_table(server.store, study)) == 3
    assert views.excluded.tolist() == views.automated.tolist() == [False] * 4 + [True] * 2
    people = views[~views.excluded]
    assert people.groupby("pointer").participant.nunique().to_dict() == {"mouse": 1, "touch": 1}

    slots = slots_table(server.store, study).merge(people[["recording", "pointer"]])
    for pointer, theirs in slots.groupby("pointer"):
        theirs = theirs.set_index(["stimulus", "slot"])
        assert theirs.in_view_s.to_dict() == pytest.approx(SECONDS_IN_VIEW, abs=LOOK_S + 0.01), pointer
        assert theirs.viewable.to_dict() == {slot: seconds >= 1 for slot, seconds in SECONDS_IN_VIEW.items()}
        assert theirs.index[theirs.clicked == 1].tolist() == [("/kettle", "ad:0")]
        assert theirs.index[theirs.clicked.isna()].sort_values().tolist() == FRAMED
        assert theirs.index[theirs.p_noticed.isna()].tolist() == [NEVER_FILLED]
        assert theirs.index[theirs.p_noticed == 0].tolist() == [("/", "ad:3")]
        assert set(theirs.basis.drop(NEVER_FILLED)) == {"cursor" if pointer == "mouse" else "exposure"}

    ads = impressions(load_data(server.store, study))
    billed = replay(ads, read_bids(BIDS, "bids.csv"), Scenario())
    totals = billed.totals.set_index("advertiser")
    assert totals.ppi_impressions.to_dict() == {"Top": 2 * 3, "Any": 2 * 6, "Low": 0}
    assert totals.ppi_bill.to_dict() == {name: 2 * bill for name, bill in BILL_PER_IMPRESSION.items()}
    assert totals.ppc_bill.dropna().to_dict() == {"Any": 0, "Low": 0}  # some of Top's ads are in frames
    assert str(billed.revenue["ppc"]) == "at least 100.00"
    noticed = slots.groupby(slots.slot.isin(["ad:0", "ad:0.2"]).map({True: "Top", False: "Any"})).p_noticed
    for name, price in PRICE_OF_ATTENTION.items():
        assert totals.ppa_bill[name] == pytest.approx(price * noticed.sum()[name])
