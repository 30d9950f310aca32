"""What keeps a design from running."""

from collections.abc import Iterator

from core.base.errors import HeedlabError
from core.recordings.recording import slot_kind
from core.studies.design import Design, Questions, Task
from core.studies.factors import Cell
from core.studies.plan import plan_problems
from core.studies.questions import THE_AD, Question
from core.studies.recognition import recognition_problems
from core.studies.stimuli import Page, ReadFile, ad_slots, possible_ads
from core.studies.stimuli.variant import EVERY_AD


def problems(design: Design, read_file: ReadFile) -> list[str]:
    """A sentence for each thing to put right before participants come."""
    found = []
    if not design.tasks and not design.origins:
        found.append("The study has no task, so nobody would see a page. Add a task to its steps.")
    for number, step in enumerate(design.steps, 1):
        if isinstance(step, Questions) and not step.questions:
            found.append(f"Step {number} has no questions. Add one, or remove the step.")
    for task in design.tasks:
        for name, cells in _cells_by_page(design, task).items():
            stimulus = design.stimulus(name)
            try:
                found += stimulus.problems([cell.variant for cell in cells], read_file)
            except HeedlabError as error:
                found.append(f"The page '{name}': {error}")
            if not task.practice:
                for cell in cells:
                    found += _cell_problems(cell, stimulus)
            for question in task.questions:
                if question.about:
                    found += _label_problems(question, stimulus, cells)
    found += plan_problems(design)
    found += _removal_problems(design)
    found += recognition_problems(design)
    return list(dict.fromkeys(found))


def _cells_by_page(design: Design, task: Task) -> dict[str, list[Cell]]:
    """The cells in which the task can show each of its pages."""
    cells: dict[str, list[Cell]] = {}
    for cell in design.cells.values():
        for name in design.pool(task, cell):
            cells.setdefault(name, []).append(cell)
    return cells


def _cell_problems(cell: Cell, stimulus: Page) -> Iterator[str]:
    """A level must not show or fill a slot that the page lacks, or it would not be what it says."""
    if not stimulus.takes_ads:
        return
    fillable = stimulus.slots_to_fill()
    ads = possible_ads(stimulus)
    filled = [slot for slot in cell.variant.creatives if slot in fillable]
    for level in cell.levels.values():
        if level.show and level.show not in ads + filled:
            yield (
                f"The condition '{level.name}' shows {level.show}, but '{stimulus.name}' has no such "
                f"ad. It has: {', '.join(ads) or 'none'}."
            )
        for slot in level.creatives:
            if slot not in fillable:
                yield (
                    f"The level '{level.name}' puts a creative in {slot}, but the page '{stimulus.name}' has "
                    "no such slot."
                )


def _removal_problems(design: Design) -> Iterator[str]:
    """A level that removes what no page has would change nothing, which is most likely a slip."""
    slots = {slot for page in design.stimuli for slot in page.slots_to_fill()}
    known = {EVERY_AD, *slots, *map(slot_kind, slots)}
    for level in (level for factor in design.all_factors for level in factor.levels):
        for name in (name for name in level.remove if name not in known):
            yield f"The level '{level.name}' removes {name}, but no page has such a slot or kind of slot."


def _label_problems(question: Question, stimulus: Page, cells: list[Cell]) -> Iterator[str]:
    """A question on whether a slot was noticed needs the page to have that slot, or to show just one ad."""
    if question.about != THE_AD:
        if question.about not in stimulus.slots_to_fill():
            yield f"The question '{question.id}' is about {question.about}, which '{stimulus.name}' lacks."
        return
    # A condition that shows no ad is fine, and stores no label.
    most = max(len(ad_slots(stimulus, cell.variant)) for cell in cells)
    if most > 1 or not (most or possible_ads(stimulus)):
        yield (
            f"The question '{question.id}' is about the one ad shown, but '{stimulus.name}' would show "
            f"{most}. Give each condition an ad to show, or change what the question is about."
        )
