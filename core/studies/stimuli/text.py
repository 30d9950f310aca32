"""A text to read, on a plain page."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from markupsafe import Markup
from stop_words import LANGUAGE_MAPPING

from core.base.words import NEWEST_RULE, WordRule
from core.studies.parts import Wording
from core.studies.stimuli.built_in import from_template
from core.studies.stimuli.page import Page
from core.studies.stimuli.pictures import ReadFile
from core.studies.stimuli.variant import Variant
from core.studies.texts import Text, prepare_text
from core.studies.wording import Words


class TextPage(Page, frozen=True, kw_only=True, tag="text"):
    """A text in which the pointer is followed word by word."""

    takes_ads: ClassVar[bool] = False

    title: Wording
    body: str
    is_html: bool = False
    part: str = ""  # a CSS selector for the part to track; all, if empty
    language: str = "english"
    word_rule: WordRule = NEWEST_RULE  # how it is split into words; an older text keeps an older rule

    @property
    def label(self) -> str:
        return self.title

    def prepared(self) -> Text:
        """The text made safe, with its tracked words numbered."""
        return prepare_text(self.body, self.is_html, self.part, self.word_rule)

    def html(self, variant: Variant, read_file: ReadFile, words: Words) -> str:
        text = Markup(self.prepared().html)
        # A browser draws the characters that Japanese and Chinese share, and breaks lines, by the language.
        code = next((code for code, name in LANGUAGE_MAPPING.items() if name == self.language), "")
        return from_template("text.html", self, variant, read_file, words, text=text, language_code=code)

    def problems(self, variants: Sequence[Variant], read_file: ReadFile) -> Iterator[str]:
        self.prepared()  # which raises if the text has no words to track
        return super().problems(variants, read_file)
