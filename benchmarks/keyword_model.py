"""The keyphrase model's accuracy on corpora that it was not fitted on, and the fitting of the shipped model.

`python -m benchmarks.keyword_model` scores each corpus with a model fitted on the other five.
Two things are chosen among those five too, by leaving out each in turn: whether a corpus may adjust the
weights during the fitting, and whether whole noun phrases are favoured in long texts.
With `--save` it does the same with all six instead, and writes the model to assets/keywords/model.json.
"""

import json
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import product
from statistics import fmean

from core.keywords.document import analyse
from core.keywords.methods import fitted
from core.keywords.model import MODEL_FILE, KeywordModel
from core.keywords.ranking import heaviest, rank_text
from harness.keyword_scores import CORPORA, TOP, Example, phrase_f, read_examples
from harness.shared_data import SHARED_DATA

FOLDER = SHARED_DATA / "keyphrases"
SPARE = 2 * TOP  # phrases asked of each method, since some are the same once stemmed
BASELINES = ("tfidf", "textrank", "first")
YAKE_LENGTHS = (2, 3)


class Fitter:
    """Fits models on some of the corpora and scores them on others."""

    def __init__(self, corpora: dict[str, list[Example]]) -> None:
        from harness.keyword_fitting import fit, lessons_of

        lessons = {name: lessons_of(examples) for name, examples in corpora.items()}
        self._corpora = corpora
        self._documents = {
            name: [analyse(e.text, e.language) for e in found] for name, found in corpora.items()
        }
        self._fit = cache(lambda names, may_adjust: fit([lessons[name] for name in names], may_adjust))

    def model(self, names: tuple[str, ...]) -> KeywordModel:
        """A model that is fitted on these corpora, in the way that does best on each when it is left out."""

        def fitted_on(some: tuple[str, ...], way: tuple[bool, bool]) -> KeywordModel:
            may_adjust, in_long_texts = way
            return KeywordModel(self._fit(some, may_adjust), in_long_texts)

        def mean_left_out(way: tuple[bool, bool]) -> float:
            return fmean(self.score(fitted_on(without(name, names), way), name) for name in names)

        return fitted_on(names, max(product((False, True), (False, True)), key=mean_left_out))

    def score(self, model: KeywordModel, name: str) -> float:
        found = (
            heaviest(d, fitted.weigh(d, "phrase", model), "phrase", SPARE) for d in self._documents[name]
        )
        return phrase_f(([keyword.text for keyword in keywords] for keywords in found), self._corpora[name])


def without(name: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)


def baseline_f(name: str, examples: Sequence[Example]) -> float:
    found = (
        rank_text(analyse(example.text, example.language), name, "phrase", SPARE) for example in examples
    )
    return phrase_f(([keyword.text for keyword in keywords] for keywords in found), examples)


def yake_f(longest: int, examples: Sequence[Example]) -> float:
    import yake

    extractor = yake.KeywordExtractor(lan=examples[0].language_code, n=longest, top=SPARE)
    return phrase_f(
        ([phrase for phrase, _ in extractor.extract_keywords(e.text)] for e in examples), examples
    )


def print_row(name: str, scores: Sequence[float]) -> None:
    print(f"| {name} | {' | '.join(f'{score:.1f}' for score in [*scores, fmean(scores)])} |", flush=True)


def main() -> None:
    if not FOLDER.exists() or not find_spec("torch"):
        print(f"Skipped: this needs {FOLDER} and the `benchmarks` extra.")
        return
    corpora = {name: read_examples(FOLDER / file) for name, file in CORPORA.items()}
    fitter = Fitter(corpora)
    if "--save" in sys.argv:
        MODEL_FILE.write_text(json.dumps(fitter.model(tuple(corpora))._asdict(), indent=2) + "\n", "utf-8")
        return

    print(f"| phrase F1@10 | {' | '.join(corpora)} | mean |\n|{'---|' * (len(corpora) + 2)}")
    held_out = [fitter.score(fitter.model(without(name, corpora)), name) for name in corpora]
    print_row("heedlab, fitted on the other five", held_out)
    for name in BASELINES:
        print_row(name, [baseline_f(name, examples) for examples in corpora.values()])
    if find_spec("yake"):
        best = [max(yake_f(longest, examples) for longest in YAKE_LENGTHS) for examples in corpora.values()]
        print_row("YAKE, its better setting", best)


if __name__ == "__main__":
    main()
