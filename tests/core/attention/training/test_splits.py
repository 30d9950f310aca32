import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.attention.training.splits import SPLITS, TEST, deal
from core.base.errors import HeedlabError

rows = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 1)), max_size=60)


@pytest.mark.parametrize("scheme", SPLITS)
@given(rows, st.integers(0, 99))
def test_nobody_is_on_two_sides_and_no_side_is_empty(scheme, pairs, seed):
    person, label = np.array([*pairs, *((extra, 0) for extra in range(5))]).T
    splits = SPLITS[scheme].split(person, label, seed)
    for parts in splits:
        assert len(set(zip(person, parts, strict=True))) == len(set(person))
        assert len(set(parts)) == (3 if scheme == "60-10-30" else 2)
    if scheme == "folds":
        assert ((splits == TEST).sum(axis=0) == 1).all()


def test_the_papers_splits_are_stratified_and_differ():
    person, label = np.arange(300), np.arange(300) % 3 > 0
    [parts] = SPLITS["60-10-30"].split(person, label, 0)
    assert np.bincount(parts).tolist() == [180, 30, 90]
    assert np.bincount(parts, label).tolist() == [120, 20, 60]
    tests = SPLITS["10x70-30"].split(person, label, 0) == TEST
    assert len(np.unique(tests, axis=0)) == 10
    assert (tests @ label.astype(int)).tolist() == [60] * 10
    assert (tests == (SPLITS["10x70-30"].split(person, label, 0) == TEST)).all()


def test_too_few_participants_are_counted():
    with pytest.raises(HeedlabError, match="there are 2"):
        deal(np.array(["a", "b", "a"]), np.array([0, 1, 1]), [0.6, 0.1, 0.3], 0)
