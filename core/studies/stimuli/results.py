"""The built-in page of search results."""

import re
import zlib
from collections.abc import Callable
from functools import partial

from markupsafe import Markup, escape

from core.base.names import Name
from core.studies.parts import Part, Wording
from core.studies.stimuli.built_in import TEMPLATES, picture


class Listing(Part, frozen=True, kw_only=True):
    """A result or a native ad."""

    title: Wording
    url: str = ""
    snippet: str = ""


class Product(Part, frozen=True, kw_only=True):
    """A tile in a display ad."""

    title: Wording
    price: str = ""
    shop: str = ""
    picture: str = ""  # a built-in drawing, or one of the study's files


class ResultPage(Part, frozen=True, kw_only=True, tag="results"):
    """The built-in result page."""

    name: Name
    query: Wording
    results: tuple[Listing, ...]
    ads: tuple[Listing, ...] = ()  # the slots native_ad:0, ...
    products: tuple[Product, ...] = ()  # the slot dd_top:0 or dd_right:0


def result_page(page: ResultPage, shown: tuple[str, ...], read_file: Callable[[str], bytes | None]) -> str:
    terms = "|".join(re.escape(word.removesuffix("s")) for word in re.findall(r"\w{3,}", page.query))
    query_words = re.compile(rf"\b((?:{terms})s?)\b" if terms else r"(?!)", re.IGNORECASE)

    def bold_query(snippet: str) -> Markup:
        pieces = enumerate(query_words.split(snippet))
        return Markup().join(Markup("<b>%s</b>") % piece if n % 2 else escape(piece) for n, piece in pieces)

    seed = zlib.crc32(page.query.encode())
    return TEMPLATES.get_template("results.html").render(
        page=page,
        shown=shown,
        picture=partial(picture, read_file),
        bold_query=bold_query,
        found=f"About {(seed % 900 + 100) * 10_000:,} results (0.{seed % 50 + 30} seconds)",
    )
