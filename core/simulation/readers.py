"""Simulated people who read two texts, some with the pointer, and list their important words."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from core.recordings.recording import Kind, Recording
from core.simulation.hand import Hand
from core.simulation.pages import WINDOWS, geometry
from core.studies.design import Design
from core.studies.stimuli.text import TextPage

READERS = 36
HABITS = ("Usually", "Occasionally", "Never")  # they trace, linger on some words, or keep still
LISTED = 10


def readers(design: Design, seed: int) -> Iterator[Recording]:
    rng = random.Random(seed)
    texts = [stimulus for stimulus in design.stimuli if isinstance(stimulus, TextPage)]
    for number in range(READERS):
        habit, window = HABITS[number % len(HABITS)], rng.choice(WINDOWS)
        traits = {"habit": habit, "device": rng.choice(["Mouse", "Mouse", "Touchpad"])}
        for turn in range(2):
            text = texts[(number + turn) % len(texts)]
            words = [word.lower() for word in text.prepared().words]
            important = _important(words, rng)
            hand = Hand(geometry(text.name, "", window), rng)
            _read(hand, habit, [word in important for word in words], rng)
            yield hand.recording(
                name=f"simulated-{number + 1:02}-{turn + 1}",
                participant=f"simulated-{number + 1:02}",
                stimulus=text.name,
                answers={
                    "understood": rng.choice(["Yes", "Yes", "Partly"]),
                    "keywords": ", ".join(important),
                },
                traits=traits,
            )


def _important(words: Sequence[str], rng: random.Random) -> list[str]:
    """Choose the words that a simulated reader finds important: long and repeated ones, with some chance."""
    appeal = {w: n * len(w) * rng.lognormvariate(0, 0.45) for w, n in Counter(words).items() if len(w) > 5}
    return sorted(appeal, key=appeal.__getitem__, reverse=True)[:LISTED]


def _read(hand: Hand, habit: str, important: Sequence[bool], rng: random.Random) -> None:
    layout = hand.geometry.words[0]
    width, height = hand.geometry.viewport
    hand.move(width - rng.uniform(40, 160), rng.uniform(80, 160))
    for word, (left, top, right, bottom) in zip(layout.word.tolist(), layout.boxes.tolist(), strict=True):
        hand.bring_into_view(top, bottom)
        middle = (top + bottom) / 2
        lingers = rng.random() < (0.45 if important[word] else 0.05)
        ms = (right - left) * rng.uniform(3, 5) * (2.5 if lingers else 1)
        if habit == "Never" or (habit == "Occasionally" and not lingers):
            hand.wait(ms)
            continue
        if abs(hand.y - middle) > 8 or abs(hand.x - left) > 30:
            hand.move(left, middle)
        hand.move(right + 2, middle + rng.gauss(0, 1.5), ms)
        if lingers and important[word] and rng.random() < 0.04:
            hand.note(Kind.SELECT, word, word)
        if habit == "Occasionally":
            hand.move(width - rng.uniform(40, 160), middle)
    hand.click(width / 2 + 350, hand.scroll + height - 32)
