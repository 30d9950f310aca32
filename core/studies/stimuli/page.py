"""What every kind of stimulus can do."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from core.base.names import Name
from core.recordings.places import MAX_SLOTS
from core.recordings.recording import is_ad
from core.studies.parts import Part
from core.studies.stimuli.pictures import ReadFile, read_picture
from core.studies.stimuli.variant import Creative, Variant
from core.studies.wording import Words


class Page(Part, frozen=True, kw_only=True):
    """A kind of stimulus. A subclass gives its `tag`, which is its `type` in a design file, and `html`.

    A field called `file` or `picture` names one of the study's files, which then travels with the design.
    """

    takes_ads: ClassVar[bool] = True  # if not, what a level says about slots does not concern it

    name: Name

    @property
    def label(self) -> str:
        """What participants know the page by: in a briefing's `{query}` and `{title}`, and when choosing."""
        return self.name

    def html(self, variant: Variant, read_file: ReadFile, words: Words) -> str:
        """The whole document, with `data-heed-slot` on the element of each slot that is shown."""
        raise NotImplementedError

    def slot_names(self) -> list[str]:
        """The slots that have something of their own to show."""
        return []

    def slots_to_fill(self) -> list[str]:
        """The slots that a creative can be put in."""
        return self.slot_names()

    def shown_slots(self, variant: Variant) -> list[str]:
        """The slots that are on the page in this variant."""
        return [slot for slot in self.slot_names() if not variant.removes(slot)]

    def shown_creatives(self, variant: Variant) -> dict[str, Creative]:
        """The creatives that are on the page in this variant, by slot."""
        shown = self.shown_slots(variant)
        return {slot: creative for slot, creative in variant.creatives.items() if slot in shown}

    def problems(self, variants: Sequence[Variant], read_file: ReadFile) -> Iterator[str]:
        """A sentence for each thing that keeps the page from being shown in these variants.

        A file that cannot be read raises HeedlabError.
        """
        count = len(self.slot_names())
        if count > MAX_SLOTS:
            yield f"'{self.name}' has {count:,} slots, over the limit of {MAX_SLOTS} a page."
        for variant in variants:
            for creative in self.shown_creatives(variant).values():
                read_picture(creative.file, read_file)

    def _replaced(self, variant: Variant) -> list[str]:
        """The slots whose own content is gone in this variant, because they are removed or filled."""
        return [slot for slot in self.slot_names() if variant.removes(slot) or slot in variant.creatives]

    def _ads_lost(self, variant: Variant, holds: Callable[[str, str], bool]) -> Iterator[str]:
        """A sentence for each ad that should be shown, but lies inside a slot that is removed or filled."""
        for ad in filter(is_ad, self.shown_slots(variant)):
            for other in self._replaced(variant):
                if other != ad and holds(other, ad):
                    yield f"On '{self.name}', {ad} is inside {other}, and would be removed with it."
