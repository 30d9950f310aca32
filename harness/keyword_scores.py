"""Scoring keywords against a corpus's own."""

import re
from functools import cache

from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.keywords.document import Unit

TOP = 10


_stem = cache(PorterStemmer().stem)


def _tokens(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())


def f_at_10(keywords: list[str], gold: list[str], unit: Unit) -> float:
    """The top ten distinct Porter stems, or stemmed phrases, against the indexers'. P is hits / 10."""
    if unit == "word":
        found = [_stem(token) for keyword in keywords for token in _tokens(keyword)]
        right = {_stem(t) for key in gold for t in _tokens(key) if len(t) > 1 and t not in ENGLISH_STOP_WORDS}
    else:
        found = [" ".join(map(_stem, _tokens(keyword))) for keyword in keywords]
        right = {" ".join(map(_stem, _tokens(key))) for key in gold}
    return 200 * len(right.intersection(list(dict.fromkeys(found))[:TOP])) / (TOP + len(right))
