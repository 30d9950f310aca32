"""A task's spotlight: its setting in a design, and the words for it."""

from typing import ClassVar, Literal

from core.recordings.recording import Follows, Spotlight
from core.recordings.spotlight import PRESETS
from core.studies.parts import Part
from core.studies.wording import Words

PRESET_TITLES = {"mouseview": "MouseView.js", "bubbleview": "BubbleView", "motr": "MoTR"}
PRESET_CHOICES = {
    "none": "None: the whole page is sharp",
    "mouseview": "Follows the pointer (MouseView.js)",
    "bubbleview": "Moves with each click (BubbleView)",
    "motr": "A few words at a time (MoTR)",
}
LIMITS = {"size": (20, 1000), "height": (20, 1000), "softness": (0, 200), "blur": (1, 100), "fade": (0, 100)}


class SpotlightSetting(Part, frozen=True, kw_only=True):
    """A preset, and whatever differs from it. The units are those of `Spotlight`."""

    short_for: ClassVar[str] = "preset"  # `spotlight: motr` sets just that

    preset: Literal["mouseview", "bubbleview", "motr"] = "mouseview"
    size: float | None = None  # the width. Without a height, the spotlight keeps its preset's shape
    height: float | None = None
    softness: float | None = None
    blur: float | None = None
    fade: float | None = None
    follows: Follows | None = None

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise ValueError(f"A spotlight's {name} is from {least} to {most:,}, and not {value:g}")

    def resolved(self) -> Spotlight:
        """The spotlight that participants get."""
        usual = PRESETS[self.preset]
        width = self.size or usual.width
        return Spotlight(
            width=width,
            height=self.height or round(width * usual.height / usual.width, 1),
            softness=usual.softness if self.softness is None else self.softness,
            blur=self.blur or usual.blur,
            follows=self.follows or usual.follows,
            fade=usual.fade if self.fade is None else self.fade,
        )


def instructions(spotlight: Spotlight, words: Words) -> str:
    """What participants are told before each page."""
    return words("spotlight_clicks" if spotlight.follows == "clicks" else "spotlight_pointer")


def describe(setting: SpotlightSetting) -> str:
    """A sentence for a paper's methods."""
    spotlight = setting.resolved()
    if spotlight.width == spotlight.height:
        shape = f"a circle {spotlight.width:g} px across"
    else:
        shape = f"an oval of {spotlight.width:g} by {spotlight.height:g} px"
    place = "the last click or tap" if spotlight.follows == "clicks" else "the pointer or the last tap"
    edge = f"an edge that faded over {spotlight.softness:g} px" if spotlight.softness else "a hard edge"
    source = f", after {PRESET_TITLES[setting.preset]}" if spotlight == PRESETS[setting.preset] else ""
    faded = f" and faded by {spotlight.fade:g}%" if spotlight.fade else ""
    return (
        f"The page was blurred (Gaussian, SD {spotlight.blur:g} px){faded} except in {shape} around {place}, "
        f"with {edge}{source}."
    )
