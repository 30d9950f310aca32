"""What is said of a design's effects and of groups is read back, and checked against the figures."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.results.data import Data, Filters, narrow, titled
from core.results.effects import TABLE
from core.results.groups import BY_CONDITION_TABLE, GAPS_TABLE, breakdowns
from core.results.levels import design_sections
from core.results.measures import MEASURES
from core.results.privacy import Clearance
from core.results.traits import NOT_STATED
from core.results.withholding import withhold
from harness.experiments import LAYOUTS, experiment

REPORTED = MEASURES["reported"]


def study(trials, groups=None):
    named = {"factor_size": "s" + trials.a.astype(str), "factor_colour": "c" + trials.b.astype(str)}
    rows = trials.assign(**named, reported=trials.value, page="page" + trials.stimulus.astype(str))
    rows = rows.assign(condition=rows.factor_size + " / " + rows.factor_colour)
    rows = rows.assign(kind="dd_top", slot="dd_top:0", is_ad=True)
    people = pd.Index(rows.participant.unique(), name="participant")
    traits = pd.DataFrame({} if groups is None else {"gender": pd.Categorical(groups[people])}, people)
    return Data(None, None, rows, rows, titled(rows), traits)


def design_effects(data, measure):
    return next((one for one in design_sections(data, measure) if one.name == "effects"), None)


def random_study(seed):
    """Any layout, with unequal and empty cells, groups that depend on the condition, and a filter."""
    random = np.random.default_rng(seed)
    layout, people = random.choice(LAYOUTS), random.choice([8, 60, 200])
    trials = experiment(random, layout, people, random.choice([1, 6]), slopes=1, effect=random.choice([0, 9]))
    kept = random.choice([0, 0.5, 1, 1, 1, 1, 1, 1], 6)[trials.a * 2 + trials.b]
    trials = trials[(random.random(len(trials)) < kept) | (trials.index == trials.index[0])]
    groups = np.where(random.random(people) < 0.6, np.arange(people) % 2, random.integers(0, 3, people))
    data = study(trials, np.array(["f", "m", "x"])[groups])
    return narrow(data, Filters(levels=(("size", ("s0", "s1")),))) if random.random() < 0.3 else data


@settings(max_examples=30)
@given(st.integers(0, 2**32))
def test_sentences_on_effects_are_true_of_the_conditions_and_the_table(seed):
    data = random_study(seed)
    section = design_effects(data, REPORTED)
    if section is None or not section.tables:
        return
    table, text = section.tables[TABLE].set_index("Effect"), " ".join(section.sentences)
    clear = table.Verdict.str.startswith("Clear")
    assert (clear == (table["p (these pages)"] < 0.05)).all()
    assert section.sentences[0].endswith("made a clear difference.") or not clear.any()
    assert section.sentences[0].startswith(("Nothing", "The factors always")) == (not clear.any())
    assert ("” depends on “" in text or "does depends on “" in text) == clear.get("size × colour", False)
    if "also hold on other pages" in text:
        assert (table.Verdict[clear] == "Clear, for pages in general").all()
    if "not shown for pages in general" in text:
        assert (table.Verdict == "Clear, for these pages").any()
    grid = 100 * data.slots.pivot_table("reported", "factor_size", "factor_colour")
    assert ("no data" in text) == grid.isna().any(axis=None)
    main = r"(\w+): (?:the highest, )?“(\w+)”,? is ([\d.]+) percentage points above [^“]*“(\w+)”"
    main += "[^,]*, (a clear)?"
    for factor, highest, points, lowest, is_clear in re.findall(main, text):
        assert bool(is_clear) == clear[factor.lower()]
        if grid.notna().all(axis=None):
            levels = grid.mean(axis=1 if factor == "Size" else 0)
            assert (levels[highest], levels[lowest]) == pytest.approx((levels.max(), levels.min()))
            assert float(points) == pytest.approx(np.ptp(levels), abs=0.051)
    crossed = r"“(\w+)” is ([\d.]+) points above “(\w+)” with “(\w+)”, and ([\d.]+) (\w+) it with “(\w+)”"
    for higher, most, lower, here, least, side, there in re.findall(crossed, text):
        gaps = grid.loc[higher] - grid.loc[lower]
        said = float(most), float(least) * (1 if side == "above" else -1)
        assert said == pytest.approx((gaps[here], gaps[there]), abs=0.051)
    for factor, low in re.findall(r"(\w+): “[^(]*\(95% interval (−?)", text):
        assert (low == "") == clear[factor.lower()]
    for levels in list(design_sections(data, REPORTED))[1:]:
        assert levels.name == "factor_size" and len(grid) > 2 and grid.notna().all(axis=None)
        bars = levels.charts[0].bars.set_index("group")
        assert (100 * bars.rate).to_dict() == pytest.approx(grid.mean(axis=1).to_dict())
    for chart in section.charts:
        colour = chart.title.removeprefix("colour: ")
        assert 100 * chart.bars.rate.to_numpy() == pytest.approx(grid[colour][chart.bars.group].to_numpy())


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_sentences_on_groups_are_true_of_their_chart_and_table(seed):
    data = random_study(seed)
    section = breakdowns(data, REPORTED)
    if section is None or BY_CONDITION_TABLE not in section.tables:
        return
    text, rates = " ".join(section.sentences), 100 * section.charts[0].bars.set_index("group").rate
    for higher, points, lower in re.findall(r"as in the chart, “(\w)” is ([\d.]+) points above “(\w)”", text):
        assert float(points) == pytest.approx(rates[higher] - rates[lower], abs=0.051)
    if GAPS_TABLE in section.tables:
        pairs = section.tables[GAPS_TABLE].set_index(["Higher", "Lower"])
        assert ("a clear difference" in text) == (pairs.Verdict == "Clear difference").any()
        for higher, points, lower in re.findall(r"within conditions, “(\w)” is ([\d.]+) .*? “(\w)”", text):
            assert float(points) == pytest.approx(pairs["Difference (points)"][higher, lower], abs=0.11)
    gender = data.traits.gender[data.slots.participant.astype(int)].to_numpy()
    wanted = 100 * data.slots.groupby(["condition", gender]).reported.mean()
    shown = section.tables[BY_CONDITION_TABLE].set_index(["Condition", "Group"])[f"{REPORTED.axis} (%)"]
    assert shown.to_dict() == pytest.approx(wanted.to_dict(), abs=0.051)


def test_levels_are_the_means_that_the_effect_tests_however_unequal_the_conditions():
    """Size does nothing, but the last size mostly came in the colour that everyone notices."""
    trials = experiment(np.random.default_rng(2), "one page each", 1800, 4, slopes=0, effect=2)
    data = study(trials[(trials.a < 2) | (trials.b == 1) | (trials.participant < 300)])
    effects, levels = design_sections(data, REPORTED)
    pooled = data.slots.groupby("factor_size").reported.mean()
    assert pooled["s2"] - pooled["s0"] > 0.1 and levels.sentences[0] == "No two levels differ clearly."
    assert f"is {levels.tables['Differences']['Difference (points)'].max():.1f} " in effects.sentences[1]
    assert (effects.tables[TABLE].Verdict[0], levels.charts[0].bars.people.sum()) == (
        "Could be chance",
        len(data.slots),
    )


@pytest.fixture
def confounded():
    """Gender does nothing, but most women met the colour that everyone notices."""
    random = np.random.default_rng(1)
    trials = experiment(random, "one page each", 600, 4, slopes=0, effect=2)
    is_woman = random.random(600) < np.where(np.arange(600) % 2, 0.8, 0.2)
    return study(trials, np.where(is_woman, "female", "male"))


def test_a_gap_that_comes_from_the_conditions_is_not_called_clear(confounded):
    section = breakdowns(confounded, REPORTED)
    female, male = section.charts[0].bars.rate
    assert female - male > 0.2 and section.tables[GAPS_TABLE]["Difference (points)"][0] < 6
    assert section.sentences[0] == "No group stands out clearly by gender."
    assert "could be chance" in section.sentences[1] and "as in the chart, “female”" in section.sentences[1]
    assert section.charts[1].title == "Gender, in each condition" and len(section.charts[1].bars) == 12


def with_random_traits(data, random, count):
    traits = {f"t{n}": pd.Categorical(random.choice(["a", "b"], len(data.traits))) for n in range(count)}
    return replace(data, traits=data.traits.assign(**traits))


@pytest.mark.parametrize("conditions", ["several", "one"])
def test_gaps_between_groups_allow_for_the_number_of_traits(confounded, conditions):
    data = (
        confounded
        if conditions == "several"
        else replace(confounded, slots=confounded.slots.assign(condition=""))
    )
    many = with_random_traits(data, np.random.default_rng(0), 7)
    alone = [
        breakdowns(replace(many, traits=many.traits[[name]]), REPORTED).tables[GAPS_TABLE]["p (Holm)"][0]
        for name in many.traits
    ]
    # A trait that puts everyone who stated it in one group is no comparison.
    many.traits["pet"] = pd.Categorical(np.resize(["cat", NOT_STATED], len(many.traits)))
    section = breakdowns(many, REPORTED)
    assert section.tables[GAPS_TABLE]["p (Holm)"].tolist() == pytest.approx(
        np.minimum(8 * np.array(alone), 1)
    )
    assert section.sentences[-1] == "Each p allows for comparing people by 8 traits."

    cleared = frozenset(
        ("reported", frozenset(by)) for by in (["trait:gender"], ["trait:gender", "condition"])
    )
    shared = breakdowns(replace(many, clearance=Clearance(1.0, groupings=cleared)), REPORTED)
    assert shared.tables[GAPS_TABLE].equals(section.tables[GAPS_TABLE][:1])


def test_a_share_link_uses_no_grouping_that_was_not_cleared(confounded):
    def cleared(*groupings):
        allowed = frozenset(("reported", frozenset(columns)) for columns in groupings)
        return replace(confounded, clearance=Clearance(1.0, groupings=allowed))

    apart = cleared(["condition"], ["trait:gender"], ["page"])
    groups, effects = breakdowns(apart, REPORTED), design_effects(apart, REPORTED)
    assert list(groups.tables) == ["By group"] and len(groups.charts) == 1
    assert "clear" not in " ".join(groups.sentences) and groups.sentences[-1].startswith("Withheld")
    assert "p (pages in general)" not in effects.tables[TABLE]
    assert effects.sentences[-1].startswith("Withheld")
    assert withhold(effects, cleared(["page"]), REPORTED).withheld

    together = cleared(["condition", "trait:gender"], ["condition", "page"])
    for section in (breakdowns, design_effects):
        assert section(together, REPORTED).sentences == section(confounded, REPORTED).sentences
