"""Made-up recordings with a signal planted in them: who noticed the ad took the cursor there."""

from dataclasses import replace

import numpy as np

from core.attention.models.family import Example, Labelled
from core.recordings.recording import Events, Kind, Recording, Slots

AD = (700, 100, 1200, 400)


def recordings(count, seed=0):
    """One for each participant. Six in ten noticed the ad."""
    random = np.random.default_rng(seed)
    made = []
    for index in range(count):
        noticed, steps = index % 5 < 3, int(random.integers(12, 25))
        start = random.uniform((100, 500), (600, 800))
        goal = random.uniform(*(((800, 150), (1100, 350)) if noticed else ((100, 450), (600, 850))))
        xy = start + np.minimum(np.linspace(0, 2, steps), 1)[:, None] * (goal - start)
        xy += random.normal(0, 25, xy.shape)
        kinds = [Kind.MOVE] * (steps - 1) + [Kind.CLICK]
        events = Events.of(np.cumsum(random.integers(150, 400, steps)), kinds, *xy.T)
        made.append(
            Recording(
                f"r{index:04}",
                f"p{index:04}",
                events,
                (1280, 900),
                (1280, 900),
                Slots.fixed({"ad:0": AD}),
                labels={"reported": {"ad:0": noticed}},
            )
        )
    return made


def shuffled(made, seed=0):
    order = np.random.default_rng(seed).permutation(len(made))
    return [replace(one, labels=made[other].labels) for one, other in zip(made, order, strict=True)]


def labelled(made):
    examples = [Example(one, np.arange(len(one.slots))) for one in made]
    return Labelled(
        examples, np.array([int(one.labels["reported"][slot]) for one in made for slot in one.slots.names])
    )
