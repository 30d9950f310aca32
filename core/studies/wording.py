"""The words that Heedlab itself says to participants, in a study's language and as its researcher put them.

Each message has a name, which is its `msgctxt` in assets/languages/heedlab.pot.
"""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO

from babel.messages.mofile import write_mo
from babel.numbers import format_decimal
from babel.support import Translations

from core.base.errors import HeedlabError
from core.studies.languages import SOURCE, catalogue, locale_of, shipped_for

TEMPLATE = "template"  # the context of texts that a new design starts with, which are then its own to edit
BETWEEN_ITEMS = "·"  # in a message that is a menu
PLACEHOLDER = re.compile(r"\{(\w+)\}")
COUNT = "count"  # the placeholder whose number chooses among the forms of a message
OTHER_FORM = "other"  # the plural form that a message's bare name stands for
COUNTS_WITH_EVERY_FORM = range(1, 201)  # every plural form of every language has an example among these
GROUPED_FROM = 10_000  # a number of four digits may be a year, so its thousands get no mark

_MEANT_AS_PLACEHOLDER = re.compile(r"\{[^{}]{0,40}\}|[{}｛｝]|%\(\w+\)\w|%[sd]\b")


@dataclass(frozen=True)
class Message:
    """One thing that Heedlab says to participants."""

    name: str
    group: str  # where participants see it
    english: tuple[str, ...]  # one text, or a singular and a plural

    @property
    def has_plural(self) -> bool:
        return len(self.english) > 1

    @property
    def placeholders(self) -> list[str]:
        return PLACEHOLDER.findall(self.english[-1])


@dataclass(frozen=True)
class Entry:
    """One thing to reword: a message, or one plural form of it, such as `minutes_allowed.one`."""

    name: str
    group: str
    english: str
    shipped: str


@dataclass(frozen=True)
class Words:
    """Call it with a message's name and the values of its placeholders. What it returns is plain text.

    >>> Words("de")("minutes_allowed", count=2)
    'Nach dem Start haben Sie 2 Minuten Zeit.'
    """

    language: str = SOURCE
    reworded: Mapping[str, str] = field(default_factory=dict)  # by the name of an entry

    def __call__(self, name: str, /, **values: str | float) -> str:
        count = float(values.get(COUNT, 0))
        form = locale_of(self.language).plural_form(count) if COUNT in values else OTHER_FORM
        text = self.reworded.get(f"{name}.{form}") or self.reworded.get(name) or self._shipped(name, count)
        written = {
            key: value if isinstance(value, str) else self.number(value) for key, value in values.items()
        }
        return PLACEHOLDER.sub(lambda found: written.get(found[1], found[0]), text)

    @property
    def direction(self) -> str:
        """`ltr` or `rtl`, as in HTML."""
        return locale_of(self.language).text_direction

    def menu(self, name: str) -> list[str]:
        """The items of a message that is a menu."""
        return [item.strip() for item in self(name).split(BETWEEN_ITEMS)]

    def number(self, value: float) -> str:
        """The number as the language writes it."""
        return format_decimal(
            value,
            locale=locale_of(self.language),
            decimal_quantization=False,
            group_separator=abs(value) >= GROUPED_FROM,
        )

    def entries(self) -> Iterator[Entry]:
        """Everything that can be reworded in this language, in the catalogue's order."""
        plural_form = locale_of(self.language).plural_form
        # For each plural form, the smallest count that takes it.
        examples = {plural_form(count): count for count in reversed(COUNTS_WITH_EVERY_FORM)}
        single_form = {OTHER_FORM: 0}
        plural_forms = dict(sorted((single_form | examples).items(), key=lambda example: example[1]))
        for message in messages().values():
            for form, count in (plural_forms if message.has_plural else single_form).items():
                name = message.name if form == OTHER_FORM else f"{message.name}.{form}"
                english = ENGLISH._shipped(message.name, count)
                yield Entry(name, message.group, english, self._shipped(message.name, count))

    def _shipped(self, name: str, count: float) -> str:
        translations, message = _translations(shipped_for(self.language)), messages()[name]
        if message.has_plural:
            singular, plural = message.english
            return str(translations.npgettext(name, singular, plural, int(count)))
        return str(translations.pgettext(name, message.english[0]))


ENGLISH = Words()


class RefusedError(HeedlabError):
    """A request cannot be served. It names a message, so that a participant is told why in their language."""

    def __init__(self, status: int, message: str, /, **values: str) -> None:
        self.status = status  # as in HTTP
        self._message, self._values = message, values
        super().__init__(self.said_in(ENGLISH))

    def said_in(self, words: Words) -> str:
        return words(self._message, **self._values)


@cache
def messages() -> dict[str, Message]:
    """Every message, by its name."""
    found = {}
    for entry in catalogue(SOURCE):
        if entry.context and entry.context != TEMPLATE:
            english = (entry.id,) if isinstance(entry.id, str) else tuple(entry.id)
            found[entry.context] = Message(entry.context, entry.auto_comments[0], english)
    return found


@cache
def template_texts(language: str) -> dict[str, str]:
    """The paragraphs, questions and options that new designs start with, by their English."""
    translations = _translations(shipped_for(language))
    english = (str(entry.id) for entry in catalogue(SOURCE) if entry.context == TEMPLATE)
    return {text: str(translations.pgettext(TEMPLATE, text)) for text in english}


def rewording_problem(name: str, text: str) -> str:
    """Why the message of this name cannot be reworded in this way, or "" if it can."""
    base, is_form, form = name.partition(".")
    message = messages().get(base)
    if message is None:
        close = difflib.get_close_matches(base[:100].lower(), messages(), 1)
        advice = f"Write `{close[0]}` if you meant that" if close else "`heedlab study words` lists them"
        return f"there is no message of this name. {advice}"
    if is_form and not (message.has_plural and form in ("zero", "one", "two", "few", "many")):
        return f"`{base}` has no plural form called '{form[:20]}'"
    known = [f"{{{placeholder}}}" for placeholder in message.placeholders]
    if wrong := [found for found in _MEANT_AS_PLACEHOLDER.findall(text) if found not in known]:
        advice = f"It has {' and '.join(known)}" if known else "It has none"
        return f"{wrong[0]} is not a placeholder of this message. {advice}"
    missing = [placeholder for placeholder in known if placeholder not in text]
    if missing and not message.has_plural:  # a count may be spelt out, as in "one minute"
        return f"{missing[0]} is missing. Put it where the value belongs"
    return ""


@cache
def _translations(shipped: str) -> Translations:
    """A language's translations. They are compiled here, so that only the .po files need to be shipped."""
    if shipped == SOURCE:
        return Translations()
    compiled = BytesIO()
    write_mo(compiled, catalogue(shipped))
    compiled.seek(0)
    return Translations(compiled)
