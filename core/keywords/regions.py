"""Regions that a researcher marks in a study's texts, and their reading times.

Marks are written one to a line, as `name: the words as the text has them`. Words in square brackets are the
region, and those around them only say where it is. Several lines may give one name, for several texts.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.base.errors import HeedlabError
from core.base.words import tidy
from core.keywords.study import StudyText
from core.recordings.reading_times import MEASURES, Thresholds
from core.studies.texts import Text

MAX_MARKS = 2000
EXAMPLE = "verb: the horse [raced] past"
_MARK = re.compile(r"([^:\[\]]+):([^\[\]]*)(?:\[([^\[\]]*)\]([^\[\]]*))?")


@dataclass(frozen=True)
class Mark:
    """One line of marks. Its three runs of words have only their letters and digits, in lower case."""

    line: int
    name: str
    before: str
    inside: str
    after: str


def read_marks(written: str) -> list[Mark]:
    """The marks in what a researcher typed, or an error that names the line at fault."""
    marks = []
    for number, line in enumerate(tidy(written).splitlines(), 1):
        if not line.strip():
            continue
        if not (found := _MARK.fullmatch(line.strip())):
            raise HeedlabError(f"Line {number} is not a name, a colon and some words, as in '{EXAMPLE}'.")
        name, before, inside, after = found.groups()
        if inside is None:
            before, inside, after = "", before, ""
        if not _letters(inside):
            raise HeedlabError(f"Line {number} marks no word. Write it as in '{EXAMPLE}'.")
        marks.append(Mark(number, " ".join(name.split()), *map(_letters, (before, inside, after))))
    if len(marks) > MAX_MARKS:
        raise HeedlabError(f"There are over {MAX_MARKS:,} marks, which is the limit.")
    first_spelling = {mark.name.casefold(): mark.name for mark in reversed(marks)}
    return [Mark(m.line, first_spelling[m.name.casefold()], m.before, m.inside, m.after) for m in marks]


def find_regions(texts: Sequence[StudyText], marks: Sequence[Mark]) -> pd.DataFrame:
    """A row for each region in each text: `line`, `region`, `text`, `start`, `end` and `words`.

    `end` is the index of the word after the last. A name may stand for only one place in a text.
    """
    rows = []
    for text in texts:
        found: dict[str, tuple[int, int]] = {}
        for mark, start, end in _places(text.text, marks):
            if found.setdefault(mark.name, (start, end)) != (start, end):
                raise HeedlabError(
                    f"Line {mark.line}: '{mark.name}' fits two places in '{text.name}'. "
                    f"Add the words around it, as in '{EXAMPLE}'."
                )
            rows.append((mark.line, mark.name, text.name, start, end, " ".join(text.text.words[start:end])))
    return pd.DataFrame(rows, columns=["line", "region", "text", "start", "end", "words"])


def region_table(texts: Sequence[StudyText], regions: pd.DataFrame, thresholds: Thresholds) -> pd.DataFrame:
    """A row for each of `find_regions`' regions in each recording, with the region measured as one word."""
    named, rows = {text.name: text for text in texts}, []
    places = regions.sort_values("line", kind="stable").drop_duplicates(["region", "text"])
    for place in places.to_dict("records"):
        text, start = named[place["text"]], place["start"]
        first_word = np.arange(len(text.text.words))
        first_word[start : place["end"]] = start
        readers = text.readers[["recording", "participant", "condition"]].itertuples(index=False)
        times = text.readings.times(thresholds, first_word)
        columns = [getattr(times, measure)[:, start].tolist() for measure in MEASURES]
        for reader, *measured in zip(readers, *columns, strict=True):
            rows.append((*reader, text.name, place["region"], place["words"], *measured))
    about = ["recording", "participant", "condition", "text", "region", "words"]
    return pd.DataFrame(rows, columns=[*about, *MEASURES])


def _places(text: Text, marks: Sequence[Mark]) -> Iterator[tuple[Mark, int, int]]:
    """Each mark with each place where whole words of the text spell it, whatever the punctuation."""
    spelled = [_letters(word) for word in text.words]
    ends = np.cumsum([len(word) for word in spelled]).tolist()
    starting = {end - len(word): index for index, (word, end) in enumerate(zip(spelled, ends, strict=True))}
    ending = {end: index + 1 for index, (word, end) in enumerate(zip(spelled, ends, strict=True)) if word}
    whole = "".join(spelled)
    for mark in marks:
        sought = mark.before + mark.inside + mark.after
        at = whole.find(sought)
        while at >= 0:
            start = at + len(mark.before)
            end = start + len(mark.inside)
            if at in starting and at + len(sought) in ending and start in starting and end in ending:
                yield mark, starting[start], ending[end]
            at = whole.find(sought, at + 1)


def _letters(words: str) -> str:
    return re.sub(r"[\W_]+", "", words.casefold())
