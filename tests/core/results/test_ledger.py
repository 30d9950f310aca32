from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.results.ledger import Ledger


def publish(*groupings):
    """Each grouping is a string with a person's group at their place, or a space. Tells which get in."""
    ledger, admitted = Ledger(), []
    for grouping in groupings:
        people = np.array([place for place, group in enumerate(grouping) if group != " "], np.uint64)
        extended = ledger.admit(people, people, np.array([ord(group) for group in grouping.replace(" ", "")]))
        ledger = extended or ledger
        admitted.append(extended is not None)
    return admitted


@pytest.mark.parametrize(
    ("groupings", "admitted"),
    [
        (["aaaa", "aaaaa"], [False, True]),
        (["aaaaabbbb", "aaaaabbbbb"], [False, True]),
        (["a" * 10, "a" * 14, "a" * 15], [True, False, True]),  # arrivals
        (["a" * 10, " " + "a" * 9, " " + "a" * 13], [True, False, True]),  # an erasure
        (["ab" * 10, "ab" * 9 + "aa"], [True, False]),  # two traits that differ by one person
        (["ab" * 10, "ab" * 14, "ab" * 15], [True, False, True]),  # five arrivals are needed in each group
        (
            ["a" * 10, " " * 10 + "a" * 10, "a" * 21],
            [True, True, False],
        ),  # no pair of these tells, but all do
        (["ab" * 20, "aabb" * 10, "abcde" * 8], [True, True, True]),  # though no cell of all three has five
    ],
)
def test_a_grouping_is_admitted_unless_it_isolates_a_few(groupings, admitted):
    assert publish(*groupings) == admitted


def test_many_facts_of_one_person_are_one_person():
    facts = np.arange(40, dtype=np.uint64)
    assert Ledger().admit(facts, facts % 4, np.zeros(40)) is None
    assert Ledger().admit(facts, facts % 5, np.zeros(40)) is not None


@settings(max_examples=30)
@given(st.integers(0, 2**32))
def test_no_weighted_sum_of_admitted_groups_is_about_four_people_or_fewer(seed):
    """If one were, leaving those people out would lower the rank of the groups."""
    random = np.random.default_rng(seed)
    size = random.integers(8, 17)
    people = np.concatenate([np.arange(size), random.integers(0, size, random.integers(12))]).astype(
        np.uint64
    )
    facts = np.arange(len(people), dtype=np.uint64)
    ledger, published = Ledger(), [np.zeros(len(facts))]
    for _ in range(30):
        present = people < random.integers(3, size + 3)
        of_person = random.integers(0, random.integers(1, 4), size)[people]
        groups = of_person if random.random() < 0.7 else random.integers(0, 2, len(facts))
        if extended := ledger.admit(facts[present], people[present], groups[present]):
            ledger = extended
            published += [present & (groups == group) for group in set(groups)]
    table = np.array(published, float).T
    rank = np.linalg.matrix_rank(table)
    without = np.array([table * ~np.isin(people, few)[:, None] for few in combinations(range(size), 4)])
    assert rank > 0 and (np.linalg.matrix_rank(without) == rank).all()


def test_lesser_groupings_leave_room_for_main_ones(monkeypatch):
    monkeypatch.setattr("core.results.ledger.MOST_GROUPS", 10)
    people = np.arange(100, dtype=np.uint64)
    ledger = Ledger().admit(people, people, people % 2, room=0.5).admit(people, people, people % 4, room=0.5)
    assert ledger.groups.shape == (4, 1)  # the halves are sums of the quarters
    assert ledger.admit(people, people, people % 5, room=0.5) is None
    assert ledger.admit(people, people, people % 5) is not None
