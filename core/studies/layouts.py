"""Which levels and conditions differ only in their creatives.

An estimate knows where a slot is and never what it shows, so it cannot compare them.
"""

from collections.abc import Hashable, Iterator

from core.studies.design import Design
from core.studies.factors import FACTOR_PREFIX, SEPARATOR, Factor, variant_of

# For the column `condition` and for each factor's column, the layout that goes with each name in it.
# Two names with the same layout differ only in their creatives.
Layouts = dict[str, dict[str, str]]


def layouts(*designs: Design) -> Layouts:
    """The layouts of a study's designs, oldest first. Each is named after the first level that has it."""
    found: Layouts = {"condition": {}}
    for design in designs:
        by_factor = {factor.name: _of_levels(design, factor) for factor in design.all_factors}
        for factor, of_levels in by_factor.items():
            found.setdefault(FACTOR_PREFIX + factor, {}).update(of_levels)
        for name, cell in design.cells.items():
            parts = (by_factor[factor][level] for factor, level in cell.level_names.items())
            found["condition"][name] = SEPARATOR.join(parts)
    return found


def advice(design: Design) -> Iterator[str]:
    """A sentence for each factor that compares creatives, if nothing in the study would tell them apart."""
    if _measures_creatives(design):
        return
    for factor in design.all_factors:
        for level, layout in _of_levels(design, factor).items():
            if level != layout:
                yield (
                    f"'{layout}' and '{level}' differ only in a creative, and the estimate never sees what a "
                    "slot shows. Unless you use an eye tracker, give the task a spotlight, add a recognition "
                    "question after the task, or add a question in the task that is about the ad."
                )
                break


def _measures_creatives(design: Design) -> bool:
    """Whether the study has a spotlight, a question about an ad, or a test of recognition."""
    tasks = [task for task in design.tasks if not task.practice]
    return (
        any(task.spotlight for task in tasks)
        or any(question.about for task in tasks for question in task.questions)
        or any(question.type == "recognition" for question in design.questions_asked_once)
    )


def _of_levels(design: Design, factor: Factor) -> dict[str, str]:
    """Each level's layout. Levels share one if they leave the same slots on the same pages."""
    if not any(level.creatives for level in factor.levels):
        return {level.name: level.name for level in factor.levels}
    creatives = {creative.name: creative for creative in design.creatives}
    first_with: dict[Hashable, str] = {}
    found = {}
    for level in factor.levels:
        variant = variant_of([level], creatives)
        slots = tuple(frozenset(page.shown_slots(variant)) for page in design.stimuli)
        found[level.name] = first_with.setdefault((frozenset(level.stimuli), slots), level.name)
    return found
