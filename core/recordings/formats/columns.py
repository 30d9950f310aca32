"""Files of tables as Arrow tables of a size that is quick to work on: small ones joined, large ones in parts.

Each table has the wanted columns, which are null where a file lacks them. Two more say where a row came
from: `file`, an index into the files that were read together, and `line`.
"""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from core.base.cells import ANY_DAY
from core.base.errors import HeedlabError
from core.base.headers import HEADER_LINES, Column, Header, column_names, find_header
from core.base.tables import MAX_LINES, as_numbers, as_text, plain_text, read_columns, read_table, to_csv
from core.base.workbooks import sheet_as_csv
from core.recordings.formats.folder import BATCH_BYTES, HEAD_BYTES, MAX_UNPACKED_BYTES, WORKBOOK, File

SUFFIXES = ("csv", "tsv", "txt", "parquet", WORKBOOK)
QUOTED_LINES = 100  # how far a part reaches for the end of a quoted cell
MAX_PARTED_BYTES = 500 * 2**20  # of a table that `table_parts` reads
MAX_PARQUET_ROWS = 200_000_000
PART_ROWS = 50_000  # of a Parquet file
_TICKS_PER_MS = {"s": 1e-3, "ms": 1, "us": 1e3, "ns": 1e6}


@lru_cache(maxsize=16)
def schema_of(columns: tuple[Column, ...]) -> pa.Schema:
    fields = [(column.name, pa.float64() if column.number else pa.string()) for column in columns]
    return pa.schema([*fields, ("file", pa.int64()), ("line", pa.int64())])


def header_of(file: File, columns: tuple[Column, ...]) -> Header:
    """The file's header, or an error that says which of the required columns it lacks."""
    if file.suffix == "parquet":
        with file.peek() as stream:
            text = to_csv(
                pd.DataFrame(columns=_open_parquet(stream, file, MAX_PARQUET_ROWS).schema_arrow.names)
            )
    elif file.suffix == WORKBOOK:
        text = sheet_as_csv(file.read(peek=True), file.name, columns, HEADER_LINES)
    else:
        text = file.head()
    return find_header(as_text(text, file.name, columns), file.name, columns)


def read_together(batch: Sequence[tuple[File, bytes]], columns: tuple[Column, ...]) -> pa.Table:
    """The rows of many small files, in one table."""
    texts = [as_text(data, file.name, columns) for file, data in batch]
    first_lines, bodies = set(), []
    for text in texts:
        first_line, _, body = text.partition(b"\n")
        first_lines.add(first_line)
        bodies.append(body if body.endswith(b"\n") else body + b"\n")
    if len(batch) > 1 and len(first_lines) == 1 and _is_header(first_line, columns):
        # Parsing has a cost for each call, so files with one header are parsed as one.
        with suppress(HeedlabError):  # it would name a line of the whole: the loop below finds the file's
            found, lines = read_columns(b"".join([first_line, b"\n", *bodies]), "", columns)
            lines_above = np.cumsum([0, *(body.count(b"\n") for body in bodies)])
            owner = np.searchsorted(lines_above, lines - 2, side="right") - 1
            return with_places(found, columns, owner, lines - lines_above[owner])
    return join_files(
        [_read(text, file, columns) for text, (file, _) in zip(texts, batch, strict=True)], columns
    )


def read_in_parts(file: File, columns: tuple[Column, ...]) -> Iterator[pa.Table]:
    """The rows of one file of any size. In a Parquet file, a row's line is its number."""
    if file.suffix == "parquet":
        yield from _parquet_parts(file, columns)
        return
    for data, above in _text_parts(file, columns, MAX_UNPACKED_BYTES if file.is_gzipped else file.size()):
        yield _read(as_text(data, file.name, columns), file, columns, above)


def table_parts(file: File, columns: tuple[Column, ...]) -> Iterator[pd.DataFrame]:
    """As `read_table` gives it, with the columns that were not asked for too, a part at a time."""
    if file.size() > MAX_PARTED_BYTES:
        raise _too_large(file, MAX_PARTED_BYTES)
    parts = (
        _parquet_as_text(file) if file.suffix == "parquet" else _text_parts(file, columns, MAX_PARTED_BYTES)
    )
    for data, above in parts:
        yield read_table(data, file.name, columns, above)


def join_files(tables: Sequence[pa.Table], columns: tuple[Column, ...]) -> pa.Table:
    """One table from one for each file."""
    table = pa.concat_tables([schema_of(columns).empty_table(), *tables])
    files = np.repeat(np.arange(len(tables)), [len(one) for one in tables]).astype(np.int64)
    return table.set_column(len(columns), "file", pa.array(files))


def with_places(
    found: dict[str, pa.Array], columns: tuple[Column, ...], file: np.ndarray, line: np.ndarray
) -> pa.Table:
    """A table of the columns that were found, with each row's file and line."""
    arrays = [found[column.name] if column.name in found else pa.nulls(len(line)) for column in columns]
    return pa.table([*arrays, file, line], names=schema_of(columns).names).cast(schema_of(columns))


def floats(table: pa.Table, name: str) -> np.ndarray:
    """A number column, with NaN for null."""
    return table[name].to_numpy()


def _read(text: bytes, file: File, columns: tuple[Column, ...], above: int = 0) -> pa.Table:
    found, lines = read_columns(text, file.name, columns, above)
    return with_places(found, columns, np.zeros(len(lines), np.int64), lines)


def _is_header(line: bytes, columns: tuple[Column, ...]) -> bool:
    with suppress(HeedlabError):
        return bool(find_header(line, "", columns))
    return False


def _text_parts(file: File, columns: tuple[Column, ...], most_bytes: int) -> Iterator[tuple[bytes, int]]:
    """A large table as small ones under the same header, each with the number of lines left out above it.

    A file whose first line is not its header, or that is in UTF-16 or has an old Mac's line ends, is not cut.
    """
    with file.open() as raw:
        stream = io.BufferedReader(raw)  # type: ignore[type-var]
        first = stream.readline(HEAD_BYTES)
        if b"\0" in first or b"\r" in first.rstrip() or not _is_header(plain_text(first), columns):
            yield file.read(), 0
            return
        above = size = 0
        while True:
            rows = stream.read(BATCH_BYTES) + stream.readline(BATCH_BYTES)
            for _ in range(QUOTED_LINES):
                if rows.count(b'"') % 2 == 0:
                    break
                rows += stream.readline(HEAD_BYTES)
            if (size := size + len(rows)) > most_bytes:
                raise _too_large(file, most_bytes)
            yield first + rows, above
            above += rows.count(b"\n")
            if not stream.peek(1):
                return


def _too_large(file: File, most_bytes: int) -> HeedlabError:
    return HeedlabError(f"{file.name} is over the limit of {most_bytes >> 20:,} MB for such a table.")


def _open_parquet(stream: IO[bytes], file: File, most_rows: int) -> pyarrow.parquet.ParquetFile:
    try:
        source = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise HeedlabError(f"{file.name} is not a whole Parquet file: {error}") from error
    if source.metadata.num_rows > most_rows:
        raise HeedlabError(f"{file.name} has over {most_rows:,} rows, the limit for such a table.")
    return source


def _parquet_as_text(file: File) -> Iterator[tuple[bytes, int]]:
    with file.open() as stream:
        parts = _open_parquet(stream, file, MAX_LINES).iter_batches(PART_ROWS, use_threads=False)
        try:
            for number, part in enumerate(parts):
                yield to_csv(part.to_pandas()), number * PART_ROWS
        except (pa.ArrowException, ValueError, OSError) as error:
            raise HeedlabError(f"{file.name} is not a whole Parquet file: {error}") from error


def _parquet_parts(file: File, columns: tuple[Column, ...]) -> Iterator[pa.Table]:
    with file.open() as stream:
        source = _open_parquet(stream, file, MAX_PARQUET_ROWS)
        names, line = column_names(source.schema_arrow.names, columns), 1
        try:
            for part in source.iter_batches(PART_ROWS, use_threads=False):
                part.validate(full=True)
                lines, found = np.arange(line, line + len(part)), dict(zip(names, part.columns, strict=True))
                for column in (column for column in columns if column.name in found):
                    found[column.name] = _as_wanted(found[column.name], column, lines, file)
                yield with_places(found, columns, np.zeros(len(part), np.int64), lines)
                line += len(part)
        except (pa.ArrowException, OSError) as error:
            raise HeedlabError(f"{file.name}, row {line} or below: {error}.") from error


def _as_wanted(cells: pa.Array, column: Column, lines: np.ndarray, file: File) -> pa.Array:
    """A column of a Parquet file as stripped text, or as floats. Times become milliseconds since 1970."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if not column.number:
        if pa.types.is_floating(cells.type):  # pandas keeps whole numbers so, and long ones would get an E
            with suppress(pa.ArrowInvalid):
                cells = cells.cast(pa.int64())
        return pc.utf8_trim_whitespace(cells.cast(pa.string()))
    if pa.types.is_duration(cells.type):
        cells = pc.add(pa.scalar(ANY_DAY), cells)
    if pa.types.is_timestamp(cells.type):
        ticks = cells.cast(pa.int64()).cast(pa.float64(), safe=False)
        return pc.divide(ticks, _TICKS_PER_MS[cells.type.unit])
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells.cast(pa.float64(), safe=False)
    return as_numbers(cells.cast(pa.string()), lines, file.name, column)
