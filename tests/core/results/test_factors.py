from dataclasses import replace
from itertools import product

import pytest
from sqlalchemy import update

from core.results.data import Filters, narrow
from core.results.summary import summarise
from core.store.revisions import touch
from core.store.schema import recordings
from core.workflows.planning import pilot_assumptions
from core.workflows.results import load_data
from core.workflows.sharing.snapshots import publish
from heedlab.results import Results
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


def test_each_thing_is_said_and_drawn_once(data):
    found = sections(data)
    assert found["effects"].sentences[0] == "“size” made a clear difference."
    assert (
        "is 40.0 percentage points above “small” on average, a clear effect (95%"
        in found["effects"].sentences[1]
    )
    assert "factor_size" not in found  # two levels are the main effect itself
    assert len(found["answer"].charts[0].bars) == 4 and not found["conditions"].charts
    assert found["conditions"].sentences[0] == "4 of the 6 pairs of conditions differ clearly."
    estimated = summarise(data, "estimate").sections
    told = [words for one in estimated for words in (*one.sentences, *one.notes, one.caution) if words]
    assert len(told) == len(set(told))


def test_a_filter_keeps_the_conditions_of_a_level(data):
    small = narrow(data, Filters(levels=(("size", ("small",)),)))
    assert small.conditions == ["small / blue", "small / red"] and len(small.slots) == len(data.slots) / 2
    assert not {"factor_size", "conditions"} & set(sections(small))
    assert sections(small)["factor_colour"].charts[0].bars.rate.tolist() == [0.5, 0.5]


def test_a_share_link_says_the_same_of_a_factor(store, data):
    shared = sections(publish(store, data.study).data)["effects"]
    assert shared.sentences == sections(data)["effects"].sentences


def test_the_python_api_keeps_tables_whose_titles_recur(data):
    by_size = data.slots.assign(format=data.slots.condition.str[:5])
    tables = Results.of(replace(data, slots=by_size), "reported").tables
    assert (len(tables["Differences"]), len(tables["Conditions compared: Differences"])) == (1, 6)


def test_a_pilot_is_read_by_the_factor_that_is_planned(store, data):
    assumed = pilot_assumptions(store, data.study, "size", "reported")
    assert (assumed.rate, assumed.spread) == (0.7, None) and assumed.person_share > 0.9
