"""What a word is, for the reading page and for every keyword method alike."""

import unicodedata

import regex

from core.base.errors import HeedlabError
from core.base.lexicon import lexicon

MAX_CHARACTERS = 10_000_000
HYPHENS = "-\u2010\u2011"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*+"
# A word runs on through hyphens, soft hyphens and apostrophes, and through the marks in 3.5 and 1,000.
WORD_PATTERN = rf"{_LETTERS}(?:(?:[{HYPHENS}'’_\u00ad]|(?<=\d)[.,](?=\d)){_LETTERS})*+(?:\+\+|(?<=\b[CF])#)?"
WORD = regex.compile(WORD_PATTERN)

# With a terminal's colour codes.
_CONTROLS = regex.compile(r"\x1b\[[0-9;]{0,20}m|[\0-\x08\x0e-\x1f\x7f\ufeff\u200b\u2060\ufdd0-\ufdef\p{Cs}]")
_BROKEN = regex.compile(rf"\b(\p{{L}}++)[{HYPHENS}\u00ad][ \t]*+\n[ \t]*+(\p{{Ll}}++)")


def tidy(text: str) -> str:
    """One spelling for accents and line ends, and no control characters."""
    if len(text) > MAX_CHARACTERS:
        raise HeedlabError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    if not text.isprintable():
        text = _CONTROLS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def unbreak(text: str) -> str:
    """Rejoin words that were hyphenated at a line's end, as in text copied from a PDF.

    The hyphen stays where both halves are words and the whole is not: eye-tracking, but extraction.
    """

    def rejoin(match: regex.Match[str]) -> str:
        head, tail, known = match[1], match[2], lexicon()
        compound = head.lower() in known and tail in known and head.lower() + tail not in known
        return head + "-" * (compound or head.isupper()) + tail

    return _BROKEN.sub(rejoin, text) if "\n" in text else text
