"""Splitting the rows of a CSV file into cells. Arrow does the parsing; this adds each row's line number."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.base.errors import HeedlabError
from core.base.headers import Header

MAX_CELLS = 200_000_000
_QUOTED = rb'"(?:[^"]++|"")*+"'


def split_rows(body: bytes, name: str, header: Header, first_line: int) -> tuple[list[pa.Array], np.ndarray]:
    """A column of text for each of the header's cells, with null for an empty one; and each row's line.

    `body` is UTF-8 with line feeds, and begins on `first_line`. A row may end early, or in surplus empty
    cells. Empty rows are kept.
    """
    width, separator = len(header.names), header.separator
    if not body.endswith(b"\n"):
        body += b"\n"
    line_count = body.count(b"\n")
    if line_count * width > MAX_CELLS:
        raise HeedlabError(f"{name} is over the limit of {MAX_CELLS:,} cells.")
    if b'"' in body:
        body = _tidy_quotes(body, name, separator, first_line)
    table, ragged = _parse(body, separator, width)
    overlong = {row.number - 1: row.actual_columns for row in ragged if _evened(row, separator) is None}
    if ragged:
        evened = "".join(f"{_evened(row, separator) or ''}\n" for row in ragged)
        is_ragged = np.zeros(len(table) + len(ragged), bool)
        is_ragged[[row.number - 1 for row in ragged]] = True
        both = pa.concat_tables([table, _parse(evened.encode(), separator, width)[0]])
        table = both.take(np.argsort(np.argsort(is_ragged, kind="stable")))  # back into the file's order
    columns = [column.combine_chunks() for column in table.columns]
    lines = first_line + np.arange(len(table))
    if len(table) != line_count:  # some cells hold several lines
        breaks = sum(pc.count_substring(column, "\n").fill_null(0).to_numpy() for column in columns)
        lines += np.cumsum(breaks) - breaks
    if overlong:
        row, cells = next(iter(overlong.items()))
        raise HeedlabError(
            f"{name}, line {lines[row]}: {cells} cells, but the header has {width}. "
            f"Put quotes around a cell that holds {separator!r}."
        )
    return columns, lines


def _tidy_quotes(body: bytes, name: str, separator: str, first_line: int) -> bytes:
    """Drop spaces around quoted cells, and refuse a quote that is not closed where its cell ends.

    Arrow would take the rows after such a quote for a part of the cell, and say nothing.
    """
    mark = re.escape(separator).encode()
    # The common case, which Arrow's engine checks at speed: every cell is plain, or quoted from end to end.
    cell = rb'(?:"(?:[^"]|"")*"|(?: *[^ "\n%b][^\n%b]*)?| +)' % (mark, mark)
    if pc.match_substring_regex(pa.array([body]), rb"\A(?:%b[\n%b])*\z" % (cell, mark))[0].as_py():
        return body

    def without_spaces(found: re.Match[bytes]) -> bytes:
        if not found[1]:
            line = first_line + body.count(b"\n", 0, found.start())
            raise HeedlabError(f"{name}, line {line}: a quote is not closed at the end of its cell.")
        return found[1]

    return re.sub(rb'(?<![^\n%b]) *+(?:(%b) *+(?=[\n%b])|")' % (mark, _QUOTED, mark), without_spaces, body)


def _parse(body: bytes, separator: str, width: int) -> tuple[pa.Table, list[pyarrow.csv.InvalidRow]]:
    """The rows that have `width` cells, and the others."""
    ragged = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names = [str(number) for number in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(body) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return table, ragged


def _evened(row: pyarrow.csv.InvalidRow, separator: str) -> str | None:
    """The row's text with as many cells as the header has; None if that would lose one that is not empty."""
    surplus = row.actual_columns - row.expected_columns
    if surplus < 0:
        return row.text + separator * -surplus
    kept, *others = row.text.rsplit(separator, surplus)
    return kept if all(cell.strip() in ("", '""') for cell in others) else None
