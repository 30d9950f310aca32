"""A made-up study of a red and a blue banner."""

import numpy as np
import pandas as pd

from core.results.data import Data, titled
from core.results.measures import MEASURES
from core.studies.design import Design, Task
from core.studies.factors import FACTOR_PREFIX, Factor, Level
from core.studies.layouts import layouts
from core.studies.stimuli.article import ArticlePage
from core.studies.stimuli.variant import Creative

PEOPLE = 20  # in each condition
BANNER, STICKY = "banner_ad:0", "sticky_ad:0"
RED, BLUE = (Level(name=name, creatives={BANNER: name}) for name in ("red", "blue"))
COLOUR = Factor(name="colour", levels=(RED, BLUE))
TEXT = Factor(name="text", levels=(Level(name="a", stimuli=("a",)), Level(name="b", stimuli=("b",))))


def design_with(*varied, steps=None):
    return Design(
        title="T",
        consent="C",
        steps=steps or (Task(text="Go"),),
        stimuli=tuple(ArticlePage(name=name, title=name, body=name) for name in "ab"),
        creatives=tuple(Creative(name=name, file=f"{name}.png") for name in ("red", "blue")),
        factors=varied,
    )


def results_of(design, answers=None, **labels):
    """The estimate is a steady 2 points higher for red, and 30 on the text b. Each label is 1 for blue."""
    rows = pd.DataFrame(
        {"condition": name} | {FACTOR_PREFIX + factor: level for factor, level in cell.level_names.items()}
        for name, cell in design.cells.items()
        for _ in range(PEOPLE)
    )
    is_red, is_b = rows.condition.str.startswith("red"), rows.condition.str.endswith("/ b")
    rows = rows.assign(participant=rows.index.map(str), recording=rows.index, page="", under_spotlight=0)
    slots = rows.assign(slot=BANNER, kind="banner_ad", is_ad=True)
    slots = slots.assign(**{measure.column: np.nan for measure in MEASURES.values()})
    slots["p_noticed"] = 0.4 + 0.02 * is_red + 0.3 * is_b + 0.001 * (rows.index % 2)
    for source, people in labels.items():
        slots[source] = (1.0 * ~is_red).where(rows.index % PEOPLE < people)
    answered = pd.DataFrame() if answers is None else answers
    return Data(None, None, rows, rows, titled(slots), pd.DataFrame(), answered, layouts(design))
