"""Telling the recordings in a plain table apart, and naming them."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from core.base.errors import HeedlabError
from core.base.names import loosely
from core.recordings.formats.about import BOX_COLUMNS
from core.recordings.formats.folder import File
from core.recordings.formats.spellings import SPELLED, as_name

# Rows are of one recording only if they agree in every one of these columns.
KEYS = ("recording", "session", "block", "trial", "participant", "stimulus", "condition")
# Where a short name would not tell recordings apart, the first of these sets of columns that does is used.
_FULL_NAME = ("participant", "session", "block", "recording", "trial")
_LONGER_NAMES = (_FULL_NAME, (*_FULL_NAME, "stimulus"), (*_FULL_NAME, "stimulus", "condition"))


@dataclass(slots=True, eq=False)
class Group:
    """The rows of one file that have one key."""

    file: File
    key: tuple[str, ...]  # a value for each of KEYS; empty where the rows have none
    first: dict[str, Any]  # the cells of its first row that are not empty, with `line`
    size: int = 0
    pieces: list[tuple[int, int]] = field(default_factory=list)  # offsets in the spool, and numbers of rows

    @property
    def place(self) -> str:
        return f"{self.file.name}, line {self.first['line']}"

    def note_side(self, side: str, value: float) -> None:
        """Note a side of the ad's box that one of the rows gives. All of them must give the same."""
        if not math.isnan(value) and self.first.setdefault(side, value) != value:
            raise HeedlabError(
                f"{self.place} and below: the box changes inside one recording. If these are different pages "
                "or trials, name them in a column called 'stimulus' or 'trial'."
            )


def group_of(file: File, first_row: dict[str, Any]) -> Group:
    """An empty group for this row, and for the others with its key."""
    cells = {name: cell for name, cell in first_row.items() if cell not in (None, "") and not pd.isna(cell)}
    for name in cells.keys() & _FULL_NAME:
        cells[name] = as_name(cells[name], f"{file.name}, line {cells['line']}")
    key = tuple(loosely(cells.get(name, "")) if name in SPELLED else cells.get(name, "") for name in KEYS)
    return Group(file, key, cells)


def fill_blanks(groups: Sequence[Group]) -> list[Group]:
    """The groups in the order of their first rows. Rows with an empty key cell join the only rows they can.

    People often write a recording's participant or condition in its first row alone.
    """
    for index, name in enumerate(KEYS):
        values: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)  # by the file and the keys before
        for group in groups:
            if group.key[index]:
                values[group.file.name, *group.key[:index]].add(group.key[index])
        for group in groups:
            if not group.key[index] and (choices := values.get((group.file.name, *group.key[:index]))):
                if len(choices) > 1:
                    raise HeedlabError(f"{group.place}: the row names no {name}, and it could be of several.")
                group.key = (*group.key[:index], *choices, *group.key[index + 1 :])
    joined: dict[tuple[str, ...], Group] = {}
    for group in sorted(groups, key=lambda group: (group.file.name, group.first["line"])):
        if (whole := joined.setdefault((group.file.name, *group.key), group)) is not group:
            for side in BOX_COLUMNS:
                whole.note_side(side, group.first.get(side, math.nan))
            whole.first = group.first | whole.first
            whole.pieces += group.pieces
            whole.size += group.size
    return list(joined.values())


def names_of(groups: Sequence[Group]) -> list[str]:
    """The shortest names that tell the groups apart: `3`, or else `ann-3`, or else with the file's name."""
    names = [_own_name(group) or group.file.stem for group in groups]
    if len(set(names)) == len(groups):
        return names
    ways: list[Callable[[Group], str]] = [
        _with_participant,
        *(partial(_joined, keys) for keys in _LONGER_NAMES),
    ]
    for way in ways:
        names = [way(group) for group in groups]
        if len({(group.file.name, name) for group, name in zip(groups, names, strict=True)}) == len(groups):
            break
    else:  # as for ann-1, trial 2, beside ann, trial 1-2
        raise HeedlabError(
            f"{groups[0].file.name}: two recordings would get one name. Add a 'recording' column."
        )
    for prefixes in (
        [""] * len(groups),
        [group.file.stem for group in groups],
        [group.file.long_stem for group in groups],
    ):
        whole = ["-".join(filter(None, parts)) for parts in zip(prefixes, names, strict=True)]
        if len(set(whole) - {""}) == len(groups):
            break
    return whole


def _own_name(group: Group) -> str:
    return group.first.get("recording") or group.first.get("session") or group.first.get("trial", "")


def _with_participant(group: Group) -> str:
    return "-".join(filter(None, (group.first.get("participant"), _own_name(group))))


def _joined(keys: Sequence[str], group: Group) -> str:
    return "-".join(group.first[name] for name in keys if name in group.first)
