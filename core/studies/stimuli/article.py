"""The built-in article page, with a banner, ads in the text and an ad that sticks to the window."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from core.studies.parts import Part, Wording
from core.studies.stimuli.built_in import from_template, paragraphs_of, picture_problems
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import ReadFile
from core.studies.stimuli.variant import Variant
from core.studies.wording import Words

BANNER, IN_TEXT, STICKY = "banner_ad:0", "in_text_ad:0", "sticky_ad:0"


class Advert(Part, frozen=True, kw_only=True):
    """An ad of an article page, made of a picture and a few words."""

    place: Literal["banner", "in_text", "sticky"]
    title: Wording
    text: str = ""
    picture: str = ""  # a built-in drawing, or one of the study's files


class ArticlePage(Page, frozen=True, kw_only=True, tag="article"):
    """A story on a made-up news site. It ends with a Finish button."""

    title: Wording
    body: Wording  # plain text, in which a blank line ends a paragraph
    summary: str = ""  # under the title
    byline: str = ""
    site: str = ""  # without it, a made-up name in the study's language
    picture: str = ""  # above the text: one of the study's files, or a built-in drawing
    ads: tuple[Advert, ...] = ()

    def __post_init__(self) -> None:
        for place in ("banner", "sticky"):
            if sum(ad.place == place for ad in self.ads) > 1:
                raise ValueError(f"An article has one {place} ad at most")

    @property
    def label(self) -> str:
        return self.title

    def slot_names(self) -> list[str]:
        return list(self._adverts())

    def slots_to_fill(self) -> list[str]:
        return list(dict.fromkeys([BANNER, IN_TEXT, STICKY, *self.slot_names()]))

    def shown_slots(self, variant: Variant) -> list[str]:
        present = {*self.slot_names(), *variant.creatives}
        return [slot for slot in self.slots_to_fill() if slot in present and not variant.removes(slot)]

    def html(self, variant: Variant, read_file: ReadFile, words: Words) -> str:
        paragraphs = paragraphs_of(self.body)
        # The ads in the text are spread evenly, and keep their places when another is removed.
        in_text = [slot for slot in self.slots_to_fill() if slot.startswith("in_text_ad:")]
        after_paragraph: dict[int, list[str]] = {}
        for number, slot in enumerate(in_text, 1):
            paragraph = max(len(paragraphs) * number // (len(in_text) + 1), 1)
            after_paragraph.setdefault(paragraph, []).append(slot)
        return from_template(
            "article.html",
            self,
            variant,
            read_file,
            words,
            site=self.site or words("news_site"),
            paragraphs=paragraphs,
            after_paragraph=after_paragraph,
            adverts=self._adverts(),
        )

    def problems(self, variants: Sequence[Variant], read_file: ReadFile) -> Iterator[str]:
        yield from super().problems(variants, read_file)
        yield from picture_problems(self, [self.picture, *(ad.picture for ad in self.ads)], read_file)

    def _adverts(self) -> dict[str, Advert]:
        """The page's own ads by slot, numbered within each place."""
        before: Counter[str] = Counter()
        adverts = {}
        for ad in self.ads:
            adverts[f"{ad.place}_ad:{before[ad.place]}"] = ad
            before[ad.place] += 1
        return adverts
