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
TEXTS_EACH = 2
LISTED = 10  # words that a reader finds important

# All of these are invented.
LEAST_LETTERS = 6  # of an important word
TASTE_SD = 0.45  # of the logarithm of a word's appeal, from reader to reader
LINGER_CHANCE = {True: 0.45, False: 0.05}  # by whether the word is important
LINGER_FACTOR = 2.5  # how much longer that takes
SELECT_CHANCE = 0.04  # of an important word that is lingered on
READING_MS_PER_PX = (3, 5)  # the least and the most
ASIDE_FROM_RIGHT_PX, ASIDE_FROM_TOP_PX = (40, 160), (80, 160)  # where a pointer is put out of the way
JUMP_ACROSS_PX, JUMP_DOWN_PX = 30, 8  # a pointer that is further from a word's start first jumps there
OVERSHOOT_PX, TREMOR_SD_PX = 2, 1.5  # at the end of a word
FINISH_RIGHT_OF_MIDDLE_PX, FINISH_ABOVE_FOOT_PX = 350, 32  # where the reading page has its Finish button


def readers(design: Design, seed: int) -> Iterator[Recording]:
    """The recordings of simulated readers of the sample reading study. The same seed gives the same ones."""
    rng = random.Random(seed)
    texts = [stimulus for stimulus in design.stimuli if isinstance(stimulus, TextPage)]
    for number in range(READERS):
        habit, window = HABITS[number % len(HABITS)], rng.choice(WINDOWS)
        traits = {"habit": habit, "device": rng.choice(["Mouse", "Mouse", "Touchpad"])}
        for turn in range(TEXTS_EACH):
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
    appeal = {
        word: times * len(word) * rng.lognormvariate(0, TASTE_SD)
        for word, times in Counter(words).items()
        if len(word) >= LEAST_LETTERS
    }
    return sorted(appeal, key=appeal.__getitem__, reverse=True)[:LISTED]


def _read(hand: Hand, habit: str, important: Sequence[bool], rng: random.Random) -> None:
    """Go through the text word by word, and press Finish. `important` has an entry for each word."""
    layout = hand.geometry.words[0]
    width, height = hand.geometry.viewport
    hand.move(width - rng.uniform(*ASIDE_FROM_RIGHT_PX), rng.uniform(*ASIDE_FROM_TOP_PX))
    for word, (left, top, right, bottom) in zip(layout.word.tolist(), layout.boxes.tolist(), strict=True):
        hand.bring_into_view(top, bottom)
        middle = (top + bottom) / 2
        lingers = rng.random() < LINGER_CHANCE[important[word]]
        ms = (right - left) * rng.uniform(*READING_MS_PER_PX) * (LINGER_FACTOR if lingers else 1)
        if habit == "Never" or (habit == "Occasionally" and not lingers):
            hand.wait(ms)
            continue
        if abs(hand.y - middle) > JUMP_DOWN_PX or abs(hand.x - left) > JUMP_ACROSS_PX:
            hand.move(left, middle)
        hand.move(right + OVERSHOOT_PX, middle + rng.gauss(0, TREMOR_SD_PX), ms)
        if lingers and important[word] and rng.random() < SELECT_CHANCE:
            hand.note(Kind.SELECT, word, word)
        if habit == "Occasionally":
            hand.move(width - rng.uniform(*ASIDE_FROM_RIGHT_PX), middle)
    hand.click(width / 2 + FINISH_RIGHT_OF_MIDDLE_PX, hand.scroll + height - FINISH_ABOVE_FOOT_PX)
