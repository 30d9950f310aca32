"""TextRank (Mihalcea and Tarau, 2004): PageRank over the nouns and adjectives that stand side by side.

The settings are the paper's best: links have no direction or weight, and join only neighbours. Phrases are
the runs of its top words in the text, each with the sum of its words' scores, as in pke (Boudin, 2016).
"""

from itertools import groupby, pairwise

import numpy as np

from core.keywords import tagging
from core.keywords.document import Document, Scores, Unit
from core.keywords.ngrams import LONGEST_TOKENS

DAMPING = 0.85
ROUNDS = 30  # the original converges in 20 to 30
TOP_SHARE = 1 / 3  # of the graph's words, which make up the phrases

_NODE_CLASSES = tagging.NOUNS + tagging.ADJECTIVES + tagging.WORDS_OF_REPORT


def weigh(document: Document, unit: Unit) -> Scores:
    nodes = [
        term if tag in _NODE_CLASSES else "" for term, tag in zip(document.terms, document.tags, strict=True)
    ]
    words = _pagerank(nodes)
    return words if unit == "word" else _phrases(nodes, words)


def _pagerank(nodes: list[str]) -> Scores:
    """`nodes` has each token's term, or "" for a token that is not in the graph. Linked words average 1."""
    number = {term: index for index, term in enumerate(dict.fromkeys(filter(None, nodes)))}
    links = {(number[a], number[b]) for a, b in pairwise(nodes) if a and b and a != b}
    source, target = np.array(sorted(links | {(b, a) for a, b in links}), int).reshape(-1, 2).T
    handed_on = DAMPING / np.bincount(source)[source]
    score: np.ndarray = np.ones(len(number))
    for _ in range(ROUNDS):
        score = np.bincount(target, score[source] * handed_on, len(number)) + (1 - DAMPING)
    return dict(zip(number, score.round(9).tolist(), strict=True))


def _phrases(nodes: list[str], words: Scores) -> Scores:
    kept = round(TOP_SHARE * len(words)) or 1
    top = set(sorted(words, key=words.__getitem__, reverse=True)[:kept])
    runs = [list(run)[:LONGEST_TOKENS] for is_top, run in groupby(nodes, top.__contains__) if is_top]
    return {" ".join(run): sum(words[term] for term in run) for run in runs}
