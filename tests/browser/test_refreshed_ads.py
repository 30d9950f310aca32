"""Which changes to an ad make a new impression."""

from core.base.names import slot_place
from core.recordings.exposure import CARRIED_OVER
from core.recordings.measures import slot_measures
from core.recordings.recording import AD_KINDS
from core.store.tables import slots_table
from core.workflows.results import load_data
from core.workflows.scoring import score_pending
from harness.site import GIVE_CONSENT, open_with_still_clock, page_views

FRAME = '<iframe srcdoc="Offer"></iframe>'
LINK = '<a href="/offer?id=1">Offer</a>'
PICTURE = '<img src="/1.png" alt="Offer" width="50" height="20">'
# What a slot holds, what the site then does to `slot`, and how many impressions that makes.
CHANGES = {
    "a new frame": (FRAME, "slot.innerHTML = slot.innerHTML", 2),
    "a frame is pointed elsewhere": (FRAME, "slot.firstChild.srcdoc = 'Other'", 2),
    "a new link": (LINK, "slot.firstChild.href = '/offer?id=12'", 2),
    "a new picture beside the same label": (PICTURE + LINK, "slot.firstChild.src = '/2.png'", 2),
    "the site names a new ad": ("Offer", "slot.dataset.heedImpression = 12", 2),
    "the whole slot is replaced": (FRAME, "slot.outerHTML = slot.outerHTML", 2),
    "a hidden twin for narrow windows": (
        FRAME,
        "slot.after(Object.assign(slot.cloneNode(1), {hidden: 1}))",
        1,
    ),
    "a twin that is shown too": (FRAME, "slot.after(slot.cloneNode(true))", 1),
    "an empty slot is filled": ("", f"slot.innerHTML = '{FRAME}'", 1),
    "the same ad is drawn again": (LINK + PICTURE, "slot.innerHTML = slot.innerHTML", 1),
    "a countdown": (LINK, "slot.firstChild.textContent = '5 s left'", 1),
    "a link gains a parameter": (LINK, "slot.firstChild.href += '&from=shop'", 1),
    "a label is added": (FRAME, f"slot.insertAdjacentHTML('beforeend', '{LINK}')", 1),
    "a lazy picture loads": (
        '<img src="/blank.png" data-src="/1.png" alt="Offer">',
        "slot.firstChild.src = slot.firstChild.dataset.src",
        1,
    ),
    "the site names a slideshow as one ad": (PICTURE, "slot.firstChild.src = '/2.png'", 1),
}
STYLE = "<style>div { height: 30px; overflow: hidden }</style>"


def test_only_another_ad_is_another_impression(page, server, site):
    slots = [
        f'<div data-heed-slot="ad:{n}" {"data-heed-impression=1" * ("site names" in name)}>{html}</div>'
        for n, (name, (html, _, _)) in enumerate(CHANGES.items())
    ]
    study, address = site.publish(STYLE + "".join(slots))
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    page.clock.run_for(3000)
    for n, (_, change, _) in enumerate(CHANGES.values()):
        page.locator(f'[data-heed-slot="ad:{n}"]').evaluate(f"(slot) => {{ {change} }}")
    page.clock.run_for(2000)
    page.goto("about:blank")
    (view,) = page_views(server, study, 1)
    places = [slot_place(name) for name in view.slots.names]
    found = {name: places.count(f"ad:{n}") for n, name in enumerate(CHANGES)}
    assert found == {name: count for name, (_, _, count) in CHANGES.items()}
    seconds = dict(zip(view.slots.names, slot_measures(view).in_view_s, strict=True))
    assert 3 <= seconds["ad:0"] <= 3.2 and seconds["ad:0"] + seconds["ad:0.2"] == 5


def test_no_impression_is_lost_when_a_recording_is_full(page, server, site):
    slots = "".join(f'<div data-heed-slot="ad"><a href="/{n}/0">Offer</a></div>' for n in range(100))
    study, address = site.publish(slots)
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    for _ in range(3):
        page.clock.run_for(2000)
        page.evaluate("for (const link of document.links) link.href += '0'")
    page.clock.run_for(2000)
    page.goto("about:blank")
    assert [len(view.slots) for view in page_views(server, study, 2)] == [2 * 100, 2 * 100]


def test_every_kind_of_ad_can_be_refreshed(page, server, site):
    kinds = [*AD_KINDS, "organic_result"]
    study, address = site.publish("".join(f'<div data-heed-slot="{kind}">{LINK}</div>' for kind in kinds))
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    page.clock.run_for(2000)
    page.evaluate("for (const link of document.links) link.href += '0'")
    page.goto("about:blank")
    (view,) = page_views(server, study, 1)
    assert {name for name in view.slots.names if "." in name} == {f"{kind}:0.2" for kind in AD_KINDS}


def billed(server, study, views):
    """The impressions of this many page views, once they are scored, as each page's sorted slots."""
    page_views(server, study, views)
    score_pending(server.store, study)
    slots = load_data(server.store, study).slots
    return slots[slots.p_noticed.notna()].groupby("page").slot.agg(sorted).to_dict(), len(slots)


def test_an_ad_that_stays_through_route_changes_is_counted_once(page, server, site):
    holding = [FRAME, "Only words", LINK, "Advertisement"]
    study, address = site.publish("".join(f'<div data-heed-slot="ad">{html}</div>' for html in holding))
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    fill = "document.querySelectorAll('div')[{}].innerHTML = '<a href=/{}>Offer</a>'".format
    for step in [
        "history.replaceState(null, '', '/first')",  # a redirect, which counts nothing
        "history.pushState(null, '', '/second')",
        fill(2, "refreshed"),
        fill(3, "late"),
        "history.pushState(null, '', '/third');" + fill(2, "with-the-route"),
    ]:
        page.evaluate(step)
        page.clock.run_for(2000)
    page.goto("about:blank")
    counted = {"/first": ["ad:0", "ad:1", "ad:2"], "/second": ["ad:2", "ad:3"], "/third": ["ad:2"]}
    assert billed(server, study, 3) == (counted, 6)
    carried = slots_table(server.store, study).query("slot == 'ad:0.0'")
    assert carried.reason.tolist() == [CARRIED_OVER] * 2 and (carried.in_view_s > 1.9).all()


def test_the_ads_of_a_full_recording_are_not_counted_again_in_the_next(page, server, site):
    study, address = site.publish(f'<div data-heed-slot="ad">{LINK}</div>' * 200)
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    page.clock.run_for(2000)
    page.evaluate("document.links[0].href += '0'")
    page.clock.run_for(2000)
    page.goto("about:blank")
    assert billed(server, study, 2)[1] == 200 + 1
