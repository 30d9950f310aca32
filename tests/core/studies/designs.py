"""Bare designs with any number of conditions, factors and pages."""

from core.studies.design import Design, Task
from core.studies.factors import Factor, Level
from core.studies.stimuli.text import TextPage


def pages(count):
    return tuple(TextPage(name=f"s{n}", title="t", body="b") for n in range(count))


def factor(name, levels, within=True):
    return Factor(name=name, within=within, levels=tuple(Level(name=f"{name}{n}") for n in range(levels)))


def design(conditions, stimuli, count=1, factors=()):
    return Design(
        title="t",
        consent="c",
        steps=(Task(text="t", count=count),),
        conditions=tuple(Level(name=f"c{n}") for n in range(conditions)),
        factors=tuple(factors),
        stimuli=pages(stimuli),
    )
