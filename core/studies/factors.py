"""What an experiment varies: factors, their levels, and the cells that crossing them makes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from msgspec import field

from core.base.names import Name, SlotName
from core.studies.parts import Part, Wording, require_distinct
from core.studies.stimuli.variant import Creative, Variant

CONDITION = "condition"  # the factor that a design's plain list of conditions stands for
SEPARATOR = " / "  # between the levels in a cell's name
FACTOR_PREFIX = "factor_"  # before a factor's name, in the name of its column
MAX_CELLS = 1000


class Level(Part, frozen=True, kw_only=True):
    """One value of a factor, and what it does to a trial."""

    name: Wording
    show: SlotName | None = None  # the one ad that stays; with None, all do
    remove: tuple[str, ...] = ()  # slots, kinds of slot, or `ads` for every ad
    creatives: dict[SlotName, Name] = field(default_factory=dict)  # the creative that fills each slot
    stimuli: tuple[Name, ...] = ()  # the pages that it draws from; the task's, if empty


class Factor(Part, frozen=True, kw_only=True):
    """Something that is varied, either between participants or within each of them."""

    name: Name
    within: bool = False  # each participant meets every level
    levels: tuple[Level, ...]

    def __post_init__(self) -> None:
        if not self.levels:
            raise ValueError(f"The factor '{self.name}' has no levels")
        what = "conditions" if self.name == CONDITION else f"levels of '{self.name}'"
        require_distinct(what, (level.name for level in self.levels))


@dataclass(frozen=True)
class Cell:
    """One level of every factor. Its name is the `condition` of the recordings that are made in it."""

    levels: Mapping[str, Level]  # by factor
    group: str  # the levels that vary between participants, which is the participant's own condition
    variant: Variant

    @property
    def name(self) -> str:
        return SEPARATOR.join(self.level_names.values())

    @property
    def level_names(self) -> dict[str, str]:
        return {factor: level.name for factor, level in self.levels.items()}


def cross(factors: Sequence[Factor], creatives: Sequence[Creative]) -> list[Cell]:
    """Every combination of levels. With no factors there is one cell, whose name is empty.

    Raises ValueError if the factors cannot be crossed.
    """
    require_distinct("factors", (factor.name for factor in factors))
    size = math.prod(len(factor.levels) for factor in factors)
    if size > MAX_CELLS:
        raise ValueError(f"The factors make {size:,} conditions, and the limit is {MAX_CELLS:,}")
    for first, second in combinations(factors, 2):
        _require_independent(first, second)
    by_name = {creative.name: creative for creative in creatives}
    cells = []
    for levels in product(*(factor.levels for factor in factors)):
        pairs = list(zip(factors, levels, strict=True))
        group = SEPARATOR.join(level.name for factor, level in pairs if not factor.within)
        by_factor = {factor.name: level for factor, level in pairs}
        cells.append(Cell(by_factor, group, variant_of(levels, by_name)))
    require_distinct("conditions", (cell.name for cell in cells))
    return cells


def factor_columns(columns: Iterable[Any]) -> list[str]:
    """Those of a table's columns that hold a factor's levels."""
    return [column for column in columns if column.startswith(FACTOR_PREFIX)]


def variant_of(levels: Sequence[Level], creatives: Mapping[str, Creative]) -> Variant:
    """What these levels do to a page together."""
    filled = {}
    for level in levels:
        for slot, name in level.creatives.items():
            if name not in creatives:
                raise ValueError(f"'{level.name}' names the creative '{name}', which the study does not have")
            filled[slot] = creatives[name]
    return Variant(
        show=next((level.show for level in levels if level.show), None),
        remove=tuple(slot for level in levels for slot in level.remove),
        creatives=filled,
    )


def _require_independent(first: Factor, second: Factor) -> None:
    """Two factors must not decide the same thing, or one would silently overrule the other."""
    both = f"The factors '{first.name}' and '{second.name}' both"
    if all(any(level.show for level in factor.levels) for factor in (first, second)):
        raise ValueError(f"{both} say which one ad stays. Let one of them remove slots instead")
    if shared := sorted(_filled_slots(first) & _filled_slots(second)):
        raise ValueError(f"{both} put a creative in {shared[0]}")


def _filled_slots(factor: Factor) -> set[str]:
    return {slot for level in factor.levels for slot in level.creatives}
