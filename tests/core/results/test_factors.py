from itertools import product

import pytest
from sqlalchemy import update

from core.results.data import Filters, narrow
from core.results.summary import summarise
from core.store.schema import recordings
from core.store.studies import touch
from core.workflows.planning import pilot_assumptions
from core.workflows.results import load_data
from core.workflows.sharing.snapshots import publish
from tests.core.results.made_up import fill, visit


@pytest.fixture
def data(store):
    """Twenty people in each of four cells. Nine in ten notice a large ad, and one in two a small one."""
    cells = list(product(("large", "small"), ("red", "blue")))
    made = [
        visit(
            f"{size}-{colour}-{n}",
            noticed=n < (18 if size == "large" else 10),
            participant=f"p{n}",
            condition=f"{size} / {colour}",
        )
        for size, colour in cells
        for n in range(20)
    ]
    study = fill(store, made).study
    with store.write() as connection:
        for size, colour in cells:
            in_cell = update(recordings).filter_by(condition=f"{size} / {colour}")
            connection.execute(in_cell.values(levels={"size": size, "colour": colour}))
        touch(connection, study.id)
    return load_data(store, study)


def sections(data):
    return {section.name: section for section in summarise(data, "reported").sections}


def test_each_factor_has_its_levels_compared(data):
    found = sections(data)
    assert found["factor_size"].sentences[0] == "The two levels differ clearly."
    assert found["factor_size"].charts[0].bars.rate.tolist() == [0.9, 0.5]
    assert found["factor_colour"].sentences[0] == "The two levels do not differ clearly."
    assert len(found["conditions"].charts[0].bars) == 4


def test_a_filter_keeps_the_conditions_of_a_level(data):
    small = narrow(data, Filters(levels=(("size", ("small",)),)))
    assert small.conditions == ["small / blue", "small / red"] and len(small.slots) == len(data.slots) / 2
    assert "factor_size" not in sections(small)
    assert sections(small)["factor_colour"].charts[0].bars.rate.tolist() == [0.5, 0.5]


def test_a_share_link_says_the_same_of_a_factor(store, data):
    shared = sections(publish(store, data.study).data)["factor_size"]
    assert shared.sentences == sections(data)["factor_size"].sentences


def test_a_pilot_is_read_by_the_factor_that_is_planned(store, data):
    assumed = pilot_assumptions(store, data.study, "size", "reported")
    assert (assumed.rate, assumed.spread) == (0.7, None) and assumed.person_share > 0.9
