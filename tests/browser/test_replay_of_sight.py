"""The replay of a page whose ads stick, hide and are pinched."""

from playwright.sync_api import expect

from harness.browser import PHONE
from harness.site import GIVE_CONSENT, open_with_still_clock, page_views

PAGE = """<meta name="viewport" content="width=device-width"><body style="margin:0;height:4000px">
  <div style="height:0;overflow:hidden"><div data-heed-slot="ad:1" style="height:250px">Hidden</div></div>
  <div data-heed-slot="ad:0" style="position:fixed;bottom:0;width:100%;height:100px">Fixed</div>"""


def test_a_replay_keeps_a_fixed_ad_in_the_window_and_marks_a_hidden_one(new_page, researcher, server, site):
    study, address = site.publish(PAGE)
    phone = new_page(**PHONE)
    open_with_still_clock(phone, address)
    phone.evaluate(GIVE_CONSENT)
    phone.touchscreen.tap(100, 100)
    phone.clock.run_for(2000)
    phone.evaluate("scrollTo(0, 1000)")
    phone.clock.run_for(2000)
    phone.context.new_cdp_session(phone).send("Emulation.setPageScaleFactor", {"pageScaleFactor": 2})
    phone.clock.run_for(2000)
    phone.goto("about:blank")
    (recording,) = page_views(server, study, 1)

    researcher.goto(f"{server.url}/recordings?study={study.name}&participant={recording.participant}")
    fixed, hidden = (researcher.locator(f'.slot[data-slot="ad:{number}"]') for number in (0, 1))
    researcher.get_by_label("Time", exact=True).fill("1000")
    expect(hidden).to_contain_class("unseen")
    researcher.get_by_label("Time", exact=True).fill("3000")
    expect(fixed).to_have_css("top", "1700px")
    researcher.get_by_label("Time", exact=True).fill("5000")
    expect(fixed).to_have_css("width", "400px")
    expect(researcher.locator(".sheet")).to_have_css("width", "400px")
