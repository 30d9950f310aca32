import numpy as np

from core.recordings.places import SlotPlace, slots_from
from core.recordings.recording import Events, Kind, Recording, Slots, WordLayout
from core.results.alignment import align, main_layout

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
