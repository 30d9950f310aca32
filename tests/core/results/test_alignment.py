from dataclasses import replace
from itertools import product

import numpy as np

from core.recordings.places import SlotPlace, slots_from
from core.recordings.recording import Events, Kind, Recording, Sight, Slots, WordLayout
from core.results.alignment import align, align_all, main_layout

SCROLLED = Events.of([1000, 9000], [Kind.SCROLL, Kind.END], [0, 0], [2000, 0])


def test_a_point_on_a_sticky_ad_is_drawn_on_the_ad_and_other_points_stay():
    changes = [
        (0, {"ad:0": SlotPlace((700, 300, 1000, 500))}),
        (1000, {"ad:0": SlotPlace((700, 0, 1000, 200), True)}),
    ]
    recording = Recording("r", "p", SCROLLED, (1000, 600), (1000, 5000), slots_from(changes, 2)[0])
    points = np.array([[750.0, 2050], [600, 2050]])
    assert align(recording, np.array([2000, 2000]), points, main_layout(recording)).tolist() == [
        [750, 350],
        [600, 2050],
    ]


def test_a_point_on_a_refreshed_ad_is_drawn_on_its_slot():
    def showing(name, left):
        slots = Slots.fixed({name: (left, 100, left + 200, 300)})
        return Recording("r", "p", SCROLLED, (1000, 600), (1000, 5000), slots)

    onto = main_layout(showing("ad:0", 700))
    assert align(showing("ad:0.2", 100), np.array([0]), np.array([[150.0, 200]]), onto).tolist() == [
        [750, 200]
    ]


def test_words_that_a_later_layout_lacks_move_with_their_neighbours():
    boxes = np.array([[0, 20 * line, 50, 20 * line + 20] for line in range(100)], np.float32)
    lower = boxes + np.array([0, 90, 0, 90])
    layouts = WordLayout(0, np.arange(100), boxes), WordLayout(100, np.arange(30), lower[:30])
    recording = Recording("r", "p", SCROLLED, (1000, 600), (1000, 5000), words=layouts)
    assert main_layout(recording).words.tolist() == lower.tolist()


def test_recordings_that_are_aligned_together_land_where_each_would_alone():
    rng = np.random.default_rng(0)

    def visit(left, width, stimulus, is_hidden):
        boxes = {"ad:0": (left, 100, left + 300, 200), "ad:1": (100, 900, 2 * left + 200, 1000)}
        shapes = np.array([[[0, 0, 1, 1]], [[np.nan] * 4]], np.float32)
        sight = Sight(np.zeros((1, 2), bool), np.array([[int(is_hidden), 0]]), shapes, np.ones(2, bool))
        slots = replace(Slots.fixed(boxes if left else {}), sight=sight if left else None)
        events = Events.of([0], [Kind.END], [0], [0])
        return Recording("r", "p", events, (width, 800), (width, 2000), slots, stimulus=stimulus)

    kinds = product((0, 50, 200), (800, 1280), ("page", "other"), (False, True))
    recordings = [visit(*kind) for kind in kinds] * 2
    onto = main_layout(visit(120, 1000, "page", False))
    each = [rng.uniform(0, 1200, (rng.integers(1, 5), 2)) for _ in recordings]
    alone = [align(one, np.zeros(len(its)), its, onto) for one, its in zip(recordings, each, strict=True)]
    points, counts = np.concatenate(each), np.array([len(its) for its in each])
    assert (align_all(recordings, counts, np.zeros(len(points)), points, onto) == np.concatenate(alone)).all()
