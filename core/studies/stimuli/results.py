"""The built-in page of search results."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import partial

from markupsafe import Markup, escape

from core.recordings.recording import RESULT_KIND
from core.studies.parts import Part, Wording
from core.studies.stimuli.built_in import from_template, paragraphs_of, picture_problems
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import ReadFile
from core.studies.stimuli.variant import Variant
from core.studies.wording import Words

TOP, RIGHT = "dd_top:0", "dd_right:0"  # the two places of the display ad
ANSWER, CAROUSEL = "answer:0", "carousel:0"


class Listing(Part, frozen=True, kw_only=True):
    """A result or a native ad."""

    title: Wording
    url: str = ""
    snippet: str = ""


class Product(Part, frozen=True, kw_only=True):
    """A tile in a display ad or in the carousel."""

    title: Wording
    price: str = ""
    shop: str = ""
    picture: str = ""  # a built-in drawing, or one of the study's files


class ResultPage(Page, frozen=True, kw_only=True, tag="results"):
    """The results of a made-up search engine."""

    query: Wording
    results: tuple[Listing, ...]
    ads: tuple[Listing, ...] = ()  # the slots native_ad:0, ...
    products: tuple[Product, ...] = ()  # the slot dd_top:0 or dd_right:0
    answer: str = ""  # the slot answer:0, a generated answer that expands
    carousel: tuple[Product, ...] = ()  # the slot carousel:0, which scrolls sideways

    @property
    def label(self) -> str:
        return self.query

    def slot_names(self) -> list[str]:
        slots = [f"native_ad:{index}" for index in range(len(self.ads))]
        if self.products:
            slots += TOP, RIGHT
        if self.answer.strip():
            slots.append(ANSWER)
        if self.carousel:
            slots.append(CAROUSEL)
        return slots + [f"{RESULT_KIND}:{index}" for index in range(len(self.results))]

    def slots_to_fill(self) -> list[str]:
        return list(dict.fromkeys([TOP, RIGHT, *self.slot_names()]))

    def shown_slots(self, variant: Variant) -> list[str]:
        """The products stand on top, unless the variant shows them on the right."""
        own = [slot for slot in self.slot_names() if slot != RIGHT or variant.show == RIGHT]
        filled = [slot for slot in (TOP, RIGHT) if slot in variant.creatives and slot not in own]
        return [slot for slot in own + filled if not variant.removes(slot)]

    def html(self, variant: Variant, read_file: ReadFile, words: Words) -> str:
        seed = zlib.crc32(self.query.encode())  # for made-up figures that are the same on every visit
        return from_template(
            "results.html",
            self,
            variant,
            read_file,
            words,
            bold_query=partial(_in_bold, _query_words(self.query)),
            answer=paragraphs_of(self.answer),
            found=(seed % 900 + 100) * 10_000,  # one to ten million results
            seconds=(seed % 50 + 30) / 100,  # in 0.3 to 0.8 seconds
        )

    def problems(self, variants: Sequence[Variant], read_file: ReadFile) -> Iterator[str]:
        yield from super().problems(variants, read_file)
        if not self.results:
            yield f"'{self.name}' has no results."
        yield from picture_problems(self, (tile.picture for tile in self.products + self.carousel), read_file)


def _query_words(query: str) -> re.Pattern[str] | None:
    """A pattern for the query's words of three letters or more, with or without a final s."""
    stems = "|".join(re.escape(word.removesuffix("s")) for word in re.findall(r"\w{3,}", query))
    return re.compile(rf"\b((?:{stems})s?)\b", re.IGNORECASE) if stems else None


def _in_bold(words: re.Pattern[str] | None, snippet: str) -> Markup:
    """The snippet as HTML, with these words in bold."""
    pieces = [escape(piece) for piece in (words.split(snippet) if words else [snippet])]
    pieces[1::2] = [Markup("<b>%s</b>") % word for word in pieces[1::2]]  # every second piece is a match
    return Markup().join(pieces)
