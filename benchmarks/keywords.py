"""Text-only keywords beside YAKE: accuracy on Inspec, speed on abstracts and long texts, and start-up time.

`python -m benchmarks.keywords [train]` scores Inspec's dev.jsonl, or its train.jsonl.
`benchmarks.keyword_model` scores the six other corpora.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from core.base.paths import ROOT
from core.keywords.document import Unit, analyse
from core.keywords.methods import TEXT_METHODS
from core.keywords.ranking import rank_text
from harness.keyword_scores import CORPORA, TOP, inspec_f, read_examples
from harness.shared_data import SHARED_DATA

UNITS: tuple[Unit, ...] = ("word", "phrase")
ROUNDS = 3  # of each timing, taken in turns with the peer's
TIMED_ABSTRACTS, TIMED_PAPERS = 300, 10
YAKE_SCRIPT = "import sys, yake; yake.KeywordExtractor(n=1).extract_keywords(open(sys.argv[1]).read())"
Extractor = Callable[[str], list[str]]


def heedlab_for(method: str, unit: Unit) -> Extractor:
    return lambda text: [keyword.text for keyword in rank_text(analyse(text), method, unit, TOP)]


def yake_for(unit: Unit) -> Extractor:
    import yake

    extractor = yake.KeywordExtractor(n=1 if unit == "word" else 3, top=3 * TOP)
    return lambda text: [keyword for keyword, _ in extractor.extract_keywords(text)]


def summa_for(unit: Unit) -> Extractor:
    from summa import keywords

    return lambda text: keywords.keywords(text, ratio=1 if unit == "word" else 0.2, split=True)


def cpu_seconds(extract: Extractor, texts: Sequence[str]) -> float:
    """The time for all the texts, with word lists loaded but no word remembered from an earlier round."""
    extract("The word lists load on first use.")
    analyse("The English tokenizer").tokenizer.tokens.cache_clear()
    start = time.process_time()
    for text in texts:
        extract(text)
    return time.process_time() - start


def command_seconds(*arguments: str) -> float:
    """The CPU time of a new Python process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, cwd=ROOT)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def in_turns(ours: Callable[[], float], peer: Callable[[], float]) -> tuple[float, float]:
    """The median of each timing."""
    our_times, peer_times = zip(*[(ours(), peer()) for _ in range(ROUNDS)], strict=True)
    return median(our_times), median(peer_times)


def print_accuracy(file: Path) -> None:
    examples = read_examples(file)
    makers = {name: partial(heedlab_for, name) for name in TEXT_METHODS}
    print(f"| F@10 on Inspec's {file.name} | words | phrases |\n|---|---|---|")
    for name, make in (makers | {"YAKE": yake_for, "summa": summa_for}).items():
        scores = [inspec_f(map(make(unit), [one.text for one in examples]), examples, unit) for unit in UNITS]
        print(f"| {name} | {scores[0]:.1f} | {scores[1]:.1f} |", flush=True)


def print_speed(texts_by_kind: dict[str, list[str]]) -> None:
    print("\n| texts a second | unit | heedlab | YAKE | times YAKE |\n|---|---|---|---|---|")
    for kind, texts in texts_by_kind.items():
        for unit in UNITS:
            extractors = heedlab_for("heedlab", unit), yake_for(unit)
            ours, peer = in_turns(*(partial(cpu_seconds, extract, texts) for extract in extractors))
            print(
                f"| {kind} | {unit} | {len(texts) / ours:.0f} | {len(texts) / peer:.1f} | {peer / ours:.1f} |"
            )


def print_start_up(texts_by_kind: dict[str, list[str]]) -> None:
    print("\n| one text from a cold start | heedlab keywords, s | YAKE, s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for kind, texts in texts_by_kind.items():
            (path := Path(folder) / "text.txt").write_text(texts[0], "utf-8")
            ours, peer = in_turns(
                partial(command_seconds, "-m", "dashboard.cli", "keywords", str(path)),
                partial(command_seconds, "-c", YAKE_SCRIPT, str(path)),
            )
            print(f"| {kind} | {ours:.2f} | {peer:.2f} |")


def main() -> None:
    inspec = SHARED_DATA / "inspec" / ("train.jsonl" if sys.argv[1:] == ["train"] else "dev.jsonl")
    if not inspec.exists() or not (find_spec("yake") and find_spec("summa")):
        print(f"Skipped: this needs {inspec} and the `benchmarks` extra.")
        return
    papers = read_examples(SHARED_DATA / "keyphrases" / CORPORA["Nguyen2007"])
    texts_by_kind = {
        "abstracts": [example.text for example in read_examples(inspec)[:TIMED_ABSTRACTS]],
        "papers": [example.text for example in papers[:TIMED_PAPERS]],
    }
    print_accuracy(inspec)
    print_speed(texts_by_kind)
    print_start_up(texts_by_kind)


if __name__ == "__main__":
    main()
