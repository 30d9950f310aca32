"""The keyphrase model's accuracy on corpora that it was not fitted on, and the fitting of the shipped model.

`python -m benchmarks.keyword_model` scores each corpus with a model fitted on the other five.
With `--save` it fits one on all six instead, and writes it to assets/keywords/model.json.
"""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from statistics import fmean

from core.base.paths import ROOT
from core.keywords.document import analyse
from core.keywords.methods import fitted
from core.keywords.model import MODEL_FILE, Model
from core.keywords.ranking import heaviest, rank_text
from harness.keyword_scores import CORPORA, TOP, Example, phrase_f, read_examples

FOLDER = ROOT.parent / "shared" / "data" / "keyphrases"
SPARE = 3 * TOP  # phrases asked of each method, since some are the same once stemmed
BASELINES = ("tfidf", "textrank", "first")
YAKE_LENGTHS = (2, 3)


def by_model(model: Model, example: Example) -> list[str]:
    document = analyse(example.text, example.language)
    weights = fitted.weigh(document, "phrase", model)
    return [keyword.text for keyword in heaviest(document, weights, "phrase", SPARE)]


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
    from harness.keyword_fitting import fit, lessons_of

    corpora = {name: read_examples(FOLDER / file) for name, file in CORPORA.items()}
    lessons = {name: lessons_of(examples) for name, examples in corpora.items()}
    if "--save" in sys.argv:
        fit(list(lessons.values())).save(MODEL_FILE)
        return

    print(f"| phrase F1@10 | {' | '.join(corpora)} | mean |\n|{'---|' * (len(corpora) + 2)}")
    held_out = []
    for name, examples in corpora.items():
        model = fit([lessons[other] for other in corpora if other != name])
        held_out.append(phrase_f([by_model(model, example) for example in examples], examples))
    print_row("heedlab, fitted on the other five", held_out)
    for name in BASELINES:
        print_row(name, [baseline_f(name, examples) for examples in corpora.values()])
    if find_spec("yake"):
        best = [max(yake_f(longest, examples) for longest in YAKE_LENGTHS) for examples in corpora.values()]
        print_row("YAKE, its better setting", best)


if __name__ == "__main__":
    main()
