"""Each text-only keyword method, scored against the user's own list of a text's keywords."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from core.base.errors import HeedlabError
from core.keywords.document import Unit
from core.keywords.files import LIST_FIELDS, SourceText, list_in_file
from core.keywords.matching import Match, match_list
from core.keywords.methods import TEXT_METHODS
from core.keywords.ranking import rank_text
from core.workflows.keywords import Texts, check_options, corpus_for, read_texts


@dataclass(frozen=True)
class MethodScore:
    """A method's match with each text's list. Its measures are the means over the texts, from 0 to 1."""

    method: str
    by_text: list[Match]

    @property
    def matches(self) -> list[str]:
        return [keyword for match in self.by_text for keyword in match.matches]

    @property
    def precision(self) -> float:
        return fmean(match.precision for match in self.by_text)

    @property
    def recall(self) -> float:
        return fmean(match.recall for match in self.by_text)

    @property
    def f(self) -> float:
        return fmean(match.f for match in self.by_text)


def compare_methods(
    texts: Texts,
    expected: str | Path | None = None,
    *,
    unit: Unit = "word",
    top: int = 10,
    language: str | None = None,
    part: str = "",
    corpus: Texts | None = None,
) -> list[MethodScore]:
    """Score each method's `top` keywords. The other options are those of `find_keywords`.

    `expected` is a list as it was typed, or a file that holds one. Without it, each record of a file is
    scored against the keywords that it came with, and a record that has none is left out.
    """
    check_options("tfidf", unit, top, language, corpus)
    entries = read_texts(texts, part)
    frequencies = corpus_for(entries, corpus, language)
    found: dict[str, list[Match]] = {name: [] for name in TEXT_METHODS}
    for entry in _with_lists(entries, expected):
        document = entry.document(language)
        for name, matches in found.items():
            keywords = rank_text(document, name, unit, top, frequencies)
            matches.append(match_list(document, keywords, entry.own_list, unit))
    return [MethodScore(name, matches) for name, matches in found.items()]


def _with_lists(entries: Sequence[SourceText], expected: str | Path | None) -> list[SourceText]:
    if expected is None:
        if listed := [entry for entry in entries if entry.own_list.strip()]:
            return listed
        raise HeedlabError(
            f"No text comes with keywords. Put them in a column or field called `{LIST_FIELDS[0]}`."
        )
    typed = list_in_file(expected) if isinstance(expected, Path) else expected
    if not any(map(str.isalnum, typed)):
        raise HeedlabError("Your keyword list is empty.")
    return [entry._replace(own_list=typed) for entry in entries]
