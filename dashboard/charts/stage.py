"""The scripts and styles that draw a page with a map or a replay on it."""

from functools import cache

from core.base.paths import ASSETS


@cache
def bundle(suffix: str, *names: str) -> str:
    """The stage's script or style, followed by those named."""
    return "\n".join(
        (ASSETS / "replay" / f"{name}.{suffix}").read_text("utf-8") for name in ("stage", *names)
    )
