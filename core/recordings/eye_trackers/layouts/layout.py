"""What Heedlab must know of a layout of export, and the steps that the layouts' readers share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base.errors import HeedlabError
from core.base.headers import Column
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.formats.columns import header_of, read_in_parts
from core.recordings.formats.folder import File

MAX_ROWS = 10_000_000  # over two hours at 1,200 samples a second


@dataclass(frozen=True)
class ExportLayout:
    """One way in which a program writes fixations out."""

    tracker: str  # the program's name
    known_by: tuple[tuple[Column, ...], ...]  # for each kind of file, the columns that it must have
    read: Callable[[Sequence[File]], Iterator[GazeExport]]


def number(name: str, *aliases: str) -> Column:
    """A column of numbers that a file may lack, and whose cells may be empty."""
    return Column(name, aliases, required=False, number=True)


def text(name: str, *aliases: str) -> Column:
    """A column of text that a file may lack, and whose cells may be empty."""
    return Column(name, aliases, required=False)


def read_rows(file: File, columns: tuple[Column, ...]) -> pd.DataFrame:
    """These columns of a file of any size, with each row's `line`. One that the file lacks is empty."""
    parts: list[pa.Table] = []
    for part in read_in_parts(file, columns):
        parts.append(part)
        if sum(map(len, parts)) > MAX_ROWS:
            raise HeedlabError(f"{file.name} has over {MAX_ROWS:,} rows. Export one participant at a time.")
    rows = pa.concat_tables(parts).to_pandas(use_threads=False)
    return rows.fillna({column.name: "" for column in columns if not column.number})


def require(file: File, columns: tuple[Column, ...], *names: str) -> None:
    """Raise an error unless the file has these columns. Their cells may still be empty."""
    header = header_of(file, columns)
    for column in columns:
        if column.name in names and column.name not in header.names:
            heading = column.aliases[0] if column.aliases else column.name
            raise HeedlabError(f"{file.name} has no column '{heading}'. Export it again with that column.")


def filled(rows: pd.DataFrame, *names: str) -> np.ndarray:
    """These columns as an array, without the rows in which one of them is empty."""
    return rows[list(names)].dropna().to_numpy(float)
