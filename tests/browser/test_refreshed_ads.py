"""Which changes to an ad make a new impression."""

from core.base.names import slot_place
from core.recordings.measures import slot_measures
from harness.site import GIVE_CONSENT, open_with_still_clock, page_views

FRAME = '<iframe srcdoc="Ad"></iframe>'
LINK = '<a href="/offer?id=1">Ad</a>'
PICTURE = '<img src="/1.png" alt="Ad" width="50" height="20">'
# What a slot holds, what the site then does to `slot`, and how many impressions that makes.
CHANGES = {
    "a new frame": (FRAME, "slot.innerHTML = slot.innerHTML", 2),
    "a frame is pointed elsewhere": (FRAME, "slot.firstChild.srcdoc = 'Other'", 2),
    "a new link": (LINK, "slot.firstChild.href = '/offer?id=12'", 2),
    "a new picture beside the same label": (PICTURE + LINK, "slot.firstChild.src = '/2.png'", 2),
    "the site names a new ad": ("Ad", "slot.dataset.heedImpression = 12", 2),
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
        '<img src="/blank.png" data-src="/1.png" alt="Ad">',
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
    slots = "".join(f'<div data-heed-slot="ad"><a href="/{n}/0">Ad</a></div>' for n in range(100))
    study, address = site.publish(slots)
    open_with_still_clock(page, address)
    page.evaluate(GIVE_CONSENT)
    for _ in range(3):
        page.clock.run_for(2000)
        page.evaluate("for (const link of document.links) link.href += '0'")
    page.clock.run_for(2000)
    page.goto("about:blank")
    assert [len(view.slots) for view in page_views(server, study, 2)] == [2 * 100, 2 * 100]
