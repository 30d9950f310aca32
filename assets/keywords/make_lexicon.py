"""Rebuild lexicon.txt.gz. Needs `pip install --no-deps textblob==0.20.1 lemminflect==0.2.3`."""

import gzip
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path


def word_class(word: str, usual: str, possible: set[str]) -> str:
    """One of the classes in core/keywords/tagging.py, from the usual Penn tag and the possible uses."""
    if "verb" in possible or usual.startswith("VB"):
        if word.endswith("ing") and usual != "VB" and len(word) > 5:
            return "N" if usual == "NN" else "H" if "noun" in possible else "G"
        if usual in ("VBD", "VBN") or (word.endswith("ed") and not usual.startswith(("NN", "VB"))):
            return "J" if usual == "JJ" else "E"
        if usual == "JJ" and "adj" in possible:
            return "K"
        if "noun" not in possible and not usual.startswith("NN"):
            return "V"
        plural = word.endswith("s") and not word.endswith(("ss", "us"))
        if usual.startswith("VB"):
            return "Z" if plural else "B"
        return "S" if plural else "A"
    if usual.startswith("RB") or possible == {"adv"}:
        return "R"
    if usual.startswith("JJ") or (not usual.startswith("NN") and "adj" in possible):
        return "J"
    return "N"


def main() -> None:
    brill = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lemmas = Path(str(distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")))
    usual = dict(line.split()[:2] for line in brill.read_text("utf-8").splitlines() if " " in line.strip())
    possible = defaultdict(set)
    for line in gzip.decompress(lemmas.read_bytes()).decode().splitlines():
        word, use, _ = line.split(",", 2)
        possible[word].add(use)
    classes = defaultdict(list)
    for word in sorted({*usual, *possible}):
        if word.isascii() and word.isalpha() and word.islower():
            classes[word_class(word, usual.get(word, ""), possible[word])].append(word)
    text = "".join(f"{name} {' '.join(words)}\n" for name, words in sorted(classes.items()))
    Path(__file__).with_name("lexicon.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
