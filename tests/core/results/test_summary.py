from dataclasses import replace

import numpy as np
import pytest

from core.recordings.recording import Slots
from core.results.data import Filters, narrow
from core.results.scope import scope
from core.results.summary import summarise
from core.store.recordings import set_decision
from core.studies.design import Design, Questions
from core.studies.questions import Question
from core.workflows.results import load_data
from tests.core.results.made_up import fill, two_formats, visit


def sections(data, measure="reported"):
    return {section.name: section for section in summarise(data, measure).sections}


def test_it_opens_on_the_leader_the_gap_and_how_sure(store):
    found = sections(fill(store, two_formats()))
    assert list(found) == ["answer", "funnel", "conditions", "seconds", "labels", "breakdowns", "completion"]
    lead, gap, sure = found["answer"].sentences
    assert lead == "The top display ad was noticed most: a self-reported 80% of the time."
    assert gap == "That is about 60 percentage points more than the right display ad, at 20%."
    assert sure.startswith("That gap is unlikely to be chance")
    assert found["answer"].caution.startswith("Small sample")
    assert found["funnel"].sentences[0] == (
        "Of 40 ads served, 100% were viewable, a self-reported 50% were noticed and 25% were clicked."
    )
    assert found["conditions"].sentences[0] == "The two conditions differ clearly."


def test_the_estimate_is_the_mean_of_the_models_and_is_called_one(store):
    data = fill(store, two_formats(30))
    answer = sections(data, "estimate")["answer"]
    means = data.slots[data.slots.is_ad].groupby("kind").p_noticed.mean()
    assert answer.charts[0].bars.rate.tolist() == pytest.approx(sorted(means, reverse=True))
    assert "an estimated" in answer.sentences[0]
    assert not answer.caution


def test_many_visits_by_few_people_prove_nothing(store):
    visits = [
        replace(r, participant=f"{r.condition}{n % 3}", traits={}) for n, r in enumerate(two_formats(30))
    ]
    found = sections(fill(store, visits))
    assert found["answer"].sentences[0].startswith("It is too early to say")
    assert found["conditions"].tables["Differences"].Verdict.tolist() == ["Too few participants"]


def test_a_tiny_group_does_not_lead(store):
    answer = sections(fill(store, [*two_formats(), visit("odd", "native_ad:0")]))["answer"]
    assert answer.sentences[0].startswith(
        "Of the formats with 5 or more participants, the top display ad was"
    )
    assert "The native ad is higher still, at 100%, but rests on only 1 participant." in answer.sentences


def test_filters_and_exclusions_leave_recordings_out(store):
    study = fill(store, two_formats()).study
    set_decision(store, study, ["rec-top-0"], "exclude")
    data = narrow(load_data(store, study), Filters(("top",), traits=(("gender", ("female",)),)))
    assert scope(data) == "9 participants, 9 recordings · Condition: top · Gender: female"
    found = sections(data)
    assert "self-reported 89% of the time" in found["answer"].sentences[0]
    assert "Of 40 recordings, 1 is excluded." in found["completion"].sentences


def test_completion_has_a_row_for_each_condition(store):
    data = fill(store, two_formats(3))
    people = data.participants.assign(condition=[*"bbaaaa"], status=["abandoned", *["finished"] * 5])
    table = sections(replace(data, participants=people))["completion"].tables["Completion by condition"]
    assert table[["Condition", "Finished", "Left before the end"]].to_numpy().tolist() == [
        ["a", 4, 0],
        ["b", 1, 1],
    ]


def test_slots_with_no_box_fall_back_on_the_answers(store):
    boxless = Slots.fixed({"ad:0": [np.nan] * 4})
    found = sections(fill(store, [visit(n, "ad:0", n < 6, slots=boxless) for n in range(8)]), "estimate")
    assert found["answer"].sentences[0].startswith("The ad was noticed a self-reported 75% of the time")
    assert "viewable" not in found["funnel"].sentences[0]


@pytest.mark.parametrize(
    ("recordings", "lead"),
    [
        ([], "There are no results yet."),
        ([visit(1, slots=Slots.fixed({}))], "1 participant spent 4 seconds on a page, on average."),
        (
            [visit(1, noticed=None, slots=Slots.fixed({"ad:0": [float("nan")] * 4}))],
            "No slot has an estimate or a label.",
        ),
    ],
)
def test_a_study_with_no_answer_says_why(store, recordings, lead):
    found = sections(fill(store, recordings))
    assert found["answer"].sentences[0] == lead
    assert "completion" in found


def test_traits_are_banded_and_ordered_and_never_free_text(store):
    questions = (
        Question(id="why", text="Why?", type="text"),
        Question(id="age", text="Age?", type="number"),
        Question(id="shops", text="Often?", type="likert", options=("Never", "Always")),
    )
    design = Design(title="T", consent="C", steps=(Questions(questions=questions),))
    visits = [
        visit(
            n,
            traits={
                "why": "ab"[n % 2],
                "age": str(20 + n),
                "shops": "21"[n % 2],
                "code": f"x{n}",
                "km": str(n),
            },
        )
        for n in range(20)
    ]
    traits = fill(store, [*visits, visit("silent")], design=design).traits
    assert {name: list(groups.cat.categories) for name, groups in traits.items()} == {
        "age": ["18–24", "25–34", "35–44", "Not stated"],
        "shops": ["Never", "Always", "Not stated"],
        "km": ["Up to 4", "Over 4, up to 9", "Over 9, up to 14", "Over 14", "Not stated"],
    }


def test_real_trials_compare_formats_but_not_the_model_that_learned_from_them(store, adserp):
    found = sections(fill(store, adserp), "eye")
    assert found["answer"].charts[0].bars.group.tolist() == [
        "Top display ad",
        "Right display ad",
        "Native ad",
    ]
    assert "conditions" not in found
    assert "labels" not in found


def test_the_estimate_is_set_beside_the_labels_of_the_same_ads(store):
    """Only those who had the ad under their cursor were asked about it."""
    far = Slots.fixed({"dd_top:0": (0, 1500, 600, 1700)})
    data = fill(store, [*map(visit, range(6)), *(visit(n, noticed=None, slots=far) for n in range(6, 12))])
    section = sections(data)["labels"]
    table, asked = section.tables["Estimate and labels"], data.slots.dropna(subset="reported")
    assert table["Noticed (%)"][0] == pytest.approx(100 * asked.p_noticed.mean(), abs=0.051)
    assert set(table.Ads) == {6} and "of the 6 ads with both" in section.sentences[1]


def test_new_people_have_their_estimates_beside_the_eye_tracker(store, adserp):
    strangers = [
        replace(
            r,
            name=f"new-{r.name}",
            participant=f"new-{r.participant}",
            events=replace(r.events, x=r.events.x + 3),
        )
        for r in adserp[:30]
    ]
    sentences = sections(fill(store, [*strangers, *adserp[30:40]]), "eye")["labels"].sentences
    assert sentences[0].startswith("The eye tracker says") and "are left out" in sentences[-1]


def test_a_study_read_without_its_slots_has_the_same_people_and_filters(store):
    whole = fill(store, two_formats())
    light = load_data(store, whole.study, with_slots=False)
    assert light.slots.empty and list(light.slots) == list(whole.slots)
    assert light.scored.equals(whole.scored) and light.traits.equals(whole.traits)
    only_one = Filters(conditions=(whole.conditions[0],))
    assert narrow(light, only_one).recordings.equals(narrow(whole, only_one).recordings)
