"""Simulated 3 x 2 experiments in which participants and stimuli each have their own intercepts and slopes."""

import numpy as np
import pandas as pd

from core.base.factorial import Effect, factorial_effects
from core.base.intervals import means

CELLS = 6
LAYOUTS = ("one page each", "between", "mixed", "within", "own pages")


def experiment(
    random: np.random.Generator,
    layout: str,
    people: int,
    stimuli: int,
    *,
    slopes: float = 0.6,
    effect: float = 0.0,
    yes_or_no: bool = True,
) -> pd.DataFrame:
    """A row for each trial, with the factors `a` and `b`. A tenth of the trials are lost at random.

    `slopes` is the standard deviation of what a condition does on one stimulus, and `effect` is what `b` does
    on all of them. Both are in standard deviations of a trial's own noise.
    """
    if layout == "one page each":
        person = np.arange(people)
        stimulus, cell = person // CELLS % stimuli, person % CELLS
    else:
        person, stimulus = np.divmod(np.arange(people * stimuli), stimuli)
        cell = {
            "between": person % CELLS,
            "mixed": (person // 2 + stimulus) % 3 * 2 + person % 2,
            "within": (person + stimulus) % CELLS,
            "own pages": stimulus % CELLS,
        }[layout]
    value = effect * (cell % 2) + random.normal(0, 1, len(cell))
    value += random.normal(0, 0.5, people)[person] + random.normal(0, 0.3, (people, CELLS))[person, cell]
    value += random.normal(0, 0.5, stimuli)[stimulus]
    value += random.normal(0, slopes, (stimuli, CELLS))[stimulus, cell]
    value = 1.0 * (value > 0) if yes_or_no else 0.5 + value / 20
    trials = {"participant": person, "stimulus": stimulus, "a": cell // 2, "b": cell % 2, "value": value}
    return pd.DataFrame(trials)[random.random(len(cell)) > 0.1]


def analysed(trials: pd.DataFrame, factors: tuple[str, ...] = ("a", "b")) -> list[Effect]:
    grouped = trials.groupby(list(factors))
    rows = trials.assign(cell=grouped.ngroup())
    return factorial_effects(grouped.size().index.to_frame(index=False), means(rows, "cell", "value"), rows)
