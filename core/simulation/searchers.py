"""Simulated people who look down a result page, click something, and say whether they saw the ad."""

import random
from collections.abc import Iterator
from itertools import product

from core.recordings.labels.reported import REPORTED, label_of_rating
from core.recordings.recording import Recording, is_ad, slot_kind
from core.simulation.hand import Hand
from core.simulation.pages import WINDOWS, geometry
from core.studies.design import Design

PER_CELL = 10  # people on each page in each condition

# All of these are invented.
LOOK_CHANCE = {"dd_top": 0.8, "native_ad": 0.6, "dd_right": 0.3, "organic_result": 0.85}  # by kind of slot
FOLLOWING_BETA = (2, 1.5)  # the distribution of a person's chance of taking the pointer along
PACE_LOG_NORMAL = (0, 0.35)  # how much longer than others a person looks
LOOK_S_LOG_NORMAL = (0.2, 0.5)  # how long one look takes at the usual pace
FIRST_PAUSE_MS = (200, 600)  # the least and the most
PAUSES_PER_LOOK, PAUSE_MS_PER_LOOK_S = 2, 400  # the rest of a look is left for moving
POINTING_BETA = (2, 3)  # how far across a slot the pointer goes
STOP_CHANCE = 0.25  # after each look, once a result has been seen
AD_APPEAL = 0.5  # a look at the ad counts this much towards clicking it
CLICK_ACROSS, CLICK_DOWN_PX = (0.1, 0.5), (28, 46)  # where a slot has its title
# The mean rating of attention is the first without a look at the ad, and rises by the second in one second.
UNSEEN_RATING, RATING_RISE, RATING_SD = 1.8, 2.6, 0.8
YOUNGEST, OLDEST, COMMONEST_AGE = 18, 68, 28


def searchers(design: Design, seed: int) -> Iterator[Recording]:
    """The recordings of simulated participants in the sample search study. One seed always gives the same."""
    rng = random.Random(seed)
    visits = product(range(PER_CELL), design.stimuli, design.conditions)
    for number, (_, stimulus, condition) in enumerate(visits):
        hand = Hand(geometry(stimulus.name, condition.name, rng.choice(WINDOWS)), rng)
        ad, looked_s = _search(hand, rng)
        feeling = rng.gauss(UNSEEN_RATING + RATING_RISE * min(looked_s, 1), RATING_SD)
        rating = round(min(max(feeling, 1), 5))
        label = label_of_rating(rating)
        yield hand.recording(
            name=f"simulated-{number + 1:03}",
            participant=f"simulated-{number + 1:03}",
            stimulus=stimulus.name,
            condition=condition.name,
            labels={} if label is None else {REPORTED.name: {ad: label}},
            answers={"attention": str(rating)},
            traits={
                "gender": rng.choice(["female", "male"]),
                "age": str(round(rng.triangular(YOUNGEST, OLDEST, COMMONEST_AGE))),
            },
        )


def _search(hand: Hand, rng: random.Random) -> tuple[str, float]:
    """Look down the page and click. Returns the ad's name, and for how many seconds it was looked at."""
    slots = hand.geometry.slots
    boxes = dict(zip(slots.names, slots.boxes[0].tolist(), strict=True))
    ad = next(filter(is_ad, boxes))
    follows, pace = rng.betavariate(*FOLLOWING_BETA), rng.lognormvariate(*PACE_LOG_NORMAL)
    looks: dict[str, float] = {}  # in seconds, by slot
    hand.wait(rng.uniform(*FIRST_PAUSE_MS))
    for name in sorted(boxes, key=lambda name: boxes[name][1]):
        if rng.random() > LOOK_CHANCE[slot_kind(name)]:
            continue
        left, top, right, bottom = boxes[name]
        hand.bring_into_view(top, bottom)
        looks[name] = pace * rng.lognormvariate(*LOOK_S_LOG_NORMAL)
        for _ in range(PAUSES_PER_LOOK):
            if rng.random() < follows:
                hand.move(left + rng.betavariate(*POINTING_BETA) * (right - left), rng.uniform(top, bottom))
            hand.wait(looks[name] * PAUSE_MS_PER_LOOK_S)
        if rng.random() < STOP_CHANCE and set(looks) != {ad}:
            break
    chosen = max(looks, key=lambda name: looks[name] * (AD_APPEAL if name == ad else 1))
    left, top, right, bottom = boxes[chosen]
    hand.bring_into_view(top, bottom)
    hand.click(left + rng.uniform(*CLICK_ACROSS) * (right - left), top + rng.uniform(*CLICK_DOWN_PX))
    return ad, looks.get(ad, 0)
