"""Noun phrases by NLTK's chunker, which the baseline methods and the paper's methods choose among."""

from functools import cache
from typing import Any

from core.keywords import tagging

LONGEST_NOUN_PHRASE = 6  # words, as the grammar of word classes allows

# Each word class that a noun phrase can hold, as the grammars name it.
_PARTS = {
    **dict.fromkeys(tagging.NOUNS, "NOUN"),
    **dict.fromkeys(tagging.ADJECTIVES, "ADJ"),
    "x": "REPORT",  # a noun such as "paper", which is no phrase on its own
    tagging.AFTER_ELISION: "ELIDED",
}
_BY_CLASS = """NP: {<NOUN|ADJ|REPORT>{0,5}<NOUN>}
                   {<NOUN|ADJ>{1,5}<REPORT>}"""
_OTHER = "NP: {<ELIDED|NOUN><NOUN>{0,2}}"  # without word classes, up to three words with no stop word


def noun_phrases(tags: str, has_word_classes: bool) -> list[tuple[int, int]]:
    """The range of tokens of each noun phrase, given each token's word class."""
    chunker = _chunker(_BY_CLASS if has_word_classes else _OTHER)
    spans, offset = [], 0
    for clause in tags.split(tagging.PUNCTUATION):
        if clause:
            tree = chunker.parse(
                [(token, _PARTS.get(tag, "OTHER")) for token, tag in enumerate(clause, offset)]
            )
            spans += [(chunk[0][0], chunk[-1][0] + 1) for chunk in tree if isinstance(chunk, list)]
        offset += len(clause) + 1
    return spans


@cache
def _chunker(grammar: str) -> Any:
    from nltk import RegexpParser  # takes over a second to import, which the default method is spared

    return RegexpParser(grammar)
