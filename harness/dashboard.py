"""Waiting on the dashboard, using its controls, and doing its Try it tasks."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

OPENINGS = 12  # how often a drop-down list is opened before an option counts as missing
OPEN_MS = 5000  # how long the option is looked for each time
HUMAN_GAP_MS = 150  # between the two clicks of a double click


def settle(page):
    """Wait until Streamlit has finished running the page."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def drawn(page):
    """The page's text, once it has been drawn with no error."""
    main = page.get_by_test_id("stMain")
    expect(main.locator("h1").first).to_be_visible()
    settle(page)
    assert main.get_by_test_id("stException").count() == 0, main.inner_text()
    assert main.get_by_test_id("stAlertContentError").count() == 0, main.inner_text()
    return main.inner_text()


def pick(box, option, exact=False):
    """Choose from a drop-down list. It closes if the page is still scrolling, and is then opened again."""
    for _ in range(OPENINGS):
        if box.get_attribute("aria-expanded") != "true":
            box.click()
        with suppress(PlaywrightTimeout):
            box.page.get_by_role("option", name=option, exact=exact).click(timeout=OPEN_MS)
            return
    raise AssertionError(f"The list has no option '{option}'.")


def select(page, label, option, exact=True):
    """Choose from the drop-down list that has this label."""
    pick(page.get_by_role("combobox", name=label), option, exact)


def double_click(page, button):
    """Two clicks on one spot, as a hand makes them: the page has time to change in between."""
    button.click()
    page.wait_for_timeout(HUMAN_GAP_MS)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator('[data-just-acted], .stApp button[aria-disabled="true"]:enabled')).to_have_count(0)
    settle(page)


def glide(page, element, pause_ms=400):
    """Move along the middle of an element."""
    box = element.bounding_box()
    for share in (0.1, 0.5, 0.9):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=4)
        page.wait_for_timeout(pause_ms)


def start_trying(page, button):
    page.get_by_role("button", name=button).click()
    frame = page.frame_locator('iframe[title="The task"]')
    expect(frame.locator("html[data-recording]")).to_be_attached()
    return frame


def try_the_search(page):
    frame = start_trying(page, "Start the search")
    ad = frame.locator('[data-heed-slot="dd_top:0"]')
    glide(page, ad, 900)
    ad.click()
    expect(page.get_by_role("heading", name="You probably noticed an ad")).to_be_visible()
