import pandas as pd
import pytest

import heedlab
from core.base.errors import HeedlabError
from core.results.one_recording import finding, slot_table
from core.store.recordings import load_recordings
from core.store.studies import get_study
from core.store.tables import slots_table
from core.workflows.maps import make_map
from core.workflows.results import load_data
from tests.core.results.made_up import fill, two_formats


@pytest.fixture
def study(store):
    fill(store, two_formats(people=3))
    return heedlab.Study(store, "made-up")


def test_a_name_shows_wherever_its_slot_does(store, study):
    study.name_slots({"Top display ad 1": " BBC\nmasthead ", "dd_right:0": "Rail"})
    study.name_slots({"rail": ""})
    stored = get_study(store, study.name)
    assert stored.slot_names == {"dd_top:0": "BBC masthead"}
    titles = {"BBC masthead", "Right display ad 1", "Result 1"}
    assert (
        set(study.results("estimate").tables["Every slot"].Slot)
        == set(study.table("slots").slot_name)
        == titles
    )

    bids = pd.DataFrame({"advertiser": ["Acme"], "bid": [3], "slot": ["bbc Masthead"]})
    bills = study.bills(bids).impressions
    assert set(bills.slot_name[bills.ppa_advertiser == "Acme"]) == {"BBC masthead"}
    assert "BBC masthead" in [
        slot["title"] for slot in make_map(store, load_data(store, stored), "cursor").page["slots"]
    ]
    recording = next(load_recordings(store, stored, ["rec-top-0"]))
    rows = slots_table(store, stored, [recording.name])
    assert finding(recording, rows, stored.slot_names)[0].startswith("BBC masthead ")
    assert slot_table(recording, rows, stored.slot_names).Slot[0] == "BBC masthead"


def test_a_name_must_stand_for_one_slot(store, study):
    for names, cause in [
        ({"dd_top:0": "Hero", "dd_right:0": "hero"}, "cannot both be called"),
        ({"dd_top:0": "Right display ad 1"}, "is what a format or one of its slots is called"),
        ({"dd_top:0": "native ads"}, "is what a format"),
        ({"dd_top:0": "x" * 81}, "over the limit of 80"),
        ({"ad:7": "Hero"}, "has no slot 'ad:7'. It has: dd_right:0"),
    ]:
        with pytest.raises(HeedlabError, match=cause):
            study.name_slots(names)
    assert get_study(store, study.name).slot_names == {}


def test_a_price_may_be_given_by_a_slots_name(study):
    study.name_slots({"dd_top:0": "Masthead"})
    costs = study.results(price=2, prices=pd.Series({"masthead": 8})).tables["Cost of attention by format"]
    prices = dict(zip(costs.Format, costs["Price per thousand impressions"], strict=True))
    assert prices == {"All": 5, "Top display ad": 8, "Right display ad": 2}
