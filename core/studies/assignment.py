"""Giving each newcomer the emptiest place: a group, and a page and a cell for each of their turns."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from core.base.errors import HeedlabError
from core.studies.counterbalancing import Pool, cell_order, page_order
from core.studies.design import Design, Task
from core.studies.factors import Cell

NO_ROW = -1  # in place of the sequence of someone who took part under another plan


@dataclass(frozen=True)
class Turn:
    """One page of a task, as one participant meets it."""

    stimulus: str  # empty while the participant is yet to choose
    condition: str = ""  # the name of its cell
    levels: Mapping[str, str] = field(default_factory=dict)  # by factor
    practice: bool = False
    hidden: tuple[str, ...] = ()  # the ads that the page's own styles hid from this participant


@dataclass(frozen=True)
class Place:
    """What one participant will see."""

    group: str  # their levels of the factors that vary between participants
    sequence: int  # their row of the Latin squares; 0 if nothing varies within participants
    turns: tuple[Turn, ...]


@dataclass
class Taken:
    """How many of the finished and the active participants hold each place."""

    sequences: Counter[tuple[str, int]] = field(default_factory=Counter)  # by group and sequence
    pages: Counter[tuple[str, str]] = field(default_factory=Counter)  # by group and stimulus

    def add(self, place: Place) -> None:
        self.sequences[place.group, place.sequence] += 1
        self.pages.update((place.group, turn.stimulus) for turn in place.turns)


def assign(design: Design, taken: Taken, rng: random.Random) -> Place:
    """A place in the group with fewest people. Ties fall at random."""
    people: Counter[str] = Counter()
    for (group, _), holders in taken.sequences.items():
        people[group] += holders
    return place_in(design, min(design.groups, key=lambda name: (people[name], rng.random())), taken, rng)


def place_in(design: Design, group: str, taken: Taken, rng: random.Random) -> Place:
    """The emptiest place in this group.

    With factors within participants, it is a free sequence of the earliest round that has one, so a
    dropout's sequence is the next to be given out. Without them, it is the pages that were seen least.
    """
    if not design.is_counterbalanced:
        return _least_seen(design, group, taken, rng)
    size = len(design.groups[group])
    first = 0  # the first sequence of a round
    while not (free := [one for one in range(first, first + size) if not taken.sequences[group, one]]):
        first += size
    return sequence_place(design, group, rng.choice(free))


def sequence_place(design: Design, group: str, sequence: int) -> Place:
    """The place that the Latin squares give to this sequence."""
    cells = design.groups[group]
    orders = list(cell_orders(design, len(cells), sequence))
    pools_of_tasks = [tuple(design.pool(task, cell) for cell in cells) for task in design.tasks]
    # Tasks that draw from the same pages are laid out as one, so that they never want the same page.
    joined: dict[tuple[Pool, ...], list[int]] = {}
    for (_, order), pools in zip(orders, pools_of_tasks, strict=True):
        if not all(pools):
            raise _too_few_pages(cells[pools.index(())])
        joined.setdefault(pools, []).extend(order)
    page_indexes = {pools: iter(page_order(pools, order, sequence)) for pools, order in joined.items()}
    turns: list[Turn] = []
    for (task, order), pools in zip(orders, pools_of_tasks, strict=True):
        for number in order:
            # Where pools overlap, the page may be taken. Then the next one in the pool stands in.
            pool, index = pools[number], next(page_indexes[pools])
            turns += _turns(task, cells[number], _unseen([*pool[index:], *pool[:index]], turns), 1)
    return Place(group, sequence, tuple(turns))


def has_same_rows(one: Design, other: Design, group: str) -> bool:
    """Whether the Latin squares of two designs give this group the same trials, practice apart."""

    def outline(design: Design) -> list[object]:
        cells = design.groups.get(group, [])
        tasks = [task for task in design.tasks if not task.practice]
        return [(task.count, [(cell.name, design.pool(task, cell)) for cell in cells]) for task in tasks]

    return outline(one) == outline(other)


def cell_orders(design: Design, cells: int, sequence: int) -> Iterator[tuple[Task, list[int]]]:
    """Each task, with the numbers of its trials' cells. The order runs on from one task to the next."""
    trials = iter(cell_order(cells, design.trials, sequence))
    for task in design.tasks:
        if task.practice:
            # Practice takes the end of the order, so that the first trial does not repeat its cell.
            yield task, cell_order(cells, task.count * cells, sequence)[-task.count :]
        else:
            yield task, list(islice(trials, task.count))


def preview_place(design: Design, condition: str, stimulus: str) -> Place:
    """A place whose first trial is in this condition and on this page, as far as the design allows."""
    cell = design.cells.get(condition) or random.choice(list(design.cells.values()))
    turns = list(place_in(design, cell.group, Taken(), random.Random()).turns)
    tasks = [task for task in design.tasks for _ in range(task.count)]
    assigned = [number for number, task in enumerate(tasks) if not task.choose]
    fitting = [number for number in assigned if stimulus in design.pool(tasks[number], cell)]
    trials = [number for number in assigned if not tasks[number].practice]
    if fitting or trials:
        first = (fitting or trials)[0]
        pages = [stimulus] if fitting else list(design.pool(tasks[first], cell))
        turns[first] = _turns(tasks[first], cell, pages, 1)[0]
    return Place(cell.group, 0, tuple(turns))


def _least_seen(design: Design, group: str, taken: Taken, rng: random.Random) -> Place:
    """The pages least seen in the group, and among those the least seen in all, in a random order."""
    (cell,) = design.groups[group]
    seen: Counter[str] = Counter()
    for (_, stimulus), times in taken.pages.items():
        seen[stimulus] += times
    turns: list[Turn] = []
    for task in design.tasks:
        pages = _unseen(list(design.pool(task, cell)), turns)
        pages.sort(key=lambda name: (taken.pages[group, name], seen[name], rng.random()))
        rarest = pages[: task.count]
        rng.shuffle(rarest)
        turns += _turns(task, cell, rarest, task.count)
    return Place(group, 0, tuple(turns))


def _unseen(pages: list[str], turns: list[Turn]) -> list[str]:
    """The pages that none of these turns shows."""
    seen = {turn.stimulus for turn in turns}
    return [name for name in pages if name not in seen]


def _turns(task: Task, cell: Cell, pages: list[str], wanted: int) -> list[Turn]:
    """Turns of the task in this cell, on the first of the pages."""
    if len(pages) < wanted:
        raise _too_few_pages(cell)
    names = [""] * wanted if task.choose else pages[:wanted]
    return [Turn(name, cell.name, cell.level_names, task.practice) for name in names]


def _too_few_pages(cell: Cell) -> HeedlabError:
    return HeedlabError(f"The condition '{cell.name}' has too few pages: nobody sees a page twice.")
