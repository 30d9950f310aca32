"""Text-only keywords on Inspec, beside YAKE and summa: accuracy, and documents a second in one run.

`python -m benchmarks.keywords [train]` scores dev.jsonl, or train.jsonl, on which the methods are developed.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median

from core.base.paths import ROOT
from core.keywords.document import Unit, analyse
from core.keywords.languages import language
from core.keywords.methods import METHODS
from core.keywords.ranking import rank_text
from harness.keyword_scores import TOP, f_at_10

INSPEC = ROOT.parent / "shared" / "data" / "inspec"
PASSES = 5
Extractor = Callable[[str], list[str]]


def heedlab(name: str, unit: Unit, text: str) -> list[str]:
    return [keyword.text for keyword in rank_text(analyse(text), name, unit, TOP)]


def peers(unit: Unit) -> dict[str, Extractor]:
    import yake
    from summa import keywords

    extractor = yake.KeywordExtractor(n=1 if unit == "word" else 3, top=3 * TOP)
    return {
        "YAKE": lambda text: [keyword for keyword, _ in extractor.extract_keywords(text)],
        "summa": lambda text: keywords.keywords(text, ratio=1 if unit == "word" else 0.2, split=True),
    }


def measure(extract: Extractor, texts: list[str]) -> tuple[list[list[str]], float]:
    """The keywords, and documents a second of CPU time: the median of passes that each remember no word."""
    extract("Word lists load on first use.")
    seconds = []
    for _ in range(PASSES):
        language("english").clear()
        start = time.process_time()
        found = [extract(text) for text in texts]
        seconds.append(time.process_time() - start)
    return found, len(texts) / median(seconds)


def command_seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, cwd=ROOT)
    return time.perf_counter() - start


def main() -> None:
    file = INSPEC / ("train.jsonl" if sys.argv[1:] == ["train"] else "dev.jsonl")
    if not file.exists() or not (find_spec("yake") and find_spec("summa")):
        print(f"Skipped: this needs {file} and the `benchmarks` extra.")
        return
    records = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    texts = [f"{record['title']}. {record['abstract']}" for record in records]
    print(f"| {file.name} | unit | F@10 | documents/s | times the faster peer |\n|---|---|---|---|---|")
    units: tuple[Unit, ...] = ("word", "phrase")
    for unit in units:
        ours = {name: partial(heedlab, name, unit) for name, method in METHODS.items() if method.text}
        results = {name: measure(extract, texts) for name, extract in (ours | peers(unit)).items()}
        peer = max(results["YAKE"][1], results["summa"][1])
        for name, (found, speed) in results.items():
            score = fmean(f_at_10(k, r["keyphrases"], unit) for k, r in zip(found, records, strict=True))
            print(f"| {name} | {unit} | {score:.1f} | {speed:,.0f} | {speed / peer:.1f} |")

    print("\n| from a cold start | heedlab keywords, s | YAKE, s |\n|---|---|---|")
    script = "import sys, yake; yake.KeywordExtractor(n=1).extract_keywords(open(sys.argv[1]).read())"
    with tempfile.TemporaryDirectory() as folder:
        for label, text in (("one abstract", texts[0]), ("all as one text", "\n\n".join(texts))):
            (path := Path(folder) / "text.txt").write_text(text, "utf-8")
            own = command_seconds("-m", "dashboard.cli", "keywords", str(path))
            print(f"| {label} | {own:.2f} | {command_seconds('-c', script, str(path)):.2f} |")


if __name__ == "__main__":
    main()
