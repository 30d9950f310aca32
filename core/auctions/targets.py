"""Matching the slots, pages and conditions that bids name to a study's own, however they were typed."""

from collections.abc import Iterator

import pandas as pd

from core.auctions.bids import TARGET_WORDS, TARGETS, refuse_repeats
from core.base.names import loosely


def with_study_names(bids: pd.DataFrame, ads: pd.DataFrame) -> pd.DataFrame:
    """The bids, with each target spelled as in `ads`. One that matches nothing stays as it was typed."""
    spellings = {
        "stimulus": _by_spelling(ads.stimulus),
        "condition": _by_spelling(ads.condition),
        "slot": {_plain(spelling): meant for spelling, meant in _slot_spellings(ads)},
    }
    matched = bids.copy()
    for target, meant in spellings.items():
        matched[target] = bids[target].map({typed: meant.get(_plain(typed), typed) for typed in bids[target]})
    refuse_repeats(matched, "The table of bids")
    return matched


def why_unmatched(bids: pd.DataFrame, ads: pd.DataFrame) -> pd.Series:
    """For each bid that names something that none of the ads has, what that is. For the others, ""."""
    known = {target: {"", *ads[target].unique()} for target in TARGETS}
    known["slot"] |= set(ads.kind.unique())
    causes = pd.Series("", bids.index, dtype="str")
    for target, word in TARGET_WORDS.items():
        unknown = ~bids[target].isin(known[target])
        causes[unknown] = f"none of these ads has the {word} “" + bids[target][unknown].str[:80] + "”"
    return causes


def slot_titles(ads: pd.DataFrame) -> dict[str, str]:
    """What the screen calls each slot and each kind of slot."""
    slots = ads.drop_duplicates("slot")
    return dict(zip([*slots.slot, *slots.kind], [*slots.slot_name, *slots.format], strict=True))


def _slot_spellings(ads: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Each way to write a slot or a kind of slot, with what it means. Of two alike, the later counts."""
    slots = ads.drop_duplicates("slot")
    for slot, kind, format_title in zip(slots.slot, slots.kind, slots.format, strict=True):
        yield f"{format_title}s", kind
        yield format_title, kind
        if (index := slot.partition(":")[2]).isdecimal():
            yield f"{format_title} {int(index) + 1}", slot  # what it is called until it is given a name
    yield from zip(slots.slot_name, slots.slot, strict=True)
    yield from zip(slots.kind, slots.kind, strict=True)
    yield from zip(slots.slot, slots.slot, strict=True)


def _by_spelling(names: pd.Series) -> dict[str, str]:
    """Names by their plain spelling. Two that differ only in capitals must each be typed exactly."""
    distinct = pd.Series(names.unique(), dtype="str")
    plain = distinct.map(_plain)
    alone = ~plain.duplicated(keep=False)
    return dict(zip(plain[alone], distinct[alone], strict=True))


def _plain(name: str) -> str:
    return loosely(name.replace("_", " "))
