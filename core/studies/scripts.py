"""The browser code, put together from its parts in assets/."""

import hashlib

from core.base.paths import ASSETS

# In this order, each part uses only those before it.
RECORDING_PARTS = ("boxes", "paint", "standing", "survey", "covers", "slots", "recorder", "outbox")
SITE_PARTS = ("refresh", "site")
MINIFIED_TRACKER = ASSETS / "tracker" / "tracker.min.js"


def tracker_script() -> str:
    """The script for researchers' own sites. assets/tracker/build.py makes it from `tracker_source`."""
    return MINIFIED_TRACKER.read_text("utf-8")


def tracker_source() -> str:
    """The script for researchers' own sites, as it is written."""
    return _in_own_scope(*RECORDING_PARTS, *SITE_PARTS)


def tracker_stamp() -> str:
    """The minified script's first line, which names the source that it was made from."""
    return f"//{hashlib.sha256(tracker_source().encode()).hexdigest()[:8]}\n"


def task_script() -> str:
    """The tracker for a study's own pages, and `runTask`, which runs it on a stimulus."""
    tracker = _in_own_scope(*RECORDING_PARTS, "words", "study_pages")
    return tracker + _read("participant", "spotlight", "exploring", "task")


def study_script() -> str:
    """The script of every page that a participant sees."""
    return task_script() + _read("participant", "screening", "study")


def _in_own_scope(*parts: str) -> str:
    return "(() => {\n" + _read("tracker", *parts) + "})();\n"


def _read(folder: str, *names: str) -> str:
    return "".join((ASSETS / folder / f"{name}.js").read_text("utf-8") for name in names)
