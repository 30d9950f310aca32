"""What one turn does to a page: which slots it removes, and which creatives it puts in."""

from msgspec import field

from core.base.names import Name, SlotName
from core.recordings.recording import is_ad, slot_kind
from core.studies.parts import Part

EVERY_AD = "ads"


class Creative(Part, frozen=True, kw_only=True):
    """A picture of an ad, which can fill a slot of a page."""

    name: Name
    file: str  # one of the study's files
    description: str = ""  # what a screen reader says in its place


class Variant(Part, frozen=True, kw_only=True):
    """The changes to a page. A slot that the page lacks is ignored, and a removed slot is not filled."""

    show: SlotName | None = None  # the one ad that stays; with None, all do
    remove: tuple[str, ...] = ()  # slots (native_ad:1), kinds of slot (native_ad), or `ads` for every ad
    creatives: dict[SlotName, Creative] = field(default_factory=dict)  # in place of each slot's own content

    def removes(self, slot: str) -> bool:
        """Whether the slot is left out of the page."""
        if is_ad(slot) and (EVERY_AD in self.remove or self.show not in (None, slot)):
            return True
        return slot in self.remove or slot_kind(slot) in self.remove
