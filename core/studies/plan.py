"""Who will see what, as tables to look at before anyone takes part, and what would upset the plan."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from typing import TYPE_CHECKING

from core.studies.assignment import Place, Taken, Turn, cell_orders, place_in, sequence_place
from core.studies.design import Design
from core.studies.factors import Cell

if TYPE_CHECKING:
    import pandas as pd

MAX_PLANNED = 500  # participants
CHOSEN = "(their choice)"


def balanced_size(design: Design) -> int | None:
    """The fewest participants with whom each cell shows each of its pages equally often.

    It is found by laying out the plan, and is None if it would take more than MAX_PLANNED.
    """
    tasks = [task for task in design.tasks if not task.practice and not task.choose]
    # Each task's pages are compared among themselves, because tasks differ in length.
    pools = [(name, design.pool(task, cell)) for name, cell in design.cells.items() for task in tasks]
    pairs = {(page, name) for name, pool in pools for page in pool}
    if len(pairs) > MAX_PLANNED * design.trials or next(plan_problems(design), ""):
        return None
    shown: Counter[tuple[str, str]] = Counter()
    for size, place in enumerate(islice(_places(design), MAX_PLANNED), 1):
        shown.update((turn.stimulus, turn.condition) for turn in place.turns if not turn.practice)
        is_whole_round = size % len(design.cells) == 0
        if is_whole_round and all(len({shown[page, name] for page in pool}) == 1 for name, pool in pools):
            return size
    return None


def balanced_quota(design: Design, people: int) -> int:
    """The smallest quota of at least this many people that leaves the plan balanced."""
    size = balanced_size(design) or len(design.cells)
    return size * math.ceil(people / size)


def planned_places(design: Design) -> list[Place]:
    """The places that the quota fills or, without one, enough to be balanced. At most MAX_PLANNED."""
    size = design.quota or balanced_size(design) or len(design.cells)
    return list(islice(_places(design), min(size, MAX_PLANNED)))


def describe(design: Design) -> str:
    """How places are given out, and with how many participants they are balanced."""
    size = balanced_size(design)
    if size == 1:
        return "There is one condition, and everyone has the same pages to see or to choose from."
    if design.is_counterbalanced:
        method = "A newcomer takes an early free row, so a dropout's row is filled again."
    else:
        method = "A newcomer gets the emptiest place. Ties fall at random, so this is one way it may go."
    if size is None:
        return f"{method} With up to {MAX_PLANNED} people, some pages are shown more often than others."
    return f"{method} It takes {size} people for each condition to show each of its pages equally often."


def plan_table(places: list[Place]) -> "pd.DataFrame":
    """A row for each participant and a column for each turn, which names its page and its cell."""
    import pandas as pd

    rows = []
    for number, place in enumerate(places, 1):
        numbers = {"Practice": count(1), "Trial": count(1)}
        row: dict[str, object] = {"Participant": number}
        for turn in place.turns:
            kind = "Practice" if turn.practice else "Trial"
            row[f"{kind} {next(numbers[kind])}"] = _describe(turn)
        rows.append(row)
    return pd.DataFrame(rows)


def balance_table(places: list[Place]) -> "pd.DataFrame":
    """How often each page falls in each cell, with a row for each page. Practice is left out."""
    import pandas as pd

    trials = [turn for place in places for turn in place.turns if not turn.practice]
    pages = pd.Series([turn.stimulus or CHOSEN for turn in trials], dtype="str")
    cells = pd.Series([turn.condition or "Trials" for turn in trials], dtype="str")
    return pd.crosstab(pages, cells).rename_axis(index="Page", columns=None)


def plan_problems(design: Design) -> Iterator[str]:
    """A sentence for each reason why participants could not be given balanced places."""
    if design.tasks and not design.trials:
        yield "Every task is practice, so nothing would count. Add a task that is not."
    cells = len(design.cells) // len(design.groups)
    if design.trials % cells:
        yield (
            f"Each participant meets {cells} conditions, so their number of pages must be a multiple "
            f"of {cells}. It is {design.trials}."
        )
    if any(level.stimuli for factor in design.all_factors for level in factor.levels):
        for group in design.groups.values():
            yield from _shortages(design, group)


def _places(design: Design) -> Iterator[Place]:
    """The places of one participant after another, without end, if nobody drops out."""
    taken, rng = Taken(), random.Random(0)
    for sequence in count():
        for group in design.groups:
            if design.is_counterbalanced:
                yield sequence_place(design, group, sequence)
            else:
                place = place_in(design, group, taken, rng)
                taken.add(place)
                yield place


def _describe(turn: Turn) -> str:
    page = turn.stimulus or CHOSEN
    return f"{page}: {turn.condition}" if turn.condition else page


def _shortages(design: Design, cells: list[Cell]) -> Iterator[str]:
    """A sentence for each cell whose pages could all have been seen by the time that a trial needs one."""
    pools = [[frozenset(design.pool(task, cell)) for cell in cells] for task in design.tasks]
    for sequence in range(2 * len(cells)):  # after two rounds, the orders of the cells repeat
        orders = [order for _, order in cell_orders(design, len(cells), sequence)]
        drawn: Counter[frozenset[str]] = Counter()
        # Pages are assigned on arrival, so tasks in which the participant chooses get what is left.
        for number, task in sorted(enumerate(design.tasks), key=lambda numbered: numbered[1].choose):
            for cell in orders[number]:
                pool = pools[number][cell]
                if sum(min(times, len(pool & other)) for other, times in drawn.items()) >= len(pool):
                    yield (
                        f"In step {design.step_number(task)}, the condition "
                        f"'{cells[cell].name}' has too few pages ({len(pool)}): nobody sees a page twice. "
                        "Give its levels more."
                    )
                drawn[pool] += 1
