"""Word classes: for English from a lexicon and a few rules of context, and for German from its capitals.

Each token has a one-letter class, so a text is a string of classes and the rules are regular expressions.

    N  noun                    A, S  noun or verb, usually a noun (singular, plural)
    V  verb                    B, Z  noun or verb, usually a verb (singular, plural)
    J  adjective               K     adjective or verb
    R  adverb                  G, H  -ing form; H is also a noun
    E  -ed form                q, x  an adjective and a noun of report, such as "proposed" and "paper"
    #  number or lone capital  @     part of a web or e-mail address
    .  punctuation

The stop words are: d determiner, p preposition, t "to", m modal, w subject, b "be" or "have", c conjunction,
r adverb, and o any other.

In other languages a word is N, or L after an elided article (as in "l'analyse"). A stop word is o, or j if it
joins nouns into one term (as in "sistema de salud").
"""

import re
from collections.abc import Sequence

from core.base.lexicon import lexicon

NOUN, AFTER_ELISION, OTHER_STOP_WORD, JOINER, NUMBER, ADDRESS, PUNCTUATION = "NLoj#@."
STOP_CLASSES = "dptmwbcroj"
NOUNS = "NASHL"
ADJECTIVES = "JK"
VERBS = "VBZ"
WORDS_OF_REPORT = "qx"
CONTENT_CLASSES = NOUNS + ADJECTIVES + VERBS + WORDS_OF_REPORT + "REG"

# The group's name is the class of an unknown word with that ending.
_ENDING = re.compile(
    r"..(?:(?P<J>al|ic|ous|ive|able|ible|less|ar|ful|wise)|(?P<R>.ly)|(?P<H>.ing)|(?P<E>[^e]ed))$"
)
_GERMAN_ADJECTIVE_ENDINGS = ("e", "em", "en", "er", "es")  # which an adjective has before its noun
# The rules apply in order, and each gives the tokens that it matches a settled class. A pattern starts with
# the token's own classes; `(?<=d.)` then says that a d comes before it, and `(?=d)` that one comes after.
_RULES = [
    (re.compile(pattern), settled)
    for pattern, settled in (
        (r"[ABKSZ](?:(?<=[mw].)|(?<=[mw][Rr].))", "V"),  # we model, can also present
        (r"[ABK](?<=t.)(?:(?<=[BK])|(?=[dJq]))", "V"),  # to control large
        (r"[ABKSZGHE](?=d)", "V"),  # models the
        (r"[SZ](?<=[xw].)", "V"),  # paper reviews
        (r"[BZ](?:(?<=[dpJKq].)|(?=[b.]|p[^d])(?<=[NA].))", "N"),  # the estimate, error estimates are
        (r"[EG](?<=[dpJq.,].)(?<!p[G])(?=[NASJH])", "J"),  # a distributed system
        (r"[GH](?<=[bRr].)", "V"),  # is learning
        (r"G(?<=[NAJ].)(?=[.bpc])", "N"),  # signal denoising is
    )
]


def guess_class(word: str, lower: str) -> str:
    """The class of a word that the lexicon lacks. `lower` is its lower case, with plain hyphens."""
    if "-" in lower:
        last = lower.rpartition("-")[2]
        return "N" if (lexicon().get(last) or guess_class(last, last)) in "NASHGBZx" else "J"
    if word[1:] != lower[1:]:
        return "N"
    ending = _ENDING.search(lower[-8:])
    return (ending and ending.lastgroup) or "N"


def settle(classes: str) -> str:
    """The classes once context has told nouns from verbs."""
    for rule, settled in _RULES:
        classes = rule.sub(settled, classes)
    return classes


def settle_german(classes: str, words: Sequence[str]) -> str:
    """German nouns have capitals. Any other content word is an adjective before a noun, or else a verb."""
    settled = list(classes)
    leads_to_noun = False
    for token in reversed(range(len(words))):
        if classes[token] == NOUN and words[token].islower():
            is_adjective = leads_to_noun and words[token].endswith(_GERMAN_ADJECTIVE_ENDINGS)
            settled[token] = "J" if is_adjective else "V"
        leads_to_noun = settled[token] in "NJ"
    return "".join(settled)
