"""Tables as people and spreadsheets save them, read and written."""

import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.base.archives import is_zip
from core.base.cells import holds_times, milliseconds, numbers, plain_numbers
from core.base.decoding import decode, other_format
from core.base.delimited import split_rows
from core.base.errors import HeedlabError
from core.base.headers import Column, Header, find_header, plain_name
from core.base.workbooks import sheet_as_csv

MAX_TABLE_BYTES = 50 * 2**20
MAX_LINES = 2_000_000
TOTALS = ("total", "totals", "grand_total", "sum")  # what a spreadsheet's last row may be called

# A spreadsheet would run these. Text that already begins with the guarding apostrophe gets another.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_NEGATIVE = r"-[0-9]+(?:\.[0-9]+)?"
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


def read_table(
    source: Path | bytes, name: str, columns: Iterable[Column | str], above: int = 0
) -> pd.DataFrame:
    """The rows of a CSV file or a workbook, indexed by their line. `name` is what messages call the file.

    A plain string among `columns` stands for a required column of text. Cells are stripped text, except in
    number columns. An optional column that the file lacks is not in the frame. Columns that were not asked
    for are kept, named as `plain_name` gives. For a part of a larger table, `above` is the number of lines
    left out between the header and its rows.
    """
    if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_TABLE_BYTES:
        raise HeedlabError(f"{name} is over the limit of {MAX_TABLE_BYTES >> 20} MB for a table.")
    wanted = tuple(Column(column) if isinstance(column, str) else column for column in columns)
    text = as_text(source.read_bytes() if isinstance(source, Path) else source, name, wanted)
    header = find_header(text, name, wanted)
    cells, lines = _filled_rows(text, name, header, above)
    if _ends_in_total(cells):
        cells, lines = [column[:-1] for column in cells], lines[:-1]
    found = dict(zip(header.names, cells, strict=True))
    typed = _typed(found, lines, name, header, wanted)
    arrays = {
        heading: typed[heading] if heading in typed else _text(found[heading]) for heading in found if heading
    }
    return pa.table(arrays).to_pandas(use_threads=False).set_axis(pd.Index(lines, name="line"))


def read_columns(
    text: bytes, name: str, columns: tuple[Column, ...], above: int = 0
) -> tuple[dict[str, pa.Array], np.ndarray]:
    """For large tables: just those of the columns that `text`, from `as_text`, has; and each row's line."""
    header = find_header(text, name, columns)
    cells, lines = _filled_rows(text, name, header, above)
    return _typed(dict(zip(header.names, cells, strict=True)), lines, name, header, columns), lines


def as_text(data: bytes, name: str, columns: tuple[Column, ...]) -> bytes:
    """A table in UTF-8 with line feeds, however it was saved. Of a workbook, the sheet with these columns."""
    if is_zip(data):
        data = sheet_as_csv(data, name, columns)
    elif data.startswith(_OLD_OFFICE_FILE):
        raise HeedlabError(f"{name} is an old or a locked Office file. Save it as CSV or .xlsx.")
    elif kind := other_format(data):
        raise HeedlabError(f"{name} is {kind}, and not a table. Save it as CSV.")
    check_lines(data, name)
    return plain_text(data)


def plain_text(data: bytes) -> bytes:
    """Text in UTF-8 with line feeds, with one spelling for accents."""
    if not data.isascii() or b"\0" in data:
        data = unicodedata.normalize("NFC", decode(data)).replace("\0", "").replace("\ufeff", "").encode()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def check_lines(data: bytes, name: str) -> None:
    """Refuse a table with too many lines. Each line costs far more memory than its bytes."""
    if len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise HeedlabError(f"{name} is over the limit of {MAX_LINES:,} lines.")


def _filled_rows(text: bytes, name: str, header: Header, above: int) -> tuple[list[pa.Array], np.ndarray]:
    """The cells and lines of the rows below the header that are not empty."""
    body = b"".join(text.split(b"\n", header.line)[header.line :])
    cells, lines = split_rows(body, name, header, header.line + above + 1)
    is_empty = np.ones(len(lines), bool)
    for column in cells:
        is_empty &= pc.utf8_is_space(column).fill_null(True).to_numpy(zero_copy_only=False)
        if not is_empty.any():
            return cells, lines
    return [column.filter(~is_empty) for column in cells], lines[~is_empty]


def _typed(
    cells: dict[str, pa.Array], lines: np.ndarray, name: str, header: Header, columns: Sequence[Column]
) -> dict[str, pa.Array]:
    """The wanted columns as numbers or stripped text. A required one must have a value in every row."""
    typed = {}
    for column in (column for column in columns if column.name in cells):
        heading = header.heading_of(column.name).strip()  # messages use the file's own word for it
        if column.number:
            values = as_numbers(
                cells[column.name], lines, name, replace(column, name=heading), header.separator
            )
            is_empty = pc.is_null(values, nan_is_null=True)
        else:
            values = _text(cells[column.name])
            is_empty = pc.equal(values, "")
        if column.required and is_empty.true_count:
            line = lines[pc.index(is_empty, True).as_py()]
            raise HeedlabError(f"{name}, line {line}: '{heading}' has no value.")
        typed[column.name] = values
    return typed


def _text(cells: pa.Array) -> pa.Array:
    """Stripped, and without the apostrophe that `to_csv` puts before a formula."""
    text = pc.utf8_trim_whitespace(cells.fill_null(""))
    if pc.starts_with(text, "'").true_count:
        return pc.replace_substring_regex(text, f"^'({_FORMULA})", r"\1", max_replacements=1)
    return text


def as_numbers(
    cells: pa.Array, lines: np.ndarray, name: str, column: Column, separator: str = ","
) -> pa.Array:
    """Cells of text as floats. `name` is what messages call the file, and `separator` parts its cells."""
    if (values := plain_numbers(cells, separator)) is not None:
        return values
    text = pd.Series(_text(cells), pd.Index(lines), dtype="str", name=column.name)
    if column.dates and holds_times(text):
        return pa.array(milliseconds(text, name), pa.float64())
    return pa.array(numbers(text, name, separator), pa.float64())


def _ends_in_total(cells: Sequence[pa.Array]) -> bool:
    """Whether the last row is called a total, and holds the sum of a column."""
    last = [cell or "" for column in cells for cell in column[-1:].to_pylist()]
    words = [plain_name(cell) for cell in last if re.search(r"[^\W\d]", cell)]
    return len(words) == 1 and words[0] in TOTALS and any(map(_is_sum, cells))


def _is_sum(cells: pa.Array) -> bool:
    try:
        values = numbers(pd.Series(_text(cells), dtype="str"), "")
    except HeedlabError:
        return False
    return len(values) > 2 and bool(np.isclose(values.iloc[:-1].sum(), values.iloc[-1]))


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
