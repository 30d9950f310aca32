"""Noun phrases, which the baseline methods and the paper's methods choose among.

They are found by regular expressions over a text's word classes, which `core.keywords.tagging` explains.
"""

import re

from core.keywords import tagging

LONGEST_NOUN_PHRASE = 6  # words
LONGEST_WITHOUT_CLASSES = 3  # words, in a language in which any word but a stop word passes for a noun

_NOUN = tagging.NOUNS.replace(tagging.AFTER_ELISION, "")
_MODIFIER = _NOUN + tagging.ADJECTIVES
_REPORT = "x"  # a noun such as "paper", which is no phrase on its own
_BY_CLASS = (
    re.compile(f"[{_MODIFIER}{_REPORT}]{{0,{LONGEST_NOUN_PHRASE - 1}}}[{_NOUN}]"),
    re.compile(f"[{_MODIFIER}]{{1,{LONGEST_NOUN_PHRASE - 1}}}{_REPORT}"),
)
_WITHOUT_CLASSES = (re.compile(f"[{tagging.NOUNS}][{_NOUN}]{{0,{LONGEST_WITHOUT_CLASSES - 1}}}"),)


def noun_phrases(tags: str, has_word_classes: bool) -> list[tuple[int, int]]:
    """The range of tokens of each noun phrase, in order. A rule gets only what earlier rules have left."""
    spans = []
    for rule in _BY_CLASS if has_word_classes else _WITHOUT_CLASSES:
        spans += [found.span() for found in rule.finditer(tags)]
        tags = rule.sub(lambda found: tagging.PUNCTUATION * len(found[0]), tags)
    return sorted(spans)
