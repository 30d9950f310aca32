"""Corpora with known keyphrases, and the scores of a method on them."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.keywords.document import Unit
from core.keywords.languages import NAMES_BY_CODE
from core.keywords.matching import match

TOP = 10
# The file of each sample of Campos and others' collection, by the corpus's usual name.
CORPORA = {
    "kdd": "kdd.jsonl",
    "SemEval2017": "SemEval2017.jsonl",
    "KPCrowd": "500N-KPCrowd-v1.1.jsonl",
    "Nguyen2007": "Nguyen2007.jsonl",
    "theses100": "theses100.jsonl",
    "WikiNews": "WikiNews.jsonl",
}


class Example(NamedTuple):
    text: str
    keyphrases: list[str]
    language_code: str

    @property
    def language(self) -> str:
        return NAMES_BY_CODE[self.language_code]


def read_examples(file: Path) -> list[Example]:
    """JSON Lines with `keyphrases`, and either `text` and `language` or Inspec's `title` and `abstract`."""
    records = map(json.loads, file.read_text("utf-8").strip().split("\n"))
    return [
        Example(r.get("text") or f"{r['title']}. {r['abstract']}", r["keyphrases"], r.get("language", "en"))
        for r in records
    ]


def phrase_f(found: Iterable[Sequence[str]], examples: Sequence[Example]) -> float:
    """The mean F1 of each text's top ten distinct phrases, in percent, by exact match of Snowball stems."""
    pairs = zip(found, examples, strict=True)
    return 100 * fmean(match(phrases, one.keyphrases, one.language, TOP).f for phrases, one in pairs)


def inspec_f(found: Iterable[Sequence[str]], examples: Sequence[Example], unit: Unit) -> float:
    """The mean F of each text's top ten distinct Porter stems, or stemmed phrases, in percent.

    Precision is always out of ten, and a keyphrase that the text lacks counts against recall.
    """
    return fmean(_inspec_f(ours, one.keyphrases, unit) for ours, one in zip(found, examples, strict=True))


def _inspec_f(keywords: Sequence[str], gold: Sequence[str], unit: Unit) -> float:
    if unit == "word":
        found = [_porter(token) for keyword in keywords for token in _tokens(keyword)]
        words = [token for key in gold for token in _tokens(key)]
        right = {_porter(word) for word in words if len(word) > 1 and word not in ENGLISH_STOP_WORDS}
    else:
        found = [" ".join(map(_porter, _tokens(keyword))) for keyword in keywords]
        right = {" ".join(map(_porter, _tokens(key))) for key in gold}
    return 200 * len(right.intersection(list(dict.fromkeys(found))[:TOP])) / (TOP + len(right))


_porter = cache(PorterStemmer().stem)


def _tokens(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())
