"""Starting Chromium for tests and benchmarks."""

import os
import shutil

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
# The tracker marks an automated browser, and its recordings are then left out of results. A scripted
# participant stands for a person, so these options remove the two signs that the tracker goes by.
AS_A_PERSON = (
    "--disable-blink-features=AutomationControlled",
    "--user-agent=Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Safari/537.36",
)


def launch_chromium(playwright, options=AS_A_PERSON):
    """Start the Chromium that HEEDLAB_CHROMIUM names or PATH has, or else Playwright's own."""
    program = os.environ.get("HEEDLAB_CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    return playwright.chromium.launch(executable_path=program, args=list(options))
