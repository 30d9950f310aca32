"""What a word is, for the reading page and for every keyword method alike.

A recording refers to words by their number, so a text must be split for ever as it was when it was read.
Each text therefore names its word rule, and a change to the splitting is a new rule.
"""

import json
import unicodedata
from collections.abc import Iterator
from typing import Literal

import regex

from core.base.errors import HeedlabError
from core.base.lexicon import FOREIGN_SHARE, english_share, lexicon
from core.base.segmenting import cut_between_words

# Rule 2 keeps "Node.js" whole and splits Japanese and Chinese into words. Rule 1 does neither.
WordRule = Literal[1, 2]
NEWEST_RULE: WordRule = 2

MAX_CHARACTERS = 10_000_000
SAMPLE_CHARACTERS = 10_000  # how much of a text is looked at to tell whether it is English
HYPHENS = "-\u2010\u2011"
SOFT_HYPHEN = "\u00ad"

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*+"
_JOINT = rf"[{HYPHENS}{SOFT_HYPHEN}'’_]|(?<=\d)[.,](?=\d)"  # as in eye-tracking, don't, 3.5 and 1,000
# As in Node.js and ASP.NET, but not where only a space is missing, as in "the end.The start".
_DOT_IN_NAME = r"\.(?=\p{Ll}{1,4}\b)|(?<=\p{Lu}|\bPh)\.(?=\p{Lu}{1,4}\b)"
_SIGNS = r"(?:\+\+|(?<=\b[CF])#)?"  # as in C++ and C#
WORD_PATTERNS: dict[WordRule, str] = {
    1: rf"{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*+{_SIGNS}",
    2: rf"{_LETTERS}(?:(?:{_JOINT}|{_DOT_IN_NAME}){_LETTERS})*+{_SIGNS}",
}

# Control characters, invisible marks and a terminal's colour codes.
_CONTROLS = regex.compile(r"\x1b\[[0-9;]{0,20}m|[\0-\x08\x0e-\x1f\x7f\ufeff\u200b\u2060\ufdd0-\ufdef\p{Cs}]")
_LIGATURE = regex.compile(r"[\ufb00-\ufb06]")
_BROKEN_WORD = regex.compile(rf"\b(\p{{L}}++)[{HYPHENS}{SOFT_HYPHEN}][ \t]*+\n[ \t]*+(\p{{Ll}}++)")
_BREAK_AFTER_HYPHEN = regex.compile(rf"[{HYPHENS}{SOFT_HYPHEN}][ \t]*+\n")


def word_spans(text: str, rule: WordRule = NEWEST_RULE) -> Iterator[tuple[int, int]]:
    """Where each word of the text starts and ends."""
    word, offset = regex.compile(WORD_PATTERNS[rule]), 0
    for piece in pieces(text, rule):
        for match in word.finditer(piece):
            yield offset + match.start(), offset + match.end()
        offset += len(piece)


def pieces(text: str, rule: WordRule) -> list[str]:
    """The text, cut wherever a word ends although no space or punctuation says so."""
    return [text] if rule == 1 else cut_between_words(text)


def with_first_word_rule(design_json: str) -> str:
    """A design that was stored before there were several rules, with each of its texts naming rule 1."""
    design = json.loads(design_json)
    texts = [page for page in design.get("stimuli", ()) if page.get("type") == "text"]
    for page in texts:
        page["word_rule"] = 1
    return json.dumps(design, ensure_ascii=False, separators=(",", ":")) if texts else design_json


def tidy(text: str) -> str:
    """The text with one spelling for accents, ligatures and line ends, and no control characters."""
    if len(text) > MAX_CHARACTERS:
        raise HeedlabError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    if not text.isprintable():
        text = _CONTROLS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", text)


def unbreak(text: str) -> str:
    """Rejoin words that were hyphenated at a line's end, as in text copied from a PDF.

    In English, the hyphen stays where both halves are words and the whole is not: eye-tracking, but
    extraction.
    """
    if not _BREAK_AFTER_HYPHEN.search(text):
        return text
    sample = {word for word in text[:SAMPLE_CHARACTERS].lower().split() if word.isalpha()}
    is_foreign = sample and english_share(sample) <= FOREIGN_SHARE
    known = {} if is_foreign else lexicon()

    def rejoin(match: regex.Match[str]) -> str:
        head, tail = match[1], match[2]
        is_compound = head.lower() in known and tail in known and head.lower() + tail not in known
        return f"{head}-{tail}" if is_compound or head.isupper() else head + tail

    return _BROKEN_WORD.sub(rejoin, text)
