"""Starting Chromium and Firefox for tests and benchmarks."""

import os
import shutil

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
PHONE = {"viewport": {"width": 400, "height": 800}, "has_touch": True, "is_mobile": True}  # a page's options
# The tracker marks an automated browser, and its recordings are then left out of results. A scripted
# participant stands for a person, so these options remove the two signs that the tracker goes by.
AS_A_PERSON = (
    "--disable-blink-features=AutomationControlled",
    "--user-agent=Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Safari/537.36",
)
# For each new window, Chromium builds parts of its toolbar as web pages, which costs more than most tests.
TOOLBAR_FEATURES = (
    "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup,"
    "WebUIReloadButton"
)
# Chromium reads only one list of features to turn off, so ours repeats the one that Playwright gives it.
PLAYWRIGHT_FEATURES = (
    "AimEnabled,AutoDeElevate,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "BlockOriginHeaderModificationOnRedirect,DestroyProfileOnBrowserClose,DialMediaRouteProvider,"
    "GlobalMediaControls,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,"
    "PaintHolding,ThirdPartyStoragePartitioning,Translate"
)

# Firefox shows one sign of automation, and has no option to remove it. This script does, if it runs first.
HIDE_WEBDRIVER = "Object.defineProperty(Navigator.prototype, 'webdriver', { get: () => false })"

FIREFOX_PREFERENCES = {
    # It looks up no host, and calls none of its maker's services.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    # On a virtual screen it may tell pages that there is no mouse. The 6 is a fine pointer that can hover.
    "ui.primaryPointerCapabilities": 6,
    "ui.allPointerCapabilities": 6,
    # As in Playwright's Chromium, no scrollbar lies on the page.
    "layout.testing.scrollbars.always-hidden": True,
    # It keeps each site's cookies and storage apart, as it does for its users.
    "network.cookie.cookieBehavior": 5,
    # It starts no spare processes, which would only cost time.
    "dom.ipc.processPrelaunch.enabled": False,
}
# With this, Firefox stops rather than connect to another machine.
FIREFOX_ENVIRONMENT = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}


def is_firefox(browser):
    return browser.browser_type.name == "firefox"


def launch_chromium(playwright, options=AS_A_PERSON):
    """Start the Chromium that HEEDLAB_CHROMIUM names or PATH has, or else Playwright's own."""
    program = os.environ.get("HEEDLAB_CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    turned_off = f"--disable-features={TOOLBAR_FEATURES},{PLAYWRIGHT_FEATURES}"
    return playwright.chromium.launch(executable_path=program, args=[turned_off, *options])


def launch_firefox(playwright, program, display):
    """Start an ordinary Firefox, such as Debian's `firefox-esr`. Playwright drives it by WebDriver BiDi."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=shutil.which(program) or program,
        firefox_user_prefs=FIREFOX_PREFERENCES,
        env=os.environ | FIREFOX_ENVIRONMENT | {"DISPLAY": display},
        headless=False,
    )
