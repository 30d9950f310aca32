"""`heedlab.keywords`"""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from core.base.errors import HeedlabError
from core.keywords.document import Unit
from core.workflows.keywords import Ranking, Texts, find_keywords

# A string is the text itself, a Path is a file or a folder, and a list or a Series holds several texts.
GivenTexts = str | Path | Iterable[str]


def keywords(
    text: GivenTexts,
    *,
    method: str = "heedlab",
    unit: Unit = "word",
    top: int = 10,
    language: str | None = None,
    part: str = "",
    corpus: GivenTexts | None = None,
) -> pd.DataFrame:
    """Find the keywords of a text, as `heedlab keywords` does.

    Args:
        text: The text itself, a `Path` to a file, or several texts in a list or a Series.
        method: `heedlab`, or a baseline such as `tfidf` or `textrank`.
        unit: `word` or `phrase`.
        top: How many keywords to give for each text.
        language: A name or a code, such as `german` or `de`. By default it is detected.
        part: A CSS selector for the part of an HTML page to read.
        corpus: The texts that `tfidf` compares with.

    Returns:
        The columns `rank`, `keyword` and `weight`, the best first. With several texts, `id` comes first: the
        id in the file, the Series' index, or the place in the list.

    Example:
        heedlab.keywords("Solar panels turn sunlight into power.", unit="phrase", top=3)
    """
    others = None if corpus is None else _texts(corpus)
    found = find_keywords(
        _texts(text), method=method, unit=unit, top=top, language=language, part=part, corpus=others
    )
    table = keywords_table(found)
    return table.assign(id=text.index[table.id]) if isinstance(text, pd.Series) and len(table) else table


def keywords_table(rankings: Iterable[Ranking]) -> pd.DataFrame:
    """A row for each keyword. A single text has no id, and then there is no such column."""
    rows: list[tuple[object, int, str, float]] = []
    single = False
    for ranking in rankings:
        single = ranking.id is None
        rows += [(ranking.id, rank, one.text, one.weight) for rank, one in enumerate(ranking.keywords, 1)]
    table = pd.DataFrame(rows, columns=["id", "rank", "keyword", "weight"])
    return table.drop(columns="id") if single else table


def _texts(given: GivenTexts) -> Texts:
    if isinstance(given, str | Path):
        return given
    if isinstance(given, pd.DataFrame | dict | bytes):
        raise HeedlabError(
            f"Give a text, a Path, a list or one column of texts, not a {type(given).__name__}."
        )
    texts = list(given)
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise HeedlabError(f"Text {place} is {text!r:.60}, which is not a string.")
    return texts
