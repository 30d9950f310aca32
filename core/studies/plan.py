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


def round_size(design: Design) -> int:
    """The fewest participants with whom each page falls equally often in each cell."""
    rounds = 1
    for task in design.tasks:
        if not task.practice and not task.choose:
            for size in {len(design.pool(task, cell)) for cell in design.cells.values()} - {0}:
                rounds = math.lcm(rounds, size // math.gcd(size, task.count))
    return len(design.cells) * rounds


def planned_places(design: Design) -> list[Place]:
    """The places that the quota fills or, without one, those of a whole round. At most MAX_PLANNED."""
    return list(islice(_places(design), min(design.quota or round_size(design), MAX_PLANNED)))


def describe(design: Design) -> str:
    """How places are given out, and with how many participants they are balanced."""
    size = round_size(design)
    balance = f"Each page falls equally often in each of its conditions with any multiple of {size} people."
    if size == 1:
        return "Everyone sees the same pages, in a random order."
    if design.is_counterbalanced:
        return f"A newcomer takes an early free row, so a dropout's row is filled again. {balance}"
    return f"A newcomer gets the emptiest place. Ties fall at random, so this is one way it may go. {balance}"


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
    taken, rng = Taken(), random.Random(0)
    for sequence in count():
        for group in design.groups:
            if design.is_counterbalanced:
                yield sequence_place(design, group, sequence)
            else:
                taken.add(place := place_in(design, group, taken, rng))
                yield place


def _describe(turn: Turn) -> str:
    page = turn.stimulus or CHOSEN
    return f"{page}: {turn.condition}" if turn.condition else page


def _shortages(design: Design, cells: list[Cell]) -> Iterator[str]:
    """The cells whose pages could all be gone by the time that one of their trials needs one."""
    pools = [[frozenset(design.pool(task, cell)) for cell in cells] for task in design.tasks]
    for sequence in range(2 * len(cells)):  # after two rounds, the orders of the cells repeat
        orders = enumerate(cell_orders(design, len(cells), sequence))
        # Pages are assigned on arrival, before any is chosen.
        drawn: Counter[frozenset[str]] = Counter()
        for number, (_, order) in sorted(orders, key=lambda numbered: numbered[1][0].choose):
            for cell in order:
                pool = pools[number][cell]
                if sum(min(times, len(pool & other)) for other, times in drawn.items()) >= len(pool):
                    yield (
                        f"In task {number + 1}, the condition '{cells[cell].name}' has too few pages "
                        f"({len(pool)}): nobody sees a page twice. Give its levels more."
                    )
                drawn[pool] += 1
