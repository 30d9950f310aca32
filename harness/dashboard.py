"""Waiting on the dashboard, and doing its Try it tasks."""

from playwright.sync_api import expect


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def drawn(page):
    """The page's text, once it has been drawn with no error."""
    main = page.get_by_test_id("stMain")
    expect(main.locator("h1").first).to_be_visible()
    settle(page)
    assert main.get_by_test_id("stException").count() == 0, main.inner_text()
    assert main.get_by_test_id("stAlertContentError").count() == 0, main.inner_text()
    return main.inner_text()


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
