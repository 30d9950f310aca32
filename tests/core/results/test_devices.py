"""Visits with no cursor in results, maps and bills."""

from dataclasses import replace

import pandas as pd
import pytest

import heedlab
from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from core.recordings.basis import STICKY_LIMIT
from core.results.cautions import about_basis
from core.results.data import Filters, narrow
from core.results.one_recording import finding
from core.results.summary import DEVICES_DIFFER_IN_BASIS, summarise
from core.workflows.auctions import impressions
from core.workflows.maps import make_map
from core.workflows.sharing.snapshots import publish
from tests.core.attention.inference.hidden_ads import CLEAR, ad
from tests.core.results.made_up import fill, visit


def visits(mice, fingers):
    return [visit(n, pointer="mouse" if n < mice else "touch") for n in range(mice + fingers)]


def sections(data):
    return {section.name: section for section in summarise(data).sections}


def test_device_is_a_filter_and_a_breakdown_and_exposure_is_named(store):
    data = fill(store, visits(mice=6, fingers=3))
    found = sections(data)
    assert found["answer"].sentences[-1].startswith("3 of the 9 estimates are from exposure alone")
    [chart] = found["breakdowns"].charts
    assert (chart.title, chart.bars.people.tolist()) == ("Device", [6, 3])
    assert DEVICES_DIFFER_IN_BASIS in found["breakdowns"].sentences

    by_touch = narrow(data, Filters(traits=(("device", ("Touch",)),)))
    assert set(by_touch.slots.basis) == {"exposure"}
    assert not data.recordings.few_positions.any()
    assert impressions(data, group="device=Touch").basis.tolist() == ["exposure"] * 3
    assert [make_map(store, data, layer).caption[:12] for layer in ("cursor", "gaze", "clicks")] == [
        "6 recordings",
        "6 recordings",
        "9 recordings",
    ]


def test_a_map_labels_a_slot_with_all_its_impressions_and_says_what_is_unchecked(store):
    shown = [visit(1, "ad:0.0"), visit(2, "ad:0"), visit(3, "ad:0.2", pointer="touch")]
    data = fill(store, shown)
    found = make_map(store, data, "cursor")
    mean = data.slots[data.slots.is_ad].p_noticed.mean()
    assert [slot["estimate"] for slot in found.page["slots"] if slot["ad"]] == [f"est. {mean:.0%}"]
    assert found.caption.endswith("unchecked on phones.")


def test_one_device_makes_no_group_and_a_question_keeps_its_name(store):
    assert "device" not in fill(store, visits(mice=3, fingers=0), "alike").traits
    asked = [replace(one, traits={"device": "ab"[n % 2]}) for n, one in enumerate(visits(mice=2, fingers=2))]
    asked.append(visit("again", participant=asked[0].participant, pointer="touch"))
    traits = fill(store, asked, "asked").traits
    assert traits.device.tolist() == ["a", "b", "a", "b"]
    assert traits.recorded_device.tolist() == ["Several", "Mouse or keyboard", "Touch", "Touch"]


@pytest.mark.parametrize(("fingers", "shown"), [(2, False), (8, True)])
def test_a_share_link_tells_of_devices_only_if_enough_people_used_each(store, fingers, shown):
    found = sections(publish(store, fill(store, visits(12, fingers)).study).data)
    assert bool(found["breakdowns"].charts) == shown
    assert any("exposure" in sentence for sentence in found["answer"].sentences) == shown
    assert not any(" of the " in sentence for sentence in found["answer"].sentences if "exposure" in sentence)


def test_a_sticky_ad_is_named_wherever_its_estimate_shows(store):
    recordings = [visit(1, slots=ad({0: CLEAR}, pinned=True)), visit(2, "sticky_ad:0"), visit(3)]
    data = fill(store, recordings)
    said = f"2 of the 3 estimates are for something sticky. {STICKY_LIMIT}"
    assert sections(data)["answer"].sentences[-1] == said
    assert about_basis(data, impressions(data)) == [said]
    findings = [" ".join(finding(one, estimate(shipped_model(), [one]))) for one in recordings]
    assert [STICKY_LIMIT in text for text in findings] == [True, True, False]


def test_the_python_api_says_what_is_unchecked_on_phones(store):
    fill(store, visits(mice=2, fingers=1))
    study = heedlab.Study(store, "made-up")
    bills = study.bills(pd.DataFrame({"advertiser": ["Acme"], "bid": [1]}))
    assert bills.notes[-1].endswith("unchecked on phones.")
    with pytest.warns(heedlab.HeedlabWarning, match="1 of the 3 estimates is from exposure alone"):
        study.auction(auctions=1000)


def test_an_empty_slot_is_no_impression(store):
    data = fill(store, [visit(1, slots=ad({0: CLEAR})), visit(2, slots=ad({0: CLEAR}, served=False))])
    assert impressions(data).recording.tolist() == ["rec-1"]
