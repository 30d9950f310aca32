"""Finding a table's header, and telling which of its columns are the ones that are wanted."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.base.errors import HeedlabError

HEADER_LINES = 50  # how far down a header is looked for
HEADER_CHARACTERS = 50_000  # how much of a line is looked at
SEPARATORS = "\t,;|"


@dataclass(frozen=True)
class Column:
    """A column to look for."""

    name: str
    aliases: tuple[str, ...] = ()  # its other headings, the best first
    required: bool = True  # if not, the header may lack it, and its cells may be empty
    number: bool = False  # floats, with NaN for an empty or `na` cell
    dates: bool = False  # its numbers may be written as dates, which become milliseconds since 1970


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    headings: tuple[str, ...]  # as they are written
    names: tuple[str, ...]  # for each heading, as `column_names` gives them

    def heading_of(self, name: str) -> str:
        return self.headings[self.names.index(name)]


def plain_name(heading: str) -> str:
    """Give a heading in lower case with underscores, such as `log_id` for ` Log ID`."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def column_names(headings: Sequence[str], columns: Sequence[Column]) -> tuple[str, ...]:
    """A name for each heading: that of the wanted column which it stands for, or else its plain name.

    A heading with a column's own name wins over one with an alias, and an earlier alias over a later one.
    """
    names = [plain_name(heading) for heading in headings]
    keys = [name.replace("_", "") for name in names]
    for column in columns:
        spellings = (word.replace("_", "").replace(" ", "") for word in (column.name, *column.aliases))
        found = next((spelling for spelling in spellings if spelling in keys), None)
        names = [column.name if key == found else name for name, key in zip(names, keys, strict=True)]
    return tuple(names)


def find_header(text: bytes, name: str, columns: tuple[Column, ...]) -> Header:
    """The first line that names every required column, with whichever separator makes it do so.

    `text` is the table's start, in UTF-8 with line feeds. `name` is what messages call the file.
    """
    if not text or text.isspace():
        raise HeedlabError(f"{name} is empty.")
    known = {column.name for column in columns}
    required = [column.name for column in columns if column.required]
    tried = []
    for number, line in enumerate(io.BytesIO(text), 1):
        header = _as_header(line[:HEADER_CHARACTERS].rstrip(b"\n"), number, columns)
        if known.intersection(header.names) and set(required) <= set(header.names):
            if twice := [column for column, count in Counter(header.names).items() if column and count > 1]:
                raise HeedlabError(f"{name}, line {number}: two columns are called '{twice[0]}'.")
            return header
        tried.append(header)
        if number == HEADER_LINES:
            break
    best = max(tried, key=lambda header: _fit(header, columns))
    lacking = [column for column in required if column not in best.names] or sorted(known)
    raise HeedlabError(
        f"{name}, line {best.line}: no column is called {' or '.join(map(repr, lacking))}. "
        f"The line has: {', '.join(filter(None, map(plain_name, best.headings)))[:200]}."
    )


@lru_cache(maxsize=64)  # thousands of logs may share one header
def _as_header(line: bytes, number: int, columns: tuple[Column, ...]) -> Header:
    """The line as a header, split at whichever separator gives most of the wanted columns."""
    ways = []
    for separator in SEPARATORS:
        cells = next(csv.reader([line.decode(errors="replace")], delimiter=separator, skipinitialspace=True))
        ways.append(Header(number, separator, tuple(cells), column_names(cells, columns)))
    return max(ways, key=lambda header: _fit(header, columns))


def _fit(header: Header, columns: Sequence[Column]) -> tuple[int, int]:
    """How many of the columns a header has, and then how many cells."""
    return sum(column.name in header.names for column in columns), len(header.names)
