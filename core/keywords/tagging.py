"""English noun phrases, from a lexicon and a few rules of context.

Each token has a one-letter class, so a text is a string of classes and the rules are regular expressions.

    N noun        J adjective     V verb        R adverb      E -ed form     # number    . punctuation
    A, S  noun or verb, usually a noun (singular, plural)     B, Z  the same, usually a verb
    G -ing form   H -ing form that is also a noun             K adjective or verb
    q, x  an adjective and a noun of report, such as "proposed" and "paper"

Stop words: d determiner, p preposition, t "to", m modal, w subject, b "be" or "have", c conjunction,
r adverb, o any other. In other languages a word is N, or L after an elided article, or the stop word o.
"""

import re

from core.base.lexicon import lexicon

STOP_CLASSES = "dptmwbcro"

_ENDING = re.compile(
    r"..(?:(?P<J>al|ic|ous|ive|able|ible|less|ar|ful|wise)|(?P<R>.ly)|(?P<H>.ing)|(?P<E>[^e]ed))$"
)
# In order. Each rule settles the tokens that it matches.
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
NOUN_PHRASE = re.compile(r"[NASHJKx]{0,5}[NASH]|[NASHJK]{1,5}x")
CONTENT_RUN = re.compile(r"[LN]N{0,2}")  # stands in for noun phrases in other languages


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
