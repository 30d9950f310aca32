"""Every short run of words that could be a keyphrase, whatever its grammar."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, count

import numpy as np

from core.keywords import tagging

LONGEST_TOKENS = 5
MOST_LINKS = 2  # stop words and numbers within one phrase, as in "forum de la langue"
OPENING_TOKENS = 1500  # a phrase of several words that first stands later than this must stand twice
_ENGLISH_LINKS = "pdct#"  # the classes that may stand within an English phrase, besides content words
_OTHER_LINKS = "oj#"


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


@cache
def class_table(letters: str) -> np.ndarray:
    """For the code of each ASCII letter, whether it is one of `letters`."""
    return np.isin(np.arange(128), codes(letters))


def codes(letters: str) -> np.ndarray:
    """A string of word classes or shapes as numbers, with which to look them up in a `class_table`."""
    return np.frombuffer(letters.encode(), np.uint8)


def find_ngrams(spellings: Sequence[str], tags: str, is_english: bool) -> Ngrams:
    """The runs that start on a content word, end on one or on a number, and cross no punctuation.

    `spellings` has each token's `in_phrase`, and `tags` its class.
    """
    start, end = _runs(tags, _ENGLISH_LINKS if is_english else _OTHER_LINKS)
    used = [" ".join(spellings[a:b]) for a, b in zip(start.tolist(), end.tolist(), strict=True)]
    first_uses: dict[str, int] = {}
    first_use = np.fromiter(map(first_uses.setdefault, used, count()), int, len(used))
    is_first = first_use == np.arange(len(used))
    if len(tags) > OPENING_TOKENS:
        kept = (np.bincount(first_use)[first_use] > 1) | (end - start == 1) | (start < OPENING_TOKENS)
        is_first &= kept
        first_use, start, end = first_use[kept], start[kept], end[kept]
    phrase = (is_first.cumsum() - 1)[first_use]
    return Ngrams(list(compress(used, is_first.tolist())), phrase, start, end)


def _runs(tags: str, link_classes: str) -> tuple[np.ndarray, np.ndarray]:
    """The first token of each run, and the token after its last."""
    classes = codes(tags + tagging.PUNCTUATION * LONGEST_TOKENS)
    content, link = (
        class_table(tagging.CONTENT_CLASSES).take(classes),
        class_table(link_classes).take(classes),
    )
    may_end = content.copy()
    may_end[1:] |= content[:-1] & (classes[1:] == ord(tagging.NUMBER))
    # A link spends one of the run's allowance, and any other token that is no content word spends all of it.
    spent = np.where(content, 0, np.where(link, 1, MOST_LINKS + 1)).cumsum()
    starts = content.nonzero()[0]
    lasts = starts[:, None] + np.arange(LONGEST_TOKENS)  # a row of possible last tokens for each start
    row, column = (may_end[lasts] & (spent[lasts] - spent[starts, None] <= MOST_LINKS)).nonzero()
    return starts[row], starts[row] + column + 1
