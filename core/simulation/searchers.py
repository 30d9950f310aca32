"""Simulated people who look down a result page, click something, and say whether they saw the ad."""

import random
from collections.abc import Iterator
from itertools import product

from core.recordings.labels.reported import REPORTED, label_of_rating
from core.recordings.recording import Recording, is_ad, slot_kind
from core.simulation.hand import Hand
from core.simulation.pages import WINDOWS, geometry
from core.studies.design import Design

PER_CELL = 10
# Invented, so that the conditions differ: the chance of a look at each kind of slot.
LOOK = {"dd_top": 0.8, "native_ad": 0.6, "dd_right": 0.3, "organic_result": 0.85}


def searchers(design: Design, seed: int) -> Iterator[Recording]:
    rng = random.Random(seed)
    for number, (_, stimulus, condition) in enumerate(
        product(range(PER_CELL), design.stimuli, design.conditions)
    ):
        hand = Hand(geometry(stimulus.name, condition.name, rng.choice(WINDOWS)), rng)
        ad, looked_s = _search(hand, rng)
        rating = round(min(max(rng.gauss(1.8 + 2.6 * min(looked_s, 1), 0.8), 1), 5))
        label = label_of_rating(rating)
        yield hand.recording(
            name=f"simulated-{number + 1:03}",
            participant=f"simulated-{number + 1:03}",
            stimulus=stimulus.name,
            condition=condition.name,
            labels={} if label is None else {REPORTED.name: {ad: label}},
            answers={"attention": str(rating)},
            traits={"gender": rng.choice(["female", "male"]), "age": str(round(rng.triangular(18, 68, 28)))},
        )


def _search(hand: Hand, rng: random.Random) -> tuple[str, float]:
    """The ad's name, and for how many seconds it was looked at."""
    slots = hand.geometry.slots
    boxes = dict(zip(slots.names, slots.boxes[0].tolist(), strict=True))
    ad = next(filter(is_ad, boxes))
    follows, pace = rng.betavariate(2, 1.5), rng.lognormvariate(0, 0.35)
    looks: dict[str, float] = {}
    hand.wait(rng.uniform(200, 600))
    for name in sorted(boxes, key=lambda name: boxes[name][1]):
        if rng.random() > LOOK[slot_kind(name)]:
            continue
        left, top, right, bottom = boxes[name]
        hand.bring_into_view(top, bottom)
        looks[name] = pace * rng.lognormvariate(0.2, 0.5)
        for _ in range(2):
            if rng.random() < follows:
                hand.move(left + rng.betavariate(2, 3) * (right - left), rng.uniform(top, bottom))
            hand.wait(looks[name] * 400)
        if rng.random() < 0.25 and set(looks) != {ad}:
            break
    chosen = max(looks, key=lambda name: looks[name] * (0.5 if name == ad else 1))
    left, top, right, bottom = boxes[chosen]
    hand.bring_into_view(top, bottom)
    hand.click(left + rng.uniform(0.1, 0.5) * (right - left), top + rng.uniform(28, 46))
    return ad, looks.get(ad, 0)
