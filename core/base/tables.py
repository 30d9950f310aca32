"""Tables as people and spreadsheets save them, read and written."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.base.decoding import decode
from core.base.errors import HeedlabError

MAX_TABLE_BYTES = 50 * 2**20
MAX_LINES = 2_000_000
HEADER_LINES = 50  # how far down a header is looked for
SEPARATORS = "\t,;|"
MISSING = ("", "na", "n/a", "nan", "null")

# A spreadsheet would run these. Text that already begins with the guarding apostrophe gets another.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_NEGATIVE = r"-[0-9]+(?:\.[0-9]+)?"
_NUMBER = r"[+-]?(?:(?:[0-9]+|[1-9][0-9]{0,2}(?:G[0-9]{3})+)(?:D[0-9]*)?|D[0-9]+)(?:[eE][+-]?[0-9]+)?"
_WITH_POINT = _NUMBER.replace("G", "[, '’]").replace("D", r"\.")
_WITH_COMMA = _NUMBER.replace("G", "[. '’]").replace("D", ",")


@dataclass(frozen=True)
class Column:
    """A column to look for. A plain string stands for a required column of text."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True  # if not, the header may lack it, and its cells may be empty
    number: bool = False  # floats, with NaN for an empty or `na` cell


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]  # one a cell; empty where the cell is


def read_table(
    source: Path | bytes, name: str, columns: Iterable[Column | str], above: int = 0
) -> pd.DataFrame:
    """The table's rows, indexed by their line number. `name` is what messages call the file.

    Cells are stripped text, except in number columns. An optional column that the file lacks is not in the
    frame. Columns that were not asked for are kept, named as `plain_name` gives. For a part of a larger
    table, `above` is the number of lines left out between the header and its rows.
    """
    if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_TABLE_BYTES:
        raise HeedlabError(f"{name} is over the limit of {MAX_TABLE_BYTES >> 20} MB for a table.")
    data = source.read_bytes() if isinstance(source, Path) else source
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise HeedlabError(f"{name} is a workbook or a zip, not a text table. Save it as CSV.")
    check_lines(data, name)
    wanted = [Column(column) if isinstance(column, str) else column for column in columns]
    lines = io.StringIO(unicodedata.normalize("NFC", decode(data)).replace("\0", ""), newline="")
    head = list(islice(lines, HEADER_LINES))
    header = find_header(head, name, wanted)
    rows = dict(_split_rows(chain(head[header.line :], lines), name, header, header.line + above))
    return _typed_rows(_without_total(rows), name, header, wanted)


def check_lines(data: bytes, name: str) -> None:
    """Each line costs far more memory than its bytes, so their number has a limit of its own."""
    if len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise HeedlabError(f"{name} is over the limit of {MAX_LINES:,} lines.")


def plain_name(heading: str) -> str:
    """`log_id` for the heading ` Log ID`."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def column_names(headings: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """Plain names for the headings. A column takes the one with its name, or else its first alias there."""
    names = [plain_name(heading) for heading in headings]
    keys = [name.replace("_", "") for name in names]
    for column in columns:
        spellings = (plain_name(word).replace("_", "") for word in (column.name, *column.aliases))
        found = next((spelling for spelling in spellings if spelling in keys), None)
        names = [column.name if key == found else name for name, key in zip(names, keys, strict=True)]
    return names


def find_header(lines: Sequence[str], name: str, columns: Sequence[Column]) -> Header:
    """The first line that names every required column, with whichever separator makes it do so."""
    if not any(line.strip() for line in lines):
        raise HeedlabError(f"{name} is empty.")
    known = {column.name for column in columns}
    required = [column.name for column in columns if column.required]

    def fit(header: Header) -> tuple[int, int]:
        return len(known.intersection(header.names)), len(header.names)

    seen = []
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        start = line[:50_000].strip("\r\n").replace("\r", " ")
        ways = (
            (mark, next(csv.reader([start], delimiter=mark, skipinitialspace=True))) for mark in SEPARATORS
        )
        header = max((Header(number, mark, column_names(cells, columns)) for mark, cells in ways), key=fit)
        if fit(header)[0] and set(required) <= set(header.names):
            if twice := [column for column in header.names if column and header.names.count(column) > 1]:
                raise HeedlabError(f"{name}, line {number}: two columns are called '{twice[0]}'.")
            return header
        seen.append(header)
    best = max(seen, key=fit)
    lacking = [column for column in required if column not in best.names] or sorted(known)
    raise HeedlabError(
        f"{name}, line {best.line}: no column is called {' or '.join(map(repr, lacking))}. "
        f"The line has: {', '.join(filter(None, best.names))[:200]}."
    )


def _split_rows(
    lines: Iterable[str], name: str, header: Header, after: int
) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that has any. The lines follow line `after`."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    width = len(header.names)
    first = line = after + 1
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells[width:]):
                raise HeedlabError(
                    f"{name}, line {line}: {len(cells)} cells, but the header has {width}. "
                    f"Put quotes around a cell that holds {header.separator!r}."
                )
            if any(cells) and cells != ["```"]:
                yield line, cells[:width] + [""] * (width - len(cells))
            line = first + reader.line_num
    except csv.Error as error:
        raise HeedlabError(
            f"{name}, line {line}: a quote is not closed, or a cell is too long ({error})."
        ) from error


def _typed_rows(
    rows: dict[int, list[str]], name: str, header: Header, columns: Sequence[Column]
) -> pd.DataFrame:
    """The rows as a frame, with its number columns read and its required cells checked."""
    index = pd.Index(list(rows), dtype="int64", name="line")
    table = pd.DataFrame(list(rows.values()), index, header.names, dtype="str")
    table = table.loc[:, table.columns != ""]
    for heading in table:
        if table[heading].str.startswith("'").any():
            guarded = table[heading].str.match("'" + _FORMULA)
            table[heading] = table[heading].mask(guarded, table[heading].str[1:])
    for column in (column for column in columns if column.name in table):
        cells = table[column.name]
        if column.number:
            table[column.name] = numbers(cells, name, header.separator)
        empty = table[column.name].isna() if column.number else cells == ""
        if column.required and empty.any():
            raise HeedlabError(f"{name}, line {empty.idxmax()}: '{column.name}' has no value.")
    return table


def numbers(cells: pd.Series, name: str, separator: str = ",") -> pd.Series:
    """A column of `read_table` as floats. Its cells settle whether it has decimal points or commas."""
    given = cells[~cells.str.lower().isin(MISSING)]
    text = given if given.str.isascii().all() else given.str.normalize("NFKC").str.replace("−", "-")
    point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)

    def refuse(bad: pd.Series, cause: str) -> None:
        if bad.any():
            line = bad.index[int(bad.argmax())]
            raise HeedlabError(f"{name}, line {line}: '{given[line][:60]}' under '{cells.name}' {cause}.")

    refuse(~point & ~comma, "is not a number")
    if not point.all():
        refuse(~comma, f"has a decimal point, but line {point.idxmin()} has a decimal comma")
    elif comma.all():
        refuse(
            text.str.contains("[.,]" if separator == ";" else ","),
            "may have decimals or thousands. Drop the thousands mark, or add a 0 to the decimals",
        )
    plain = text.str.replace("[, '’]" if point.all() else "[. '’]", "", regex=True).str.replace(",", ".")
    values = plain.astype(float)
    refuse(values.abs() == np.inf, "is too large")
    return values.reindex(cells.index)


def to_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    """The frame as CSV, without its index. Text that a spreadsheet would run gets an apostrophe first.

    Without `header`, the rows continue an earlier part of the same file.
    """
    columns = [_cells(frame.iloc[:, index]) for index in range(frame.shape[1])]
    body = _csv_rows(columns)
    if not header:
        return body
    headings = _cells(pd.Series([str(heading) for heading in frame.columns], dtype="str"))
    data = _csv_rows([headings[index : index + 1] for index in range(len(headings))]) + body
    return data if data.isascii() else b"\xef\xbb\xbf" + data  # Excel reads UTF-8 only after this mark


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "b":  # the one spelling that R, pandas and spreadsheets all read as a boolean
        return pc.if_else(pa.array(column, from_pandas=True), "TRUE", "FALSE")
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True)
    codes, distinct = pd.factorize(column if column.dtype == "category" else column.astype("str"))
    text = pd.Series(distinct).astype("str")
    runs = text.str.match(_FORMULA) & ~text.str.fullmatch(_NEGATIVE)
    return pa.array(text.mask(runs, "'" + text), pa.string()).take(pa.array(codes, mask=codes < 0))


def _csv_rows(columns: list[pa.Array]) -> bytes:
    table = pa.table(columns, names=[str(index) for index in range(len(columns))])

    def write(quoting: str) -> bytes:
        out = io.BytesIO()
        pyarrow.csv.write_csv(
            table, out, pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)
        )
        return out.getvalue()

    try:
        bare = write("none")
    except pa.ArrowInvalid:  # a cell needs quotes
        return write("needed")
    # A spreadsheet may split at these too, and run what follows.
    return write("needed") if b";" in bare or b"\t" in bare else bare


def _without_total(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """Drop a last row that is called a total and holds the sum of a column."""
    line, cells = next(reversed(rows.items()), (0, []))
    words = [plain_name(cell) for cell in cells if re.search(r"[^\W\d]", cell)]
    if words in (["total"], ["totals"], ["grand_total"], ["sum"]) and any(
        map(_is_sum, zip(*rows.values(), strict=True))
    ):
        del rows[line]
    return rows


def _is_sum(cells: Sequence[str]) -> bool:
    try:
        values = numbers(pd.Series(cells, dtype="str"), "")
    except HeedlabError:
        return False
    return len(values) > 2 and bool(np.isclose(values.iloc[:-1].sum(), values.iloc[-1]))
