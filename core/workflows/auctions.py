"""Choosing the ad impressions of a study that an auction is run on."""

import pandas as pd

from core.base.errors import HeedlabError
from core.base.names import impression_number, slot_place
from core.results.data import Data, Filters, narrow


def choices(data: Data) -> dict[str, list[str]]:
    """What impressions can be chosen by. A group is `trait=value`; a stakeholder is offered none."""
    ads = data.slots[data.slots.is_ad]
    traits = [] if data.shared else data.traits.items()
    return {
        "condition": data.conditions,
        "group": [f"{trait}={value}" for trait, values in traits for value in values.cat.categories],
        "kind": sorted(ads.kind.unique()),
    }


def impressions(data: Data, condition: str = "", group: str = "", kind: str = "") -> pd.DataFrame:
    """A row for each ad impression of each recording that is analysed, with or without an estimate."""
    offered = choices(data)
    if group not in offered["group"]:  # age bands have a dash that keyboards lack
        group = next((name for name in offered["group"] if name.replace("–", "-") == group), group)
    for what, chosen in {"condition": condition, "group": group, "kind": kind}.items():
        if chosen and chosen not in offered[what]:
            has = ", ".join(offered[what])[:600] or "none"
            raise HeedlabError(f"'{data.study.name}' has no {what} called '{chosen}'. It has: {has}.")
    trait, _, value = group.partition("=")
    filters = Filters((condition,) if condition else (), traits=((trait, (value,)),) if group else ())
    slots = narrow(data, filters).slots
    ads = slots[slots.kind == kind if kind else slots.is_ad]
    if ads.p_noticed.isna().all():
        among = " among those chosen" if condition or group or kind else ""
        raise HeedlabError(f"'{data.study.name}' has no ad with an attention estimate{among}.")
    columns = ["recording", "participant", "condition", "page", "slot", "kind", "p_noticed", "clicked"]
    ads = ads[[*columns, "basis", "sticky", "format", "title"]].astype({"format": "str", "title": "str"})
    ads = ads.rename(columns={"page": "stimulus", "title": "slot_name"}).reset_index(drop=True)
    # A bid for a slot is a bid for every impression in it.
    return ads.assign(slot=ads.slot.map(slot_place), impression=ads.slot.map(impression_number))
