from dataclasses import replace

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.results.data import MEASURED, Data, Filters, narrow, titled
from core.results.privacy import MIN_PEOPLE, for_sharing
from core.results.summary import summarise
from core.workflows.maps import make_map
from tests.core.results.made_up import fill, two_formats, visit


def section(data, name):
    return next(section for section in summarise(data, "reported").sections if section.name == name)


def with_traits(make):
    return [replace(recording, traits=make(n)) for n, recording in enumerate(two_formats())]


@given(st.integers(0, 2**32), st.integers(0, 150))
def test_every_shared_cell_is_empty_or_has_enough_people(seed, size):
    rng = np.random.default_rng(seed)

    def uneven(values, count):
        return pd.array(rng.choice(values, count, p=rng.dirichlet(np.ones(len(values)))), dtype="str")

    recordings = pd.DataFrame({"recording": range(size), "participant": rng.integers(0, 40, size)})
    recordings = recordings.assign(condition=uneven(list("abc"), size), page=uneven(list("wxyz"), size))
    slots = pd.concat([recordings] * 2).assign(slot=uneven(["ad:0", "ad:1", "ad:2", "dd_top:0"], 2 * size))
    slots["kind"] = slots.slot.str.replace(":.*", "", regex=True)
    for measure in MEASURED:
        slots[measure] = np.where(rng.random(2 * size) < rng.random(), 1, np.nan)
    shared = for_sharing(Data(None, None, recordings, recordings, titled(slots), pd.DataFrame()))
    assert (shared.recordings.groupby(["condition", "page"]).participant.nunique() >= MIN_PEOPLE).all()
    for measure in MEASURED:
        cells = shared.slots.dropna(subset=measure).groupby(["condition", "page", "slot"])
        assert (cells.participant.nunique() >= MIN_PEOPLE).all()


def test_a_tiny_condition_is_in_no_total_and_no_filter(store):
    shared = for_sharing(fill(store, [*two_formats(), visit("odd", condition="rare")]))
    assert shared.conditions == ["right", "top"]
    assert section(shared, "funnel").sentences[0].startswith("Of 40 ads served")
    assert narrow(shared, Filters(("rare",))).slots.empty


def test_a_tiny_page_cannot_be_had_by_subtracting_the_others(store):
    pages = ["big"] * 9 + ["middling"] * 6 + ["rare"]
    shared = for_sharing(fill(store, [visit(n, stimulus=page) for n, page in enumerate(pages)]))
    assert shared.pages == ["big"]
    assert shared.people == 16


def test_a_tiny_group_is_pooled_with_the_next_smallest(store):
    data = fill(store, with_traits(lambda n: {"gender": "other" if n == 1 else ("female", "male")[n % 2]}))
    assert "other" in section(data, "breakdowns").charts[0].bars.group.tolist()
    bars = section(for_sharing(data), "breakdowns").charts[0].bars
    assert dict(zip(bars.group, bars.people, strict=True)) == {"female": 20, "All others": 20}


def test_traits_that_differ_by_one_person_from_a_trait_or_a_condition_are_left_out(store):
    traits = with_traits(lambda n: {"a": "xy"[n % 2], "b": "xy"[n % 2 or n == 0], "c": "xy"[n <= 20]})
    assert [chart.title for chart in section(for_sharing(fill(store, traits)), "breakdowns").charts] == ["A"]


def test_a_stakeholder_cannot_filter_by_traits_or_break_down_a_filtered_view(store):
    shared = for_sharing(fill(store, two_formats()))
    assert narrow(shared, Filters(traits=(("gender", ("male",)),))).people == 40
    filtered = section(narrow(shared, Filters(("top",))), "breakdowns")
    assert (filtered.charts, filtered.tables) == ([], {})


def test_a_map_needs_enough_people_who_are_on_it(store):
    data = fill(store, [visit(n, clicks=n == 0) for n in range(8)])
    assert make_map(store, data, "clicks").grid.any()
    assert make_map(store, for_sharing(data), "clicks").grid is None
    assert make_map(store, for_sharing(data), "cursor").grid.any()
