"""How long a word would be read if only its length and its frequency mattered.

Long and rare words are read for longer whatever they mean (Kliegl, Grabner, Rolfs and Engbert, 2004), so
under a spotlight only time beyond that says that a word mattered to the reader.
"""

import numpy as np

from core.keywords.document import Document
from core.keywords.languages import RAREST_SHARE

SHRINKAGE = 0.02  # the ridge penalty, which keeps the slopes of a very short text near 0


def word_traits(document: Document) -> np.ndarray:
    """[words, 2]: the logarithm of each word's length, and the common logarithm of its general frequency."""
    bare = [document.tokenizer.bare(document.written[token]) for token in document.words]
    shares = [document.language.shares.get(word.casefold().replace("’", "'"), RAREST_SHARE) for word in bare]
    return np.column_stack((np.log([len(word) for word in bare]), np.log10(shares)))


def relative_times(traits: np.ndarray, total_ms: np.ndarray, for_traits: np.ndarray) -> np.ndarray:
    """Fit words' traits to their times, and predict those `for_traits`, as multiples of the mean time.

    The regression is Poisson's, which predicts a mean and takes the zeros of skipped words as they are.
    """
    from sklearn.linear_model import PoissonRegressor  # slow to import, and only spotlight reading needs it

    centre = traits.mean(axis=0)
    model = PoissonRegressor(alpha=SHRINKAGE).fit(traits - centre, total_ms / total_ms.mean())
    return model.predict(for_traits - centre)


def expected_ms(document: Document, total_ms: np.ndarray) -> np.ndarray:
    """[readers, words]: each reader's own time on the text, shared out as length and frequency predict.

    The prediction is fitted on these readers' `total_ms`, in which a slow reader counts like any other.
    The first word has none, and is NaN: readers rest on it while they get ready.
    """
    traits, total_ms = word_traits(document)[1:], total_ms[:, 1:]
    expected = np.full((len(total_ms), 1 + len(traits)), np.nan)
    if (has_read := total_ms.any(axis=1)).any():
        own_mean = total_ms[has_read].mean(axis=1, keepdims=True)
        usual = (total_ms[has_read] / own_mean).mean(axis=0)
        expected[has_read, 1:] = own_mean * relative_times(traits, usual, traits)
    return expected
