"""The browser code, put together from its parts in assets/."""

from core.base.paths import ASSETS


def tracker_script() -> str:
    """Defines `window.heedlab`."""
    return "(() => {\n" + _read("tracker", "layout", "recorder", "outbox", "refresh", "site") + "})();\n"


def task_script() -> str:
    """The tracker, and `runTask`, which runs it on a stimulus."""
    return tracker_script() + _read("participant", "task")


def study_script() -> str:
    return task_script() + _read("participant", "study")


def _read(folder: str, *names: str) -> str:
    return "".join((ASSETS / folder / f"{name}.js").read_text("utf-8") for name in names)
