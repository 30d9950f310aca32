"""The CSS that draws a spotlight, for participants, previews and replays alike."""

from typing import Any

from core.recordings.recording import Spotlight
from core.studies.wording import Words

SMOOTHING_PX = 0.5  # keeps a hard edge from looking jagged
_HEAD_BEGINS = '<meta charset="utf-8">'  # in every kind of stimulus
_FAR_AWAY = "-9999px"

# What is important in the first layer outranks any style sheet that a saved page has.
_SHUTTER = """<style data-heed-shutter>
@layer heed-shutter {
  :root, body { background: #fff !important; }
  body { opacity: 0 !important; clip-path: inset(50%%) !important; pointer-events: none !important; }
  :root::before {
    content: "%s" !important; direction: %s !important;
    position: fixed !important; inset: 30vh 16px auto !important;
    color: #1b1b1b !important; font: 17px system-ui !important; text-align: center !important;
    animation: heed-late 3s step-end !important;
  }
}
@keyframes heed-late { from { opacity: 0; } }
</style>
<style>
@layer heed-shutter {
  :root { touch-action: manipulation !important; -webkit-touch-callout: none !important; }
  @media print { body { display: none !important; } }
}
</style>"""


def veil_style(spotlight: Spotlight) -> str:
    """Declarations for an element that blurs what is behind it, except around `--spot-x` and `--spot-y`.

    Without those two variables it has no hole. An oval's rim is `softness` wide where the oval is narrowest.
    """
    across, down, rim = _shape(spotlight)
    centre = f"var(--spot-x, {_FAR_AWAY}) var(--spot-y, {_FAR_AWAY})"
    mask = f"radial-gradient({across:g}px {down:g}px at {centre}, transparent 100%, #000 {1 + rim:.2%})"
    effects = f"backdrop-filter: blur({spotlight.blur:g}px)", f"mask-image: {mask}"
    # Safari needs the prefix for the blur before version 18, and Chrome for the mask before version 120.
    with_prefixes = " ".join(f"-webkit-{effect}; {effect};" for effect in effects)
    return f"pointer-events: none; background: rgb(255 255 255 / {spotlight.fade:g}%); {with_prefixes}"


def veil_settings(spotlight: Spotlight) -> dict[str, Any]:
    """What the scripts that move a veil need to know. `reach` is to the rim's outer edge, across and down."""
    across, down, rim = _shape(spotlight)
    reach = [across * (1 + rim), down * (1 + rim)]
    return {"style": veil_style(spotlight), "follows": spotlight.follows, "reach": reach}


def _shape(spotlight: Spotlight) -> tuple[float, float, float]:
    """The sharp part's radii across and down, and the rim's width as a share of them."""
    across, down = spotlight.width / 2, spotlight.height / 2
    return across, down, max(spotlight.softness, SMOOTHING_PX) / min(across, down)


def shuttered(html: str, words: Words) -> str:
    """A stimulus that stays blank until assets/participant/spotlight.js has laid the veil over it.

    So nothing shows while the page loads, or if the script never comes. After a while it says so.
    """
    # Every character is written as a CSS escape, so that no wording can end the string.
    message = "".join(f"\\{ord(character):06x}" for character in words("spotlight_loading"))
    return html.replace(_HEAD_BEGINS, _HEAD_BEGINS + _SHUTTER % (message, words.direction), 1)
