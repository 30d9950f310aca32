"""What the cursor and the page were doing around each step, whatever the box.

The `features` module says what each feature means. The scales here only spread its values over a useful
range, and saved models depend on them.
"""

from dataclasses import dataclass

import numpy as np

from core.attention.models.default.features import (
    GLANCE_STEPS,
    MOTION_STEPS,
    OF_THE_STEP,
    SIDEWAYS_STEPS,
    SOON_STEPS,
    VIEW_STEPS,
    squashed,
    write_rows,
)
from core.attention.models.default.sequence import StepSequence

MOVED_PX = 3  # over two steps; anything less is standing still
EYE_LEVEL = 0.42  # people mostly look this share of the way down the window
SETTLING_STEPS = 2  # a move that has just begun shows where it is going this much later
SHORTEST_S = 0.4  # added to times before their log is taken
ARRIVAL_S = 1.5  # how fast `just_arrived` fades

_ROWS = sum(len(feature.row_names) for feature in OF_THE_STEP)
_MOTION, _SIDEWAYS, _GLANCE, _VIEW = (
    np.array(offsets)[:, None] for offsets in (MOTION_STEPS, SIDEWAYS_STEPS, GLANCE_STEPS, VIEW_STEPS)
)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Places on the page that boxes are measured from. The last axis runs over steps."""

    xs: np.ndarray  # a row for each variant of the feature `gap_across`
    ys: np.ndarray  # a row for each variant of `gap_down`
    eye_levels: np.ndarray  # a row for now, and then one for each variant of `at_eye_level`

    def at(self, steps: np.ndarray) -> "Landmarks":
        return Landmarks(*(places.take(steps, axis=1) for places in (self.xs, self.ys, self.eye_levels)))


def context_of(steps: StepSequence) -> tuple[np.ndarray, Landmarks]:
    """The features OF_THE_STEP, with a column for each step, and the landmarks."""
    at, now, window = steps.at, steps.now, steps.window_height
    (x, y), scroll = steps.cursor, steps.scroll[1]
    elapsed = now - steps.first

    path = np.array([x, y, scroll])
    change_x, change_y, scroll_speed = np.abs(at(path, now + 1) - at(path, now - 1))
    cursor_speed = change_x + change_y
    moving, scrolling = cursor_speed > MOVED_PX, scroll_speed > MOVED_PX
    states = np.array([moving, scrolling, ~scrolling])
    last_move, last_scroll, last_still = steps.latest(states)
    next_move, next_scroll, next_still = steps.soonest(states)
    # Where the page stood before its last scroll, and where it will stand after its next.
    rests = at(scroll, np.array([at(last_still, last_scroll), at(next_still, next_scroll)]))
    deepest_so_far, deepest_to_come = steps.deepest_scrolls()
    first_window = window[steps.first]

    def in_windows(pixels: np.ndarray, halfway: float) -> np.ndarray:
        return squashed(pixels / window, halfway)

    def log_seconds(step_count: np.ndarray) -> np.ndarray:
        return np.log(step_count.astype(np.float32) * steps.seconds + SHORTEST_S)

    values = {
        "scrolled": in_windows(at(scroll, now + _MOTION) - scroll, halfway=1 / 4),
        "moved_down": in_windows(at(y, now + _MOTION) - y, halfway=1 / 8),
        "cursor_speed": in_windows(cursor_speed, halfway=1 / 10),
        "scroll_speed": in_windows(scroll_speed, halfway=1 / 10),
        "scroll_to_rest": in_windows(rests - scroll, halfway=1 / 4),
        "offset": in_windows(scroll, halfway=2),
        "off_the_top": in_windows(scroll, halfway=1 / 10),
        "page_below": in_windows(np.maximum(steps.page_height - scroll - window, 0), halfway=1 / 4),
        "scrolled_back": in_windows(deepest_so_far - scroll, halfway=1),
        "scroll_to_come": in_windows(deepest_to_come - scroll, halfway=1),
        "cursor_height": in_windows(y - window / 2, halfway=1),
        "moved_across": squashed(np.abs(at(x, now + _SIDEWAYS) - x), halfway=100),
        "since_move": log_seconds(now - last_move),
        "since_scroll": log_seconds(now - last_scroll),
        "until_move": log_seconds(next_move - now),
        "until_scroll": log_seconds(next_scroll - now),
        "elapsed": log_seconds(elapsed),
        "remaining": log_seconds(steps.last - now),
        "rest_length": log_seconds(next_scroll - last_scroll),
        "cursor_seen": steps.seen,
        "progress": elapsed / steps.count,
        "just_arrived": np.exp(elapsed * (-steps.seconds / ARRIVAL_S)),
        "rest_progress": (now - last_scroll) / (next_scroll - last_scroll + 0.01),
        "moving_share": steps.mean(moving),
        "scrolling_share": steps.mean(scrolling),
        "cursor_spread": np.sqrt(steps.mean(np.square(y - steps.mean(y)))) / first_window,
        "deepest_offset": np.tanh(deepest_so_far[steps.last] / first_window / 2),
        "duration": np.log(steps.count * steps.seconds + 1),
        "no_click": steps.no_click,
        "scroll_known": steps.scroll_known,
    }
    features = np.empty((_ROWS, len(now)), np.float32)
    write_rows(OF_THE_STEP, values, features)
    return features, _landmarks(steps, last_move, next_move, rests)


def _landmarks(
    steps: StepSequence, last_move: np.ndarray, next_move: np.ndarray, rests: np.ndarray
) -> Landmarks:
    at, now, scroll = steps.at, steps.now, steps.scroll[1]
    (x, y), (click_x, click_y) = steps.cursor + steps.scroll, steps.click
    glances = np.concatenate([now + _GLANCE, [last_move, next_move + SETTLING_STEPS]])
    offsets = np.concatenate([[scroll], at(scroll, now + _VIEW), rests])
    return Landmarks(
        xs=np.array([x, click_x, at(x, now + SOON_STEPS), steps.mean(x)], np.float32),
        ys=np.concatenate([at(y, glances), [click_y, steps.most(y)]]),
        eye_levels=offsets + EYE_LEVEL * steps.window_height,
    )
