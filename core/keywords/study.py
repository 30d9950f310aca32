"""A study's texts, each with its readers."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from core.base.errors import HeedlabError
from core.base.segmenting import unspaced_language
from core.keywords.detection import detect_language
from core.keywords.document import Document
from core.keywords.lists import listed_terms
from core.keywords.readings import Readings
from core.keywords.tagging import PUNCTUATION
from core.studies.stimuli.text import TextPage
from core.studies.texts import Text

TRAITS = ("habit", "device")  # the ids of the questions before reading
ANSWERS = ("understood", "keywords")  # and after each text


def document_of(text: Text, language: str) -> Document:
    """A study's text as the keyword methods see it, with the same words as its reading page.

    English is also what a text has when nobody chose its language, so then the language is detected.
    """
    if text.rule == 1 and unspaced_language(text.plain):
        raise HeedlabError(
            "This text is tracked by whole clauses, which give no keywords. "
            "Add it to the study again to track its words."
        )
    name = detect_language(text.plain) if language == "english" else language
    document = Document(text.plain, name, text.rule)
    if text.is_split_by_logger:
        document.words = _main_tokens(document, text)
    return document


def _main_tokens(document: Document, text: Text) -> list[int]:
    """The token that stands for each of a logger's words, such as `and/or` or `end."`: its longest term."""
    starts, place = [start for start, _ in text.spans], 0
    tokens_of: list[list[int]] = [[] for _ in starts]
    for token, written in enumerate(document.written):
        place = text.plain.index(written, place)
        tokens_of[bisect_right(starts, place) - 1].append(token)
        place += len(written)

    def weight(token: int) -> tuple[bool, bool, int]:
        return bool(document.terms[token]), document.tags[token] != PUNCTUATION, len(document.written[token])

    return [max(tokens, key=weight) for tokens in tokens_of]


@dataclass(frozen=True, eq=False)
class StudyText:
    """One wording of a text. A text that was edited while the study ran has several."""

    name: str
    page: TextPage
    text: Text
    readers: pd.DataFrame  # for each of `readings`: recording, participant, condition, TRAITS and ANSWERS
    readings: Readings

    @cached_property
    def lists(self) -> list[frozenset[str]]:
        """The terms that each reader listed as important."""
        return listed_terms(self.readings.document, self.readers.keywords)

    def only(self, chosen: np.ndarray) -> Self:
        """The text with only the readers for whom `chosen` is true."""
        readers = self.readers[chosen].reset_index(drop=True)
        return replace(self, readers=readers, readings=self.readings.only(chosen))


@dataclass(frozen=True, eq=False)
class StudyTexts:
    texts: list[StudyText]
    problems: list[str]  # a message for each text that has no keywords, such as for its language
    unfinished: int = 0  # readers who are left out because they have not reached the study's last screen

    @property
    def unfinished_note(self) -> str:
        """A sentence that says so if readers are left out as unfinished, and otherwise ""."""
        if not self.unfinished:
            return ""
        who = "1 reader is" if self.unfinished == 1 else f"{self.unfinished:,} readers are"
        return f"{who} left out for not having finished the study."
