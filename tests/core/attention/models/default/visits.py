"""Scripted visits to a made-up page, with and without a simulated eye tracker."""

import numpy as np

from core.recordings.recording import Events, Fixations, Kind, Recording, Slots

RESULTS = {f"organic_result:{n}": (160, 150 + 160 * n, 800, 280 + 160 * n) for n in range(16)}


def visit(rows, slots=RESULTS, viewport=(1280, 800), **about):
    """`rows` are (t, kind, x, y)."""
    slots = slots if isinstance(slots, Slots) else Slots.fixed(slots)
    about = {"name": "r", "participant": "p", "page": (viewport[0], 3000)} | about
    return Recording(events=Events.of(*zip(*rows, strict=True)), viewport=viewport, slots=slots, **about)


def wander(x, y, start, end):
    """The cursor drifts slowly around a point."""
    return [(t, Kind.MOVE, x + 90 * np.sin(t / 700), y + 20 * np.sin(t / 450)) for t in range(start, end, 50)]


# Reads the second result, scrolls, reads the seventh and clicks it.
BROWSE = [*wander(400, 375, 0, 5000), *((5000 + 20 * n, Kind.SCROLL, 0, 40 * n) for n in range(1, 21))]
BROWSE += [*wander(400, 1175, 5500, 10_000), (10_100, Kind.CLICK, 400, 1175)]


def tracked_visits(count, seed=0):
    """The eyes rest on the result that the cursor will reach a second later."""
    rng, made = np.random.default_rng(seed), []
    slots = dict(list(RESULTS.items())[:4])
    for index in range(count):
        ys = 215 + 160 * rng.permutation(4)[:3]
        rows = [row for turn, y in enumerate(ys) for row in wander(400, y, 2000 * turn, 2000 * turn + 2000)]
        t = np.arange(0, 6000, 250, dtype=np.int32)
        y = ys[np.minimum((t + 1000) // 2000, 2)].astype(np.float32)
        eyes = Fixations(t, np.full(len(t), 400, np.float32), y, np.full(len(t), 200, np.int32))
        made.append(visit(rows, slots, name=f"r{index:03}", participant=f"p{index // 2}", fixations=eyes))
    return made
