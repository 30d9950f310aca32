from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.studies.assignment import assign
from core.studies.design import Condition, Design, Task
from core.studies.stimuli.text import TextPage


def design(conditions, stimuli, count=1):
    return Design(
        title="t",
        consent="c",
        steps=(Task(text="t", count=count),),
        conditions=tuple(Condition(name=f"c{n}") for n in range(conditions)),
        stimuli=tuple(TextPage(name=f"s{n}", title="t", body="b") for n in range(stimuli)),
    )


@given(st.integers(1, 4), st.integers(1, 4), st.integers(1, 3), st.randoms(use_true_random=True))
def test_replacing_dropouts_ends_in_equal_cells(conditions, stimuli, each, rng):
    study, places, dropouts = design(conditions, stimuli), [], 15
    while len(places) < conditions * stimuli * each:
        places.append(assign(study, Counter(places).items(), rng))
        if dropouts and rng.random() < 0.4:
            places.pop(rng.randrange(len(places)))
            dropouts -= 1
    assert list(Counter(places).values()) == [each] * conditions * stimuli


@given(st.integers(2, 5), st.randoms(use_true_random=True))
def test_several_stimuli_each_are_distinct_and_evenly_shown(stimuli, rng):
    places = []
    for _ in range(stimuli):
        places.append(assign(design(0, stimuli, count=2), Counter(places).items(), rng))
    assert all(len(set(place.stimuli)) == 2 for place in places)
    assert set(Counter(name for place in places for name in place.stimuli).values()) == {2}


def test_a_later_task_cannot_be_assigned_all_that_there_is_to_choose():
    steps = (Task(text="t", stimuli=("s0", "s1"), count=2, choose=True), Task(text="t"))
    study = {"title": "t", "consent": "c", "stimuli": design(0, 3).stimuli}
    with pytest.raises(ValueError, match="Task 1 needs 3 stimuli"):
        Design(**study, steps=steps)
    assert Design(**study, steps=(steps[0], replace(steps[1], stimuli=("s2",)))).tasks
