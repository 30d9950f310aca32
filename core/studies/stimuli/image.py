"""A picture as a page, such as a mock-up or a screenshot, with slots drawn on it."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import field
from PIL import Image, ImageStat

from core.base.names import SlotName
from core.studies.parts import Count, Part
from core.studies.stimuli.built_in import from_template
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import Picture, ReadFile, decoded, file_of, picture_url, read_picture
from core.studies.stimuli.variant import Variant
from core.studies.wording import Words

# The whole picture is a slot too. Maps carry positions between windows of different widths by its box.
WHOLE_PICTURE = "picture:0"
RIM_PX = 4  # the width of the rim around a box that gives the colour to paint it over with


class Box(Part, frozen=True, kw_only=True):
    """A rectangle in the picture's own pixels, from its top left."""

    left: int
    top: int
    width: Count
    height: Count

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.width, self.top + self.height

    def is_on(self, picture: Picture) -> bool:
        left, top, right, bottom = self.corners
        return left >= 0 and top >= 0 and right <= picture.width and bottom <= picture.height

    def holds(self, other: "Box") -> bool:
        left, top, right, bottom = other.corners
        own_left, own_top, own_right, own_bottom = self.corners
        return own_left <= left and own_top <= top and right <= own_right and bottom <= own_bottom

    def fitted(self, creative: Picture) -> "Box":
        """The largest box of the creative's shape in the middle of this one."""
        scale = min(self.width / creative.width, self.height / creative.height)
        width, height = max(round(creative.width * scale), 1), max(round(creative.height * scale), 1)
        left, top = self.left + (self.width - width) // 2, self.top + (self.height - height) // 2
        return Box(left=left, top=top, width=width, height=height)

    def position(self, picture: Picture) -> str:
        """The box's place and size as CSS, in shares of the picture, which stay right at any size."""
        return (
            f"left:{self.left / picture.width:.4%};top:{self.top / picture.height:.4%};"
            f"width:{self.width / picture.width:.4%};height:{self.height / picture.height:.4%}"
        )


_colours: dict[tuple[bytes, Box], str] = {}  # by the picture's digest, since decoding it is slow


class ImagePage(Page, frozen=True, kw_only=True, tag="image"):
    """The picture is centred, and shrinks to fit a narrower window."""

    title: str = ""
    file: str  # one of the study's files
    slots: dict[SlotName, Box] = field(default_factory=dict)
    width: Count | None = None  # in CSS pixels; without it, the picture's own
    ends: Literal["button", "click"] = "button"  # with a Finish button, or with a click on the picture

    def __post_init__(self) -> None:
        if WHOLE_PICTURE in self.slots:
            raise ValueError(f"{WHOLE_PICTURE} is the whole picture. Give the slot another name")

    @property
    def label(self) -> str:
        return self.title or self.name

    def slot_names(self) -> list[str]:
        return list(self.slots)

    def html(self, variant: Variant, read_file: ReadFile, words: Words) -> str:
        """The page. A slot that is removed or filled is painted over in the colour around it.

        A filled slot shrinks to its creative, so that the blank beside it does not count as the ad.
        """
        picture = read_picture(self.file, read_file)
        boxes = {slot: self.slots[slot] for slot in self.shown_slots(variant)}
        creatives = {}
        for slot, creative in self.shown_creatives(variant).items():
            boxes[slot] = boxes[slot].fitted(read_picture(creative.file, read_file))
            creatives[slot] = picture_url(creative.file, read_file), creative.description
        painted = [self.slots[slot] for slot in self._replaced(variant)]
        colours = _colours_around(file_of(self.file, read_file), painted)
        return from_template(
            "image.html",
            self,
            variant,
            read_file,
            words,
            whole=WHOLE_PICTURE,
            size=picture,
            source=picture_url(self.file, read_file),
            patches=[(box.position(picture), colour) for box, colour in zip(painted, colours, strict=True)],
            positions={slot: box.position(picture) for slot, box in boxes.items()},
            creatives=creatives,
        )

    def problems(self, variants: Sequence[Variant], read_file: ReadFile) -> Iterator[str]:
        yield from super().problems(variants, read_file)
        picture = read_picture(self.file, read_file)
        for slot, box in self.slots.items():
            if not box.is_on(picture):
                yield (
                    f"On '{self.name}', {slot} reaches outside the picture, which is {picture.width:,} by "
                    f"{picture.height:,} pixels."
                )
        for variant in variants:
            yield from self._ads_lost(
                variant, lambda outer, inner: self.slots[outer].holds(self.slots[inner])
            )


def _colours_around(body: bytes, boxes: list[Box]) -> list[str]:
    """For each box, the median colour of the rim around it, as CSS."""
    digest = hashlib.sha256(body).digest()
    if unknown := [box for box in boxes if (digest, box) not in _colours]:
        image = decoded(body).convert("RGBA")
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
        _colours.update({(digest, box): _rim_colour(on_white, box) for box in unknown})
    return [_colours[digest, box] for box in boxes]


def _rim_colour(image: Image.Image, box: Box) -> str:
    left, top, right, bottom = box.corners
    rim = Image.new("1", image.size)
    rim.paste(1, (left - RIM_PX, top - RIM_PX, right + RIM_PX, bottom + RIM_PX))
    rim.paste(0, box.corners)
    red, green, blue = ImageStat.Stat(image, rim).median if rim.getbbox() else (255, 255, 255)
    return f"rgb({red} {green} {blue})"
