"""English words and their word classes. `core.keywords.tagging` says what the class letters mean."""

import gzip
from functools import cache

from core.base.paths import ASSETS


@cache
def closed_classes() -> dict[str, str]:
    return _read((ASSETS / "keywords" / "english.txt").read_text("utf-8"))


@cache
def lexicon() -> dict[str, str]:
    packed = (ASSETS / "keywords" / "lexicon.txt.gz").read_bytes()
    return _read(gzip.decompress(packed).decode()) | closed_classes()


def _read(lines: str) -> dict[str, str]:
    classes: dict[str, str] = {}
    for line in lines.splitlines():
        if not line.startswith("#"):
            classes.update(dict.fromkeys(line[2:].split(), line[0]))
    return classes
