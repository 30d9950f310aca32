"""English words and their word classes. `core.keywords.tagging` says what the class letters mean."""

import gzip
from collections.abc import Collection
from functools import cache

from core.base.paths import ASSETS

# A text is English if the lexicon has the first share of its distinct words, and foreign if it has no more
# than the second. It has over 90% of an English text's, and 35% of a French one's.
ENGLISH_SHARE, FOREIGN_SHARE = 0.7, 0.4


@cache
def closed_classes() -> dict[str, str]:
    """The class letter of each function word, such as an article or a preposition."""
    return _read((ASSETS / "keywords" / "english.txt").read_text("utf-8"))


@cache
def lexicon() -> dict[str, str]:
    """The class letter of every English word that Heedlab knows."""
    packed = (ASSETS / "keywords" / "lexicon.txt.gz").read_bytes()
    return _read(gzip.decompress(packed).decode()) | closed_classes()


def english_share(words: Collection[str]) -> float:
    """The share of these lower-case words that the lexicon has."""
    known = lexicon()
    return sum(word in known for word in words) / max(len(words), 1)


def _read(lines: str) -> dict[str, str]:
    """Read a word list, in which a line is a class letter, a space, and words of that class."""
    classes: dict[str, str] = {}
    for line in lines.splitlines():
        if not line.startswith("#"):
            classes.update(dict.fromkeys(line[2:].split(), line[0]))
    return classes
