"""Latin squares: which cell and which page each trial has, when factors vary within participants.

The plan is an endless list of numbered sequences, one for each participant of a group. It is cut into rounds
of as many sequences as there are cells. All sequences of a round go through the pages in one order, while
the cells follow a Williams square. So in every whole round each page falls equally often in each cell, and
each cell comes equally often at each position. From round to round, the pages change their order.

Williams, E. J. (1949). Experimental designs balanced for the estimation of residual effects of treatments.
Australian Journal of Scientific Research A, 2, 149-168.
"""

import math
from collections import Counter
from collections.abc import Sequence

Pool = tuple[str, ...]  # the names of the pages that a trial may show


def williams_row(size: int, row: int) -> list[int]:
    """A row of a Latin square in which, if `size` is even, each number follows each other exactly once.

    >>> williams_row(6, 0)
    [0, 1, 5, 2, 4, 3]
    """
    zigzag = ((step + 1) // 2 if step % 2 else -(step // 2) for step in range(size))
    return [(number + row) % size for number in zigzag]


def cell_order(cells: int, trials: int, sequence: int) -> list[int]:
    """The number of each trial's cell. Every cell comes once before any comes again.

    An odd number of cells needs the square's mirror image too, so every second round runs backwards.
    """
    round_number, row = divmod(sequence, cells)
    backwards = cells % 2 == 1 and round_number % 2 == 1
    order: list[int] = []
    for block in range(math.ceil(trials / cells)):
        numbers = williams_row(cells, row + block)
        order += reversed(numbers) if backwards else numbers
    return order[:trials]


def page_order(pools: Sequence[Pool], order: Sequence[int], sequence: int) -> list[int]:
    """For each trial of one task, the index of its page in the pool of its cell.

    `pools` has the pool of each cell, and `order` the cell of each trial. Where levels choose pages from
    lists of one length, pages at the same index count as versions of one item, and nobody meets two of them
    unless the task has more trials than there are items.
    """
    round_number, row = divmod(sequence, len(pools))
    sizes = {len(pool) for pool in pools}
    if len(sizes) == 1 and len(order) <= len(pools[0]):
        return _round_of_pages(len(pools[0]), len(order), round_number)
    trials_per_cell = math.ceil(len(order) / len(pools))
    met: Counter[int] = Counter()
    indexes = []
    for cell in order:
        # The cells that share a pool cut it into parts, and pass the parts on from sequence to sequence.
        sharing = [other for other, pool in enumerate(pools) if pool == pools[cell]]
        part = (sharing.index(cell) + row) % len(sharing)
        shown = _round_of_pages(len(pools[cell]), len(sharing) * trials_per_cell, round_number)
        indexes.append(shown[(part * trials_per_cell + met[cell]) % len(shown)])
        met[cell] += 1
    return indexes


def _round_of_pages(size: int, wanted: int, round_number: int) -> list[int]:
    """The indexes of the `wanted` pages that a round shows from a pool of `size`, in their order.

    Each round takes the pool's next pages. Once the pool has been used up evenly, their order changes.
    """
    rounds_to_go_round = size // math.gcd(size, wanted)
    first = round_number * wanted
    return [(first + step) % size for step in williams_row(wanted, round_number // rounds_to_go_round)]
