"""What the cursor and the page were doing around each step, whatever the box."""

from dataclasses import dataclass

import numpy as np

from core.attention.models.default.steps import Steps

# Steps after the present, or before it.
MOTION = np.array([-16, -6, -2, 2, 6, 16])[:, None]
GLANCES = np.array([0, -12, -4, 2, 6, 16])[:, None]
MOVED_PX = 3


@dataclass(frozen=True, eq=False)
class Context:
    """A column for each step. All but `features` are places on the page that boxes are measured from."""

    features: np.ndarray
    xs: np.ndarray  # the cursor, the click, the cursor soon, and its mean
    ys: np.ndarray  # the cursor at GLANCES and at its last and next move; the click; the cursor's deepest
    middles: np.ndarray  # of the viewport: now, 2 s before and after, and at the page's last and next rest


def context_of(steps: Steps) -> Context:
    count, height = len(steps), steps.viewport[1]
    now = np.arange(count)
    path = np.concatenate([steps.cursor, steps.scroll[1:]])
    _, y, scroll = path
    moves = path.take(MOTION + now, 1, mode="clip") - path[:, None]
    change = np.abs(path.take(now + 1, 1, mode="clip") - path.take(now - 1, 1, mode="clip"))
    speeds = np.array([change[0] + change[1], change[2]])
    active = speeds > MOVED_PX
    # The nearest step each way in which the cursor moved, the page scrolled, and the page rested.
    states = np.concatenate([active, ~active[1:]])
    before = np.maximum.accumulate(np.where(states, now, -1), axis=1)
    after = np.minimum.accumulate(np.where(states, now, count)[:, ::-1], axis=1)[:, ::-1]
    rests = [before[2].take(before[1], mode="clip"), after[2].take(after[1], mode="clip")]
    offsets = scroll.take([now, now - 8, now + 8, *rests], mode="clip")
    rest = after[1] - before[1]

    below = np.maximum(steps.page_height - scroll - height, 0)
    back, ahead = np.maximum.accumulate(scroll), np.maximum.accumulate(scroll[::-1])[::-1]
    places = [scroll / 2, scroll * 10, below * 4, back - scroll, ahead - scroll, y - height / 2]
    lengths = (
        np.concatenate([moves[2] * 4, moves[1] * 8, speeds * 10, (offsets[3:] - scroll) * 4, places]) / height
    )
    across = np.abs(moves[0, 2:5])
    times = np.concatenate([now - before[:2], after[:2] - now, [now, count - 1 - now, rest]]) * steps.seconds
    overall = [
        *active.sum(axis=1) / count,
        y.std() / height[0],
        np.tanh(back[-1] / height[0] / 2),
        np.log(count * steps.seconds + 1),
        steps.click is None,
        steps.scroll_known,
    ]
    rows = [
        lengths / (np.abs(lengths) + 1),
        across / (across + 100),
        np.log(times + 0.4),
        np.array(
            [steps.seen, now / count, np.exp(now * (-steps.seconds / 1.5)), (now - before[1]) / (rest + 0.01)]
        ),
        np.array(overall)[:, None].repeat(count, 1),
    ]

    page_x, page_y = cursor = steps.cursor + steps.scroll
    click = cursor[:, -1:].repeat(count, 1) if steps.click is None else steps.click
    glances = page_y.take(np.concatenate([GLANCES + now, [before[0], after[0] + 2]]), mode="clip")
    return Context(
        features=np.concatenate(rows, dtype=np.float32),
        xs=np.array(
            [page_x, click[0], page_x.take(now + 6, mode="clip"), (page_x.sum() / count).repeat(count)]
        ),
        ys=np.concatenate([glances, [click[1], page_y.max().repeat(count)]]),
        middles=offsets + 0.42 * height,
    )
