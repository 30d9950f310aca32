"""Gathering each recording's rows from tables that may be larger than memory."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import IO, Any

import numpy as np
import pyarrow as pa

from core.base.errors import HeedlabError
from core.recordings.formats import logs
from core.recordings.formats.columns import with_places
from core.recordings.formats.folder import File

BATCH_ROWS = 50_000
_NUMBERS = ("timestamp", "xpos", "ypos")
_ROW = np.dtype([(name, "f8") for name in _NUMBERS] + [(name, "i4") for name in ("event", "xpath", "line")])


@dataclass(slots=True)
class Group:
    """The rows of one file that name one recording and one participant."""

    file: File
    trial: str
    participant: str
    first: dict[str, Any]  # the cells of its first row that are not empty
    size: int = 0
    pieces: list[tuple[int, int]] = field(default_factory=list)  # offsets in the spool, and numbers of rows

    def name(self, prefix: str = "") -> str:
        return "-".join(filter(None, (prefix, self.participant, self.trial)))


class Sorter:
    """Takes tables part by part, and keeps their rows in the file `spool`."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._words: dict[str, int] = {}
        self.groups: dict[tuple[str, str, str], Group] = {}

    def add(self, table: pa.Table, files: Sequence[File]) -> None:
        rows = np.empty(len(table), _ROW)
        for name in (*_NUMBERS, "line"):
            rows[name] = table[name].to_numpy()
        rows["event"], rows["xpath"] = self._codes(table["event"], "move"), self._codes(table["xpath"])
        keys = np.array(
            [self._codes(table["participant"]), self._codes(table["recording"]), table["file"].to_numpy()]
        )
        order = np.lexsort(keys)
        bounds = [*np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0)).tolist(), len(table)]
        offset = self._spool.tell()
        self._spool.write(rows[order].tobytes())
        firsts = table.drop_columns([column.name for column in logs.COLUMNS]).take(order[bounds[:-1]])
        for row, (start, end) in zip(firsts.to_pylist(), pairwise(bounds), strict=True):
            cells = {name: _tidy(cell) if isinstance(cell, str) else cell for name, cell in row.items()}
            cells = {name: cell for name, cell in cells.items() if cell not in (None, "") and cell == cell}
            file, trial, person = (
                files[row["file"]],
                cells.get("recording", ""),
                cells.get("participant", ""),
            )
            group = self.groups.setdefault((file.name, trial, person), Group(file, trial, person, cells))
            group.pieces.append((offset + start * _ROW.itemsize, end - start))
            group.size += end - start
            if group.size > logs.MAX_EVENTS:
                raise HeedlabError(f"{file.name}, line {cells['line']}: {logs.TOO_LONG}.")

    def tables(self) -> Iterator[tuple[list[Group], pa.Table]]:
        """A few recordings at a time, with their rows for `split_logs`."""
        words = pa.array(list(self._words), pa.string())
        groups: list[Group] = []
        size = 0
        for number, group in enumerate(self.groups.values(), 1):
            groups.append(group)
            size += group.size
            if size >= BATCH_ROWS or number == len(self.groups):
                data = b"".join(self._read(*piece) for one in groups for piece in one.pieces)
                rows = np.frombuffer(data, _ROW)
                found = {name: pa.array(rows[name]) for name in _NUMBERS}
                found |= {name: words.take(rows[name]) for name in ("event", "xpath")}
                owner = np.repeat(np.arange(len(groups)), [one.size for one in groups])
                yield groups, with_places(found, logs.COLUMNS, owner, rows["line"])
                groups, size = [], 0

    def _read(self, offset: int, count: int) -> bytes:
        self._spool.seek(offset)
        return self._spool.read(count * _ROW.itemsize)

    def _codes(self, cells: pa.ChunkedArray, absent: str = "") -> np.ndarray:
        if cells.null_count == len(cells):
            return np.full(len(cells), self._words.setdefault(absent, len(self._words)))
        coded = cells.fill_null(absent).combine_chunks().dictionary_encode()
        codes = [
            self._words.setdefault(_tidy(word), len(self._words)) for word in coded.dictionary.to_pylist()
        ]
        return np.array(codes, np.int64)[coded.indices.to_numpy()]


def _tidy(cell: str) -> str:
    """As `read_table` would give it."""
    return unicodedata.normalize("NFC", cell).replace("\0", "").strip()
