"""Gathering each recording's rows from tables that may be larger than memory."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import IO

import numpy as np
import pyarrow as pa

from core.base.chunks import chunks_by_weight
from core.base.errors import HeedlabError
from core.recordings.formats import logs
from core.recordings.formats.about import BOX_COLUMNS
from core.recordings.formats.columns import floats, with_places
from core.recordings.formats.folder import File
from core.recordings.formats.groups import KEYS, Group, group_of

BATCH_ROWS = 50_000  # about how many rows are read back at a time
_NUMBERS = ("timestamp", "xpos", "ypos")
_ROW = np.dtype([(name, "f8") for name in _NUMBERS] + [(name, "i4") for name in ("event", "xpath", "line")])


class Sorter:
    """Takes tables part by part, and keeps their rows in the file `spool`, in a piece for each group."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._words: dict[str, int] = {}  # a number for each text that a cell has held
        self._groups: dict[tuple[str, tuple[str, ...]], Group] = {}  # by the file's name and the key

    @property
    def groups(self) -> list[Group]:
        return list(self._groups.values())

    def add(self, table: pa.Table, files: Sequence[File]) -> None:
        """Sort a part of a table into its groups. Its column `file` indexes `files`."""
        if not len(table):
            return
        keys = np.array(
            [table["file"].to_numpy(), *(self._codes(table[name]) for name in KEYS if _is_given(table[name]))]
        )
        order = np.lexsort(keys[::-1])
        starts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
        offset = self._write(table, order)
        firsts = table.drop_columns([column.name for column in logs.COLUMNS]).take(order[starts]).to_pylist()
        groups = []
        for row, (start, end) in zip(firsts, pairwise([*starts.tolist(), len(table)]), strict=True):
            group = group_of(files[row["file"]], row)
            group = self._groups.setdefault((group.file.name, group.key), group)
            group.pieces.append((offset + start * _ROW.itemsize, end - start))
            group.size += end - start
            if group.size > logs.MAX_EVENTS:
                raise HeedlabError(f"{group.file.name}, line {row['line']}: {logs.TOO_LONG}.")
            groups.append(group)
        for side in (name for name in BOX_COLUMNS if _is_given(table[name])):
            values = floats(table, side)[order]
            for extremes in (np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)):
                for group, value in zip(groups, extremes.tolist(), strict=True):
                    group.note_side(side, value)

    def tables(self, groups: Sequence[Group]) -> Iterator[tuple[list[Group], pa.Table]]:
        """A few of the groups at a time, with their rows for `split_logs`, in the order of the file."""
        words = pa.array(list(self._words), pa.string())
        for batch in chunks_by_weight(groups, lambda group: group.size, BATCH_ROWS):
            pieces = (self._read(*piece) for group in batch for piece in group.pieces)
            rows = np.frombuffer(b"".join(pieces), _ROW)
            owner = np.repeat(np.arange(len(batch)), [group.size for group in batch])
            if ((np.diff(rows["line"]) < 0) & (np.diff(owner) == 0)).any():  # two groups were joined
                rows = rows[np.lexsort((rows["line"], owner))]
            found = {name: pa.array(rows[name]) for name in _NUMBERS}
            found |= {name: words.take(rows[name]) for name in ("event", "xpath")}
            yield batch, with_places(found, logs.COLUMNS, owner, rows["line"])

    def _write(self, table: pa.Table, order: np.ndarray) -> int:
        """Append the rows to the spool in this order, and return where they begin."""
        rows = np.empty(len(table), _ROW)
        for name in (*_NUMBERS, "line"):
            rows[name] = table[name].to_numpy()
        rows["event"], rows["xpath"] = self._codes(table["event"], "move"), self._codes(table["xpath"])
        offset = self._spool.tell()
        self._spool.write(rows[order].tobytes())
        return offset

    def _read(self, offset: int, count: int) -> bytes:
        self._spool.seek(offset)
        return self._spool.read(count * _ROW.itemsize)

    def _codes(self, cells: pa.ChunkedArray, absent: str = "") -> np.ndarray:
        """Each cell's number in `_words`. `absent` is the text of a column that the file lacks."""
        if not _is_given(cells):
            return np.full(len(cells), self._words.setdefault(absent, len(self._words)))
        coded = cells.fill_null(absent).combine_chunks().dictionary_encode()
        codes = [self._words.setdefault(word, len(self._words)) for word in coded.dictionary.to_pylist()]
        return np.array(codes, np.int64)[coded.indices.to_numpy()]


def _is_given(cells: pa.ChunkedArray) -> bool:
    return cells.null_count < len(cells)
