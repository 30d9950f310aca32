import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.studies.assignment import Taken, assign, preview_place, sequence_place
from core.studies.design import Design, Task
from core.studies.factors import Factor, Level
from core.studies.plan import balanced_size, describe, planned_places
from tests.core.studies.designs import design, factor, pages

RANDOMS = st.randoms(use_true_random=True)


def recruit(study, people, rng, dropouts=0):
    """The places of those who stay, when anyone may drop out at any time."""
    places = []
    while len(places) < people:
        taken = Taken()
        for place in places:
            taken.add(place)
        places.append(assign(study, taken, rng))
        if dropouts and rng.random() < 0.4:
            places.pop(rng.randrange(len(places)))
            dropouts -= 1
    return places


def page_by_cell(places):
    return Counter((turn.stimulus, turn.condition) for place in places for turn in place.turns)


@given(st.integers(1, 4), st.integers(1, 4), st.integers(1, 3), RANDOMS)
def test_replacing_dropouts_ends_in_equal_cells(conditions, stimuli, each, rng):
    places = recruit(design(conditions, stimuli), conditions * stimuli * each, rng, dropouts=15)
    assert list(page_by_cell(places).values()) == [each] * conditions * stimuli


@given(st.integers(2, 5), RANDOMS)
def test_several_stimuli_each_are_distinct_and_evenly_shown(stimuli, rng):
    places = recruit(design(0, stimuli, count=2), stimuli, rng)
    assert all(len({turn.stimulus for turn in place.turns}) == 2 for place in places)
    assert set(page_by_cell(places).values()) == {2}


def test_a_later_task_cannot_be_assigned_all_that_there_is_to_choose():
    steps = (Task(text="t", stimuli=("s0", "s1"), count=2, choose=True), Task(text="t"))
    study = {"title": "t", "consent": "c", "stimuli": pages(3)}
    with pytest.raises(ValueError, match="Step 1 needs 3 pages"):
        Design(**study, steps=steps)
    assert Design(**study, steps=(steps[0], replace(steps[1], stimuli=("s2",)))).tasks


@given(st.integers(2, 3), st.integers(1, 3), st.integers(1, 2), st.integers(1, 2), st.integers(1, 2), RANDOMS)
def test_whole_rounds_are_balanced_whoever_drops_out(first, second, groups, each, rounds, rng):
    cells = first * second
    study = design(groups, cells * each, cells * each, [factor("a", first), factor("b", second)])
    places = recruit(study, groups * cells * rounds, rng, dropouts=10)
    for place in places:
        assert list(Counter(turn.condition for turn in place.turns).values()) == [each] * cells
        assert len({turn.stimulus for turn in place.turns}) == cells * each
        assert {turn.levels["condition"] for turn in place.turns} == {place.group}
    assert list(page_by_cell(places).values()) == [rounds] * (cells * each) * (groups * cells)
    by_position = Counter((n, turn.condition) for place in places for n, turn in enumerate(place.turns))
    assert list(by_position.values()) == [rounds] * (cells * each) * (groups * cells)


@pytest.mark.parametrize("cells", [2, 3, 4, 5, 6])
def test_each_cell_follows_each_other_equally_often(cells):
    places = recruit(design(0, cells, cells, [factor("a", cells)]), 2 * cells, random.Random(1))
    follows = Counter(pair for place in places for pair in pairwise(turn.condition for turn in place.turns))
    assert list(follows.values()) == [2] * cells * (cells - 1)


def test_in_the_long_run_each_page_comes_at_each_position():
    places = recruit(design(0, 6, 4, [factor("a", 2)]), 2 * 3 * 4, random.Random(1))
    by_position = Counter((n, turn.stimulus) for place in places for n, turn in enumerate(place.turns))
    assert list(by_position.values()) == [4] * 6 * 4
    assert list(page_by_cell(places[:6]).values()) == [2] * 6 * 2  # three rounds go through six pages twice


def choosing(*lists):
    levels = tuple(Level(name=f"l{n}", stimuli=tuple(f"s{k}" for k in one)) for n, one in enumerate(lists))
    return Factor(name="text", within=True, levels=levels)


def test_nobody_sees_two_versions_of_one_item():
    places = recruit(design(0, 8, 4, [choosing(range(4), range(4, 8))]), 4, random.Random(1))
    for place in places:
        assert sorted(int(turn.stimulus[1:]) % 4 for turn in place.turns) == [0, 1, 2, 3]
    assert page_by_cell(places) == {(f"s{n}", f"l{n // 4}"): 2 for n in range(8)}


def test_pages_that_belong_to_a_level_are_crossed_with_the_other_factor():
    study = design(0, 12, 12, [choosing(range(6), range(6, 12)), factor("b", 3)])
    places = recruit(study, 6, random.Random(1))
    assert all(len({turn.stimulus for turn in place.turns}) == 12 for place in places)
    assert page_by_cell(places) == {(f"s{n}", f"l{n // 6} / b{b}"): 2 for n in range(12) for b in range(3)}


def test_practice_has_its_own_page_and_takes_no_cell_from_the_trials():
    steps = (Task(text="t", stimuli=("s4",), practice=True), Task(text="t", count=2), Task(text="t", count=2))
    study = replace(design(0, 5, 4, [factor("a", 4)]), steps=steps)
    for sequence in range(8):
        practice, *trials = sequence_place(study, "", sequence).turns
        assert (practice.stimulus, practice.practice) == ("s4", True)
        assert practice.condition != trials[0].condition
        assert sorted(turn.condition for turn in trials) == ["a0", "a1", "a2", "a3"]
        assert sorted(turn.stimulus for turn in trials) == ["s0", "s1", "s2", "s3"]


def test_two_tasks_on_the_same_pages_are_balanced_together():
    study = replace(design(0, 9, 3, [factor("a", 3)]), steps=(Task(text="t"), Task(text="t", count=2)))
    assert balanced_size(study) == 9
    assert list(page_by_cell(recruit(study, 18, random.Random(1), dropouts=5)).values()) == [2] * 9 * 3


def test_the_plan_claims_only_the_balance_that_it_has():
    unequal = design(0, 7, 2, [choosing(range(4), range(4, 7))])
    assert balanced_size(unequal) == 24 and len(set(page_by_cell(planned_places(unequal)).values())) == 2
    assert balanced_size(design(3, 600)) is None and "more often than others" in describe(design(3, 600))


def test_a_preview_begins_with_the_chosen_cell_and_page():
    study = design(2, 6, 4, [factor("a", 2)])
    first = preview_place(study, "c1 / a1", "s5").turns[0]
    assert (first.stimulus, first.condition) == ("s5", "c1 / a1")


def test_two_factors_cannot_decide_the_same_thing():
    showing = [Factor(name=name, levels=(Level(name="x", show="ad:0"),)) for name in "ab"]
    with pytest.raises(ValueError, match="'a' and 'b' both say which one ad stays"):
        design(0, 1, factors=showing)
