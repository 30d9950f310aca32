"""Choosing the ad impressions of a study that an auction is run on."""

from dataclasses import replace

import pandas as pd
from msgspec.structs import replace as replace_fields

from core.base.errors import HeedlabError
from core.base.names import impression_number, slot_place
from core.recordings.basis import SPOTLIGHT
from core.results.data import Data, Filters, narrow, only_with_spotlight

EVIDENCE = {"estimate": "p_noticed", SPOTLIGHT: SPOTLIGHT}  # what ads can be priced by, and its column


def known_evidence(data: Data) -> list[str]:
    """What these ads can be priced by, with the usual choice first."""
    return [name for name, column in EVIDENCE.items() if data.ads[column].notna().any()]


def by_evidence(data: Data, noticed: str = "") -> Data:
    """The part of a study that has one kind of evidence, with that evidence in the column `p_noticed`."""
    known = known_evidence(data)
    if noticed and noticed not in known:
        has = " or ".join(known) or "nothing yet"
        raise HeedlabError(f"The ads of '{data.study.name}' can be priced by {has}, and not by '{noticed}'.")
    if (noticed or next(iter(known), "")) != SPOTLIGHT:
        return only_with_spotlight(data, False) if known else data
    data = only_with_spotlight(data, True)
    clearance = data.clearance
    if clearance:  # a share link may show of that column what it may show of the spotlight
        others = {(name, by) for name, by in clearance.groupings if name != "p_noticed"}
        renamed = {("p_noticed", by) for name, by in others if name == SPOTLIGHT}
        clearance = replace_fields(clearance, groupings=frozenset(others | renamed))
    slots = data.slots.assign(p_noticed=data.slots[SPOTLIGHT], basis=SPOTLIGHT)
    return replace(data, slots=slots, clearance=clearance, estimator=None, set_aside=0)


def choices(data: Data) -> dict[str, list[str]]:
    """What impressions can be chosen by. A group is `trait=value`; a stakeholder is offered none."""
    traits = [] if data.shared else data.traits.items()
    return {
        "condition": data.conditions,
        "group": [f"{trait}={value}" for trait, values in traits for value in values.cat.categories],
        "kind": sorted(data.ads.kind.unique()),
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
    ads = narrow(data, filters).ads
    ads = ads[ads.kind == kind] if kind else ads
    if ads.p_noticed.isna().all():
        among = " among those chosen" if condition or group or kind else ""
        raise HeedlabError(f"'{data.study.name}' has no ad with an attention estimate{among}.")
    columns = ["recording", "participant", "condition", "page", "slot", "kind", "p_noticed", "clicked"]
    ads = ads[[*columns, "basis", "sticky", "format", "title"]].astype({"format": "str", "title": "str"})
    ads = ads.rename(columns={"page": "stimulus", "title": "slot_name"}).reset_index(drop=True)
    # A bid for a slot is a bid for every impression in it.
    codes, slots = pd.factorize(ads.slot)
    return ads.assign(slot=slots.map(slot_place)[codes], impression=slots.map(impression_number)[codes])
