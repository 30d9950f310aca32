"""TextRank (Mihalcea and Tarau, 2004): PageRank over the nouns and adjectives that stand side by side.

The settings are the paper's best: links have no direction or weight, and join only neighbours. Phrases are
the longest runs of such words, each with the sum of its words' scores, as in pke (Boudin, 2016).
"""

from collections import Counter
from itertools import groupby, pairwise

import numpy as np

from core.keywords import tagging
from core.keywords.document import Document, Scores, Unit
from core.keywords.ngrams import LONGEST_TOKENS

DAMPING = 0.85
ROUNDS = 30  # the original converges in 20 to 30
# In a long text a sum favours any chance pile of frequent words, so there a phrase must be repeated.
LONG_TEXT_TOKENS, LONG_TEXT_USES = 1500, 3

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
    runs = Counter(tuple(run)[:LONGEST_TOKENS] for in_graph, run in groupby(nodes, bool) if in_graph)
    least_uses = min(LONG_TEXT_USES, max(runs.values(), default=0)) if len(nodes) > LONG_TEXT_TOKENS else 1
    return {
        " ".join(run): sum(words[term] for term in run) for run, uses in runs.items() if uses >= least_uses
    }
