"""Telling that an edit only renamed a page, a factor or a level, so that its data can follow the new name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.studies.design import Design, Task
from core.studies.factors import Factor, Level
from core.studies.stimuli import Stimulus

Names = Mapping[str, str]  # the new name for each old one that changed
Named = TypeVar("Named", bound=Stimulus | Level | Factor)


@dataclass(frozen=True)
class Renaming:
    """The new names that one edit gave."""

    pages: Names
    factors: Names
    levels: Mapping[str, Names]  # by the factor's old name
    order: Sequence[str]  # of the factors, which is the order of the levels in a cell's name

    def of_factor(self, name: str) -> str:
        return self.factors.get(name, name)

    def of_levels(self, levels: Mapping[str, str]) -> dict[str, str]:
        """A cell's levels by factor, under the new names."""
        return {self.of_factor(old): self.levels.get(old, {}).get(name, name) for old, name in levels.items()}

    def of_design(self, design: Design) -> Design:
        """An earlier design under the new names. It is refused if two things would get one name."""
        _require_free(self.pages, design.stimuli, "page")
        _require_free(self.factors, design.all_factors, "factor")
        factors = [self._factor(factor) for factor in design.all_factors]
        if {factor.name for factor in factors} <= set(self.order):
            factors.sort(key=lambda factor: self.order.index(factor.name))
        return replace(
            design,
            conditions=(),
            factors=tuple(factors),
            stimuli=tuple(_renamed(page, self.pages) for page in design.stimuli),
            steps=tuple(
                replace(step, stimuli=_follow(step.stimuli, self.pages)) if isinstance(step, Task) else step
                for step in design.steps
            ),
        )

    def _factor(self, factor: Factor) -> Factor:
        names = self.levels.get(factor.name, {})
        _require_free(names, factor.levels, "condition")
        levels = tuple(_renamed(level, names) for level in _with_pages(factor, self.pages).levels)
        return _renamed(replace(factor, levels=levels), self.factors)


def renaming(old: Design, new: Design) -> Renaming | None:
    """What the edit from one design to the next renamed, if anything.

    A part was renamed if it has gone, and a part has come that is the same in all but its name.
    """
    pages = _new_names(old.stimuli, new.stimuli)
    before = [_with_pages(factor, pages) for factor in old.all_factors]
    after = {factor.name: factor for factor in new.all_factors}
    factors = _new_names(list(map(_outline, before)), list(map(_outline, after.values())))
    kept, levels = {}, {}  # for each factor that is still there, its new name and those of its levels
    for factor in before:
        if (name := factors.get(factor.name, factor.name)) in after:
            kept[factor.name] = name
            levels[factor.name] = _new_names(factor.levels, after[name].levels)
    is_reordered = list(kept.values()) != [name for name in after if name in kept.values()]
    if pages or factors or any(levels.values()) or is_reordered:
        return Renaming(pages, factors, levels, list(after))
    return None


def _new_names(old: Sequence[Named], new: Sequence[Named]) -> dict[str, str]:
    """The new name of each part that differs from one of the new parts in nothing but its name."""
    old_by_name, new_by_name = ({part.name: part for part in parts} for parts in (old, new))
    gone = [part for part in old if new_by_name.get(part.name) != part]
    come = [part for part in new if old_by_name.get(part.name) != part]
    names = {}
    for part in gone:
        for other in come:
            if replace(part, name=other.name) == other:
                names[part.name] = other.name
                come.remove(other)
                break
    return names


def _outline(factor: Factor) -> Factor:
    """The factor with only what its levels do, so that it is recognised when they are renamed with it."""
    levels = tuple(replace(level, name=str(number)) for number, level in enumerate(factor.levels))
    return replace(factor, levels=levels, within=False)


def _with_pages(factor: Factor, pages: Names) -> Factor:
    levels = tuple(replace(level, stimuli=_follow(level.stimuli, pages)) for level in factor.levels)
    return replace(factor, levels=levels)


def _follow(names: Sequence[str], new: Names) -> tuple[str, ...]:
    return tuple(new.get(name, name) for name in names)


def _renamed(part: Named, names: Names) -> Named:
    return replace(part, name=names[part.name]) if part.name in names else part


def _require_free(names: Names, parts: Sequence[Named], what: str) -> None:
    for part in parts:
        if part.name in names.values() and part.name not in names:
            raise HeedlabError(
                f"People have taken part under another {what} called '{part.name}', and the data of the two "
                "would be merged. Choose another name."
            )
