"""Every short run of words that could be a keyphrase, whatever its grammar."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from core.keywords import tagging

LONGEST_TOKENS = 5
MOST_LINKS = 2  # stop words and numbers within one phrase, as in "forum de la langue"
OPENING_TOKENS = 1500  # a phrase of several words that first stands later than this must stand twice
_ENGLISH_LINKS = "pdct#"  # the classes that may stand within an English phrase, besides content words
_OTHER_LINKS = "o#"


@dataclass(frozen=True, eq=False)
class Ngrams:
    """The distinct phrases, in the order of their first use, and each use of one."""

    terms: list[str]
    phrase: np.ndarray  # for each use, the index in `terms`
    start: np.ndarray  # for each use, its first token
    end: np.ndarray  # for each use, the token after its last

    @cached_property
    def tokens_of_uses(self) -> tuple[np.ndarray, np.ndarray]:
        """Two columns with a row for each token of each use: the use, and the token."""
        use, place = np.nonzero(np.arange(LONGEST_TOKENS) < (self.end - self.start)[:, None])
        return use, self.start[use] + place

    def best_at_tokens(self, scores: np.ndarray) -> np.ndarray:
        """For each token that is in a phrase, the highest scoring phrase that holds it there."""
        use, token = self.tokens_of_uses
        worst_first = np.argsort(scores)
        standing = np.argsort(worst_first)
        best = np.zeros(self.end.max(initial=0), int)
        np.maximum.at(best, token, standing[self.phrase[use]])
        return worst_first[best]


def in_classes(tags: str, classes: str) -> np.ndarray:
    """For each letter of `tags`, whether it is one of `classes`."""
    wanted = np.zeros(128, bool)
    wanted[list(classes.encode())] = True
    return wanted[np.frombuffer(tags.encode(), np.uint8)]


def find_ngrams(spellings: Sequence[str], tags: str, is_english: bool) -> Ngrams:
    """The runs that start on a content word, end on one or on a number, and cross no punctuation.

    `spellings` has each token's `in_phrase`, and `tags` its class.
    """
    padded = tags + tagging.PUNCTUATION * LONGEST_TOKENS
    content = ~in_classes(
        padded, tagging.STOP_CLASSES + tagging.NUMBER + tagging.ADDRESS + tagging.PUNCTUATION
    )
    link = in_classes(padded, _ENGLISH_LINKS if is_english else _OTHER_LINKS)
    starts = np.flatnonzero(content)
    ahead = starts[:, None] + np.arange(LONGEST_TOKENS)  # a row of tokens for each start
    unbroken = np.logical_and.accumulate((content | link)[ahead], axis=1)
    may_end = content[ahead] | (in_classes(padded, tagging.NUMBER)[ahead] & content[ahead - 1])
    row, last = np.nonzero(unbroken & may_end & (link[ahead].cumsum(axis=1) <= MOST_LINKS))
    start = starts[row]
    end = start + last + 1

    used = [" ".join(spellings[a:b]) for a, b in zip(start.tolist(), end.tolist(), strict=True)]
    first_use: dict[str, int] = {}
    phrase = np.fromiter(map(first_use.setdefault, used, count()), int, len(used))
    if len(tags) > OPENING_TOKENS:
        kept = (np.bincount(phrase)[phrase] > 1) | (last == 0) | (start < OPENING_TOKENS)
        phrase, start, end = phrase[kept], start[kept], end[kept]
    firsts, phrase = np.unique(phrase, return_inverse=True)
    return Ngrams([used[use] for use in firsts.tolist()], phrase, start, end)
