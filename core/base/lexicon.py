"""English words and their word classes. `core.keywords.tagging` says what the class letters mean."""

import gzip
from collections.abc import Collection
from functools import cache

from core.base.paths import ASSETS

# The lexicon has over 90% of an English text's distinct words, and 35% of a French one's.
ENGLISH_SHARE, FOREIGN_SHARE = 0.7, 0.4


@cache
def closed_classes() -> dict[str, str]:
    return _read((ASSETS / "keywords" / "english.txt").read_text("utf-8"))


@cache
def lexicon() -> dict[str, str]:
    packed = (ASSETS / "keywords" / "lexicon.txt.gz").read_bytes()
    return _read(gzip.decompress(packed).decode()) | closed_classes()


def english_share(words: Collection[str]) -> float:
    """The share of these lower-case words that the lexicon has."""
    return sum(map(lexicon().__contains__, words)) / max(len(words), 1)


def _read(lines: str) -> dict[str, str]:
    classes: dict[str, str] = {}
    for line in lines.splitlines():
        if not line.startswith("#"):
            classes.update(dict.fromkeys(line[2:].split(), line[0]))
    return classes
