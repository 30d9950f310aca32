"""The one type that every source makes and every analysis reads.

Positions are CSS pixels from the page's top left. Times are milliseconds from the recording's start.
A box is (left, top, right, bottom).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Literal, Self

import numpy as np


class Kind(IntEnum):
    """What an event is, and so what its x and y mean. The numbers are stored, and the tracker sends them."""

    MOVE = 0  # x, y: the pointer
    CLICK = 1  # x, y: the pointer
    HOVER = 2  # x, y: the pointer, as it enters the event's target
    DOWN = 3  # x, y: the pointer
    UP = 4  # x, y: the pointer
    SCROLL = 5  # x, y: the scroll offset, or NaN where the log does not hold it
    RESIZE = 6  # x, y: the viewport's width and height
    FOCUS = 7
    BLUR = 8
    SHOW = 9  # the page was loaded, or its tab came to the front
    HIDE = 10  # the page was left, or its tab went to the back
    LEAVE = 11  # the pointer left the window
    SELECT = 12  # x, y: the indexes of the first and the last selected word
    END = 13


# Whether a slot was noticed: by the source that says so, then by the slot's name.
Labels = Mapping[str, Mapping[str, bool]]

LAST_POINTER_KIND = Kind.UP

AD_KINDS = frozenset({"ad", "native_ad", "dd_top", "dd_right", "banner_ad", "in_text_ad", "sticky_ad"})
RESULT_KIND = "organic_result"
PASSAGE_PREFIX = "passage-"  # begins the name of the stimulus of each recording that has a Passage


def slot_kind(slot: str) -> str:
    """Give the kind of a slot, such as `native_ad` for `native_ad:0`."""
    return slot.partition(":")[0]


def is_ad(slot: str) -> bool:
    return slot_kind(slot) in AD_KINDS


@dataclass(frozen=True, eq=False)
class Events:
    """Columns of equal length, in time order."""

    t: np.ndarray  # int32
    kind: np.ndarray  # uint8, a Kind
    x: np.ndarray  # float32
    y: np.ndarray  # float32
    target: np.ndarray  # int32, an index into `targets`, or -1
    targets: tuple[str, ...] = ()  # paths of page elements

    def __len__(self) -> int:
        return len(self.t)

    @property
    def is_pointer(self) -> np.ndarray:
        return self.kind <= LAST_POINTER_KIND.value

    def rows_of(self, kind: Kind) -> np.ndarray:
        """The indexes of the events of one kind."""
        return (self.kind == kind.value).nonzero()[0]

    @classmethod
    def of(
        cls,
        t: np.typing.ArrayLike,
        kind: np.typing.ArrayLike,
        x: np.typing.ArrayLike,
        y: np.typing.ArrayLike,
        target: np.typing.ArrayLike | None = None,
        targets: Iterable[str] = (),
    ) -> Self:
        """Events from columns of any numeric type, put in time order; ties keep their order."""
        times = np.rint(np.asarray(t)).astype(np.int32)
        order = np.argsort(times, kind="stable")
        return cls(
            times[order],
            np.asarray(kind, np.uint8)[order],
            np.asarray(x, np.float32)[order],
            np.asarray(y, np.float32)[order],
            np.full(len(times), -1, np.int32) if target is None else np.asarray(target, np.int32)[order],
            tuple(targets),
        )


@dataclass(frozen=True, eq=False)
class Sight:
    """What the page did to each slot in each layout. Read it through core.recordings.exposure."""

    pinned: np.ndarray  # bool [layouts, slots]: it kept its place in the window, and its box is in the window
    shape: np.ndarray  # int32 [layouts, slots], an index into `shapes`
    # float32 [shapes, parts, 4]. A shape is the parts of a slot that the page did not clip, fade or cover:
    # boxes that do not overlap, as shares of the slot's width and height. Unused parts are NaN.
    shapes: np.ndarray
    served: np.ndarray  # bool [slots]: it had something in it at some time

    @property
    def hidden(self) -> np.ndarray:
        """[layouts, slots]: whether the page left no part of the slot clear."""
        return np.isnan(self.shapes[:, 0, 0])[self.shape]

    @classmethod
    def unhindered(cls, served: np.ndarray) -> Self:
        """For one layout, in which every slot scrolled with the page and nothing hid any of it."""
        size = (1, len(served))
        whole = np.array([[[0, 0, 1, 1]]], np.float32)
        return cls(np.zeros(size, bool), np.zeros(size, np.int32), whole, served)


@dataclass(frozen=True, eq=False)
class Slots:
    """Named boxes, and where they were. The first layout also holds before its time."""

    names: tuple[str, ...]  # "<kind>:<index>"
    t: np.ndarray  # int32 [layouts], when each layout began
    boxes: np.ndarray  # float32 [layouts, slots, 4]; NaN where a slot was not shown or its box is not known
    sight: Sight | None = None  # None if every slot scrolled with the page and nothing ever hid any of it
    framed: tuple[str, ...] = ()  # the names of those that held a frame, which keeps its clicks to itself

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The kind of each slot."""
        return tuple(map(slot_kind, self.names))

    @cached_property
    def has_box(self) -> np.ndarray:
        """For each slot, whether its place on the page is known at any time."""
        return ~np.isnan(self.boxes[..., 0]).all(axis=0)

    @property
    def served(self) -> np.ndarray:
        """For each slot, whether it ever had anything in it. One that did not is no impression."""
        return self.sight.served if self.sight else np.ones(len(self), bool)

    @classmethod
    def fixed(cls, boxes: Mapping[str, Iterable[float]]) -> Self:
        """Slots that never moved."""
        array = np.array([list(box) for box in boxes.values()], np.float32).reshape(1, len(boxes), 4)
        return cls(tuple(boxes), np.zeros(1, np.int32), array)


@dataclass(frozen=True, eq=False)
class WordLayout:
    """Where a text's words were from time `t` on. A word that wraps has one box for each line."""

    t: int
    word: np.ndarray  # int32 [boxes], the word's index in the text
    boxes: np.ndarray  # float32 [boxes, 4]


@dataclass(frozen=True, eq=False)
class Passage:
    """A text that came with an imported recording, whose logger itself said which word was pointed at."""

    words: tuple[str, ...]  # as written, with their punctuation; "" for one that the pointer never met
    t: np.ndarray  # int32 [changes]
    word: np.ndarray  # int32 [changes], the index of the word under the pointer from then on, or -1


@dataclass(frozen=True, eq=False)
class Fixations:
    """What an eye tracker saw. Fixations are labels, never a model's input."""

    t: np.ndarray  # int32
    x: np.ndarray  # float32
    y: np.ndarray  # float32
    duration: np.ndarray  # int32


Follows = Literal["pointer", "clicks"]  # what moves a spotlight. A tap always does


@dataclass(frozen=True)
class Spotlight:
    """The page was blurred except for an oval that the participant moved. Lengths are CSS pixels."""

    width: float  # of the part that was fully sharp
    height: float
    softness: float  # the width of the rim around it, over which sharp faded into blurred
    blur: float  # the standard deviation of the Gaussian blur, as in CSS's blur()
    follows: Follows = "pointer"
    fade: float = 0  # in percent, how far what was blurred was also faded towards white


@dataclass(frozen=True, eq=False)
class Recording:
    """One participant on one stimulus."""

    name: str  # unique in its study
    participant: str
    events: Events
    viewport: tuple[float, float]  # width and height at the start; RESIZE events change it
    page: tuple[float, float]  # the document's width and height
    slots: Slots = field(default_factory=lambda: Slots.fixed({}))
    words: tuple[WordLayout, ...] = ()
    word_covered: tuple[tuple[int, int], ...] = ()  # from when to when the word under the pointer was hidden
    passage: Passage | None = None
    logs_clicks: bool = True  # if its logger wrote no clicks, their absence says nothing
    automated: bool = False  # the browser said that a program was driving it
    pointer: str = "mouse"  # or "touch" or "pen"
    spotlight: Spotlight | None = None  # None if the whole page was sharp
    stimulus: str = ""
    condition: str = ""
    fixations: Fixations | None = None
    labels: Labels = field(default_factory=dict)  # those that were given; see core.recordings.labels
    answers: Mapping[str, str] = field(default_factory=dict)  # about this recording, by question
    traits: Mapping[str, str] = field(default_factory=dict)  # about the participant: `gender`, `age`, ...
    notes: tuple[str, ...] = ()  # what the source could not supply, in words for the researcher

    @property
    def duration(self) -> int:
        return int(self.events.t[-1]) if len(self.events) else 0
