"""Languages, and the gettext catalogues in assets/languages that hold participants' words in them."""

import re
from functools import cache
from typing import Annotated

from babel import Locale, UnknownLocaleError
from babel.localedata import locale_identifiers
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po
from msgspec import Meta

from core.base.paths import ASSETS

FOLDER = ASSETS / "languages"
SOURCE = "en"  # the language of heedlab.pot, and of whatever a catalogue lacks
SHIPPED = (SOURCE, *sorted(path.stem for path in FOLDER.glob("*.po")))
MACHINE = "Machine translation"  # the Last-Translator of a catalogue that nobody has checked

Language = Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]+)*\Z")]  # a tag such as de or pt-BR


@cache
def locale_of(language: str) -> Locale:
    """How numbers, plurals and lines are written in the language of a tag such as `de` or `pt-BR`."""
    return Locale.parse(language, sep="-")


def language_tag(typed: str) -> str | None:
    """`de` for `DE`, `German` or `Deutsch`, and `de-CH` for `de_ch`. None if there is no such language."""
    typed = typed.strip().casefold()
    if re.fullmatch(r"[a-z]{2,3}([-_][a-z0-9]{2,4}){0,2}", typed):
        try:
            return str(Locale.parse(typed.replace("-", "_"))).replace("_", "-")
        except (UnknownLocaleError, ValueError):
            pass
    by_name = {language_name(tag).casefold(): tag for tag in all_languages()}
    by_own_name = {str(locale_of(tag).language_name).casefold(): tag for tag in SHIPPED}
    return (by_name | by_own_name).get(typed)


def language_name(language: str) -> str:
    """The language's name in English, such as `German (Switzerland)`."""
    english = locale_of(SOURCE).languages
    return english.get(language) or locale_of(language).english_name or language


@cache
def all_languages() -> tuple[str, ...]:
    """The shipped languages, and then every other that has a two-letter tag, by name."""
    others = {tag for tag in locale_identifiers() if len(tag) == 2} - set(SHIPPED)
    return (*SHIPPED, *sorted(others, key=language_name))


def shipped_for(language: str) -> str:
    """The shipped language whose words a study in this language gets: `de` for `de-CH`, else English."""
    base = language.partition("-")[0]
    return next((tag for tag in (language, base) if tag in SHIPPED), SOURCE)


def is_translated(language: str) -> bool:
    """Whether Heedlab has words in the language, with English counted among those that it has."""
    return shipped_for(language).partition("-")[0] == language.partition("-")[0]


def is_machine_made(language: str) -> bool:
    return catalogue(shipped_for(language)).last_translator == MACHINE


def preferred_language(accept_language: str) -> str:
    """The first shipped language in a browser's Accept-Language header, or else English."""
    wishes = (wish.partition(";")[0].strip().lower() for wish in accept_language.split(","))
    return next((shipped_for(wish) for wish in wishes if is_translated(wish)), SOURCE)


@cache
def catalogue(shipped: str) -> Catalog:
    """The catalogue of a shipped language. That of English is the source, and has no translations."""
    with (FOLDER / ("heedlab.pot" if shipped == SOURCE else f"{shipped}.po")).open("rb") as file:
        return read_po(file, abort_invalid=True)
