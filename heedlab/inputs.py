"""Handing a caller's paths, tables and store to the workflows, and their remarks back to the caller."""

import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.opening import open_store

PathLike = str | os.PathLike[str]
PathOrTable = PathLike | pd.DataFrame


class HeedlabWarning(UserWarning):
    """Something was skipped, assumed or left out. The command prints the same sentence."""


def warn(remarks: Iterable[str]) -> None:
    """Warn of each remark, at the line of the caller's that called into this package."""
    for remark in remarks:
        warnings.warn(remark, HeedlabWarning, stacklevel=3)


@contextmanager
def as_file(source: PathOrTable, name: str) -> Iterator[Path]:
    """A path as it is, or a DataFrame as a temporary Parquet file, so that both are read by one reader."""
    if isinstance(source, str | os.PathLike):
        yield Path(source).expanduser()
        return
    table = plain_table(source, name)
    with tempfile.TemporaryDirectory(prefix="heedlab-") as folder:
        file = Path(folder) / f"{name}.parquet"
        try:
            table.to_parquet(file, index=False)
        except (pa.ArrowException, ValueError) as error:
            raise HeedlabError(f"The table of {name} cannot be read: {error}") from error
        yield file


def plain_table(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """The frame with what its index holds as columns, and with cells of mixed types as text."""
    if not isinstance(frame, pd.DataFrame):
        raise HeedlabError(f"Give the {name} as a path or one DataFrame, not as {type(frame).__name__}.")
    levels = list(frame.index.names)
    if isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex) and levels == [None]:
        levels = ["datetime"]
    elif len(levels) > 1 and levels[0] is None:  # the keys of `pd.concat`, whose parts must stay apart
        levels[0] = "block"
    frame = frame.rename_axis(levels)
    if named := [level for level in levels if level is not None and level not in frame.columns]:
        frame = frame.reset_index(named)
    frame.attrs = {}  # Parquet would try to keep them
    mixed = [heading for heading, kind in frame.dtypes.items() if pd.api.types.is_object_dtype(kind)]
    return frame.astype(dict.fromkeys(mixed, "str")).rename(columns=str)


@contextmanager
def as_optional_file(source: PathOrTable | None, name: str) -> Iterator[Path | None]:
    if source is None:
        yield None
        return
    with as_file(source, name) as file:
        yield file


def find_store(data: PathLike | None, database: str | None, create: bool = False) -> Store:
    """The store that the command would use: the one named, else the environment's, else the default."""
    folder = data or os.environ.get("HEEDLAB_DATA")
    return open_store(
        Path(folder) if folder else None, database or os.environ.get("HEEDLAB_DATABASE") or None, create
    )
