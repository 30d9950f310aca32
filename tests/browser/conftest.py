import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.browser import AS_A_PERSON, HIDE_WEBDRIVER, is_firefox, launch_chromium
from harness.site import Site

ON_THIS_MACHINE = re.compile(r"127\.0\.0\.1|(\w+\.)?localhost")
# A test's page is closed before the slowest optimising of its scripts pays, or its garbage matters (in MB).
FOR_SHORT_LIVED_PAGES = (
    "--js-flags=--no-turbofan --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=256"
)
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def playwright():
    """It ends with this folder's tests, since no other code can start an event loop while it runs."""
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    """A Chromium that pages take for a person's."""
    with launch_chromium(playwright, [*AS_A_PERSON, FOR_SHORT_LIVED_PAGES]) as chromium:
        yield chromium


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh profile. The test fails if any page asks for something off this machine."""
    contexts, strangers = [], []

    def note(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and not ON_THIS_MACHINE.fullmatch(url.hostname):
            strangers.append(request.url)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note)
        if is_firefox(browser):
            context.add_init_script(HIDE_WEBDRIVER)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not strangers


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def researcher(new_page, server):
    """A page in a profile that holds the dashboard's token. Go to any path of `server.url`."""
    page = new_page()
    page.request.get(f"{server.url}/?token={server.token}")
    return page


@pytest.fixture
def site(server):
    """A researcher's own site. `site.publish(html)` gives a study that records there, and an address."""
    with Site(server) as running:
        yield running
