"""Fitting the keyphrase model to texts whose keyphrases are known. Needs the `train` extra.

Corpora disagree: crowd workers pick single words, and authors pick phrases. So during the fitting, each
corpus may adjust the weights to its own taste, at a cost. Only the weights that they share are kept.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from core.keywords.document import Document, analyse
from core.keywords.features import describe
from core.keywords.matching import stems
from harness.keyword_scores import Example

STEPS = 300
TEXTS_PER_STEP = 24
PHRASES_PER_TEXT = 300  # of a longer text, its keyphrases and a weighted sample of the others are kept
LEARNING_RATE = 0.02
WEIGHT_DECAY = 0.1
ADJUSTMENT_COST = 0.01  # times the sum of the squares of a corpus's adjustments
LEAST_SCALE = 0.25  # features are divided by their standard deviation, but a rare flag is not blown up
TEXTS_FOR_SCALE = 200
SEED = 0

FEATURES = list(describe(Document("Any English text", "english")))
_IN_ANY_LANGUAGE = np.isin(FEATURES, list(describe(Document("Un texto cualquiera", "spanish"))))


class Lesson(NamedTuple):
    """One text as the fitting sees it, padded to PHRASES_PER_TEXT."""

    features: np.ndarray  # [phrases, features]
    is_key: np.ndarray
    stands_for: np.ndarray  # how many of the text's phrases each row stands for; 0 for padding


def lessons_of(examples: Iterable[Example]) -> list[Lesson]:
    """Each text that holds one of its keyphrases, twice: with its word classes and without.

    So the model also learns from English how to do without word classes, as other languages must.
    """
    random, lessons = np.random.default_rng(SEED), []
    for example in examples:
        document = analyse(example.text, example.language)
        is_key = _keyphrases_among_ngrams(document, example)
        if is_key.any():
            described, absent = describe(document), np.zeros(len(is_key))
            table = np.array([described.get(name, absent) for name in FEATURES], np.float32).T
            for features in (table, table * _IN_ANY_LANGUAGE):
                lessons.append(_sampled(features, is_key, document, random))
    return lessons


def fit(corpora: Sequence[Sequence[Lesson]], may_adjust: bool) -> dict[str, float]:
    """Raise the keyphrases' share of each text's softmax. Every corpus counts the same, whatever its size."""
    lessons = [lesson for corpus in corpora for lesson in corpus]
    features, is_key, stands_for = (torch.tensor(np.array(part)) for part in zip(*lessons, strict=True))
    corpus_of = torch.tensor([number for number, corpus in enumerate(corpora) for _ in corpus])
    chances = 1 / torch.bincount(corpus_of)[corpus_of]

    torch.manual_seed(SEED)
    sample = torch.multinomial(chances, TEXTS_FOR_SCALE, replacement=True)
    scale = features[sample][stands_for[sample] > 0].std(dim=0).clamp(min=LEAST_SCALE)
    shared = torch.zeros(len(FEATURES), requires_grad=True)
    own = torch.zeros(len(corpora), len(FEATURES), requires_grad=True)
    optimiser = torch.optim.AdamW([shared, own], weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=STEPS)
    for _ in range(STEPS):
        texts = torch.multinomial(chances, TEXTS_PER_STEP, replacement=True)
        adjustments = (own - own.mean(dim=0))[corpus_of[texts]] * may_adjust
        scores = (features[texts] @ ((shared + adjustments) / scale)[:, :, None]).squeeze(-1)
        log_shares = scores - torch.logsumexp(scores + stands_for[texts].log(), dim=1, keepdim=True)
        loss = -(log_shares * is_key[texts]).sum(dim=1) / is_key[texts].sum(dim=1)
        optimiser.zero_grad()
        (loss + ADJUSTMENT_COST * adjustments.square().sum(dim=1)).mean().backward()
        optimiser.step()
        schedule.step()
    return {name: round(weight, 3) for name, weight in zip(FEATURES, (shared / scale).tolist(), strict=True)}


def _keyphrases_among_ngrams(document: Document, example: Example) -> np.ndarray:
    wanted = {stems(phrase, example.language) for phrase in example.keyphrases}
    ngrams = document.ngrams
    _, first_uses = np.unique(ngrams.phrase, return_index=True)
    spans = zip(ngrams.start[first_uses], ngrams.end[first_uses], strict=True)
    written = (document.tokenizer.bare(" ".join(document.written[start:end])) for start, end in spans)
    return np.array([stems(phrase, example.language) in wanted for phrase in written], bool)


def _sampled(
    features: np.ndarray, is_key: np.ndarray, document: Document, random: np.random.Generator
) -> Lesson:
    """The keyphrases, the most used phrases, which are their real rivals, and a random share of the rest."""
    uses = np.bincount(document.ngrams.phrase)
    order = np.lexsort((random.random(len(uses)), -uses, ~is_key))
    sure, rest = order[: PHRASES_PER_TEXT // 2], order[PHRASES_PER_TEXT // 2 :]
    drawn = random.permutation(rest)[: PHRASES_PER_TEXT // 2]
    rows = np.zeros(PHRASES_PER_TEXT, int)
    rows[: len(sure) + len(drawn)] = np.concatenate((sure, drawn))
    stands_for = np.zeros(PHRASES_PER_TEXT, np.float32)
    stands_for[: len(sure)] = 1
    stands_for[len(sure) : len(sure) + len(drawn)] = len(rest) / max(len(drawn), 1)
    return Lesson(features[rows], is_key[rows] & (stands_for > 0), stands_for)
