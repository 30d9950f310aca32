"""Tables of events as Arrow columns. Clean files are parsed in bulk, and `read_table` takes the rest."""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import IO, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.base.tables import MAX_LINES, Column, Header, find_header, read_table, to_csv
from core.recordings.formats.folder import BATCH_BYTES, HEAD_BYTES, File

QUOTED_LINES = 100  # how far a part reaches for the end of a quoted cell
MAX_PARTED_BYTES = 500 * 2**20
PART_ROWS = 10_000
THREADS = 2
T = TypeVar("T")
U = TypeVar("U")


@lru_cache(maxsize=16)
def schema_of(columns: tuple[Column, ...]) -> pa.Schema:
    """The columns, then where each row came from: an index into the files, and a line."""
    fields = [(column.name, pa.float64() if column.number else pa.string()) for column in columns]
    return pa.schema([*fields, ("file", pa.int64()), ("line", pa.int64())])


def read_together(batch: Sequence[tuple[File, bytes]], columns: tuple[Column, ...]) -> pa.Table:
    """The rows of many small tables, in one. A column that a file lacks is null."""
    if (table := _read_clean(batch, columns)) is not None:
        return table
    if len(batch) == 1:
        return read_untidy(*batch[0], columns)
    return join_files([read_together([item], columns) for item in batch], columns)


def join_files(tables: Sequence[pa.Table], columns: tuple[Column, ...]) -> pa.Table:
    """One table from one for each file."""
    table = pa.concat_tables([schema_of(columns).empty_table(), *tables])
    files = np.repeat(np.arange(len(tables)), [len(one) for one in tables]).astype(np.int64)
    return table.set_column(len(columns), "file", pa.array(files))


def read_in_parts(file: File, columns: tuple[Column, ...]) -> Iterator[pa.Table]:
    for data, above in text_parts(file, columns):
        clean = _read_clean([(file, data)], columns, above)
        yield read_untidy(file, data, columns, above) if clean is None else clean


def text_parts(file: File, columns: tuple[Column, ...]) -> Iterator[tuple[bytes, int]]:
    """A large table as small ones, if its header is its first line; each with the lines left out above it."""
    with file.open() as raw:
        stream = io.BufferedReader(raw)  # type: ignore[type-var]
        first = stream.readline(HEAD_BYTES)
        if not has_header(first, columns):
            yield file.read(), 0
            return
        above = 0
        while rows := stream.read(BATCH_BYTES) + stream.readline(BATCH_BYTES):
            for _ in range(QUOTED_LINES):
                if rows.count(b'"') % 2 == 0:
                    break
                rows += stream.readline(HEAD_BYTES)
            yield first + rows, above
            above += rows.count(b"\n")


def table_parts(file: File, columns: tuple[Column, ...]) -> Iterator[pd.DataFrame]:
    """As `read_table` gives it, from CSV or Parquet, a part at a time if it is large."""
    if file.size() > MAX_PARTED_BYTES:
        raise HeedlabError(f"{file.name} is over the limit of {MAX_PARTED_BYTES >> 20} MB for such a table.")
    if file.suffix == "parquet":
        parts = _parquet_as_text(file)
    else:
        parts = text_parts(file, columns) if file.size() > BATCH_BYTES else iter([(file.read(), 0)])
    for data, above in parts:
        yield read_table(data, file.name, columns, above)


def open_parquet(stream: IO[bytes], file: File, most_rows: int) -> pyarrow.parquet.ParquetFile:
    try:
        source = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise HeedlabError(f"{file.name} is not a whole Parquet file: {error}") from error
    if source.metadata.num_rows > most_rows:
        raise HeedlabError(f"{file.name} has over {most_rows:,} rows, the limit for such a table.")
    return source


def _parquet_as_text(file: File) -> Iterator[tuple[bytes, int]]:
    with file.open() as stream:
        parts = open_parquet(stream, file, MAX_LINES).iter_batches(PART_ROWS, use_threads=False)
        try:
            for number, part in enumerate(parts):
                yield to_csv(part.to_pandas()), number * PART_ROWS
        except (pa.ArrowException, ValueError, OSError) as error:
            raise HeedlabError(f"{file.name} is not a whole Parquet file: {error}") from error


def read_untidy(file: File, data: bytes, columns: tuple[Column, ...], above: int = 0) -> pa.Table:
    frame = read_table(data, file.name, columns, above)
    found = {column.name: pa.array(frame[column.name]) for column in columns if column.name in frame}
    return with_places(found, columns, np.zeros(len(frame), np.int64), frame.index.to_numpy())


def with_places(
    found: dict[str, pa.Array], columns: tuple[Column, ...], file: np.ndarray, line: np.ndarray
) -> pa.Table:
    arrays = [found[c.name] if c.name in found else pa.nulls(len(line)) for c in columns]
    return pa.table([*arrays, file, line], names=schema_of(columns).names).cast(schema_of(columns))


def places(counts: Sequence[int] | np.ndarray, first_line: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's file and line, for files with so many rows."""
    file = np.repeat(np.arange(len(counts)), counts)
    return file, np.arange(len(file)) + (first_line - np.cumsum(counts) + counts)[file]


def in_threads(parse: Callable[[T], U], parts: Iterable[T]) -> Iterator[U]:
    """As `map`, a few parts ahead. Arrow parses without the interpreter's lock, and so uses other cores."""
    with ThreadPoolExecutor(THREADS) as pool:
        ahead: deque[Future[U]] = deque()
        for part in parts:
            ahead.append(pool.submit(parse, part))
            if len(ahead) > THREADS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def floats(table: pa.Table, name: str) -> np.ndarray:
    """A number column, with NaN for null."""
    return table[name].to_numpy()


def _read_clean(
    batch: Sequence[tuple[File, bytes]], columns: tuple[Column, ...], above: int = 0
) -> pa.Table | None:
    """None unless every file has the same first line, and plain rows right below it."""
    parts = [data.rstrip().partition(b"\n") for _, data in batch]
    bodies = [body for _, _, body in parts]
    if len({first for first, _, _ in parts}) != 1 or not any(bodies):
        return None
    header = has_header(parts[0][0], columns)
    if header is None or header.separator == ";":  # after a semicolon, 1.234 may be thousands
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(b"\n".join(filter(None, bodies))), **_csv_options(header, columns)
        )
    except pa.ArrowInvalid:
        return None
    counts = [body.count(b"\n") + bool(body) for body in bodies]
    required = (table[column.name] for column in columns if column.required and column.number)
    if sum(counts) != len(table):
        return None
    if not all(pc.all(pc.is_finite(cells), skip_nulls=False).as_py() for cells in required):
        return None
    return with_places(
        dict(zip(table.column_names, table.columns, strict=True)), columns, *places(counts, 2 + above)
    )


def _csv_options(header: Header, columns: tuple[Column, ...]) -> dict[str, object]:
    """Arrow's options for the rows under this header. It refuses a cell that is not plainly written."""
    names = [name or f"_{index}" for index, name in enumerate(header.names)]
    types = {field.name: field.type for field in schema_of(columns) if field.name in names}
    wanted = [column.name for column in columns if column.name in names]
    return {
        "read_options": pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
        "parse_options": pyarrow.csv.ParseOptions(delimiter=header.separator, ignore_empty_lines=False),
        "convert_options": pyarrow.csv.ConvertOptions(
            column_types={name: types[name] for name in wanted},
            include_columns=wanted,
            null_values=["", "NA"],
        ),
    }


@lru_cache(maxsize=16)
def has_header(line: bytes, columns: tuple[Column, ...]) -> Header | None:
    """The header, if this first line is one that rows can be put under as bytes."""
    if b"\0" in line or b"\r" in line.rstrip():  # UTF-16, or an old Mac's line ends
        return None
    try:
        return find_header([decode(line)], "", columns)
    except HeedlabError:
        return None
