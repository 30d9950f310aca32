"""Taking many things a few at a time, so that memory stays flat."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

CHUNK = 200  # items
T = TypeVar("T")


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    """The items in lists of `size`. The last list may be shorter."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def chunks_by_weight(items: Iterable[T], weigh: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """The items in lists, each of which ends as soon as its items weigh `enough` together."""
    chunk, weight = [], 0
    for item in items:
        chunk.append(item)
        weight += weigh(item)
        if weight >= enough:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk
