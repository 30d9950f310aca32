"""Giving a study's slots names of the researcher's own."""

import re
from collections.abc import Iterable, Mapping

from core.base.errors import HeedlabError
from core.base.names import loosely, slot_place
from core.recordings.recording import slot_kind
from core.results.words import KIND_TITLES, kind_title, slot_title
from core.store.database import Store
from core.store.studies import get_study, set_slot_names
from core.store.tables import slots_table
from core.studies.study import Study

MAX_NAME_LETTERS = 80


def name_slots(store: Store, study: Study, names: Mapping[str, str]) -> None:
    """Set the names of these slots, each given as `ad:0` or by its title. An empty name takes one away."""
    kept = dict(get_study(store, study.name).slot_names)
    slots = sorted({*map(slot_place, slots_table(store, study, numbers=()).slot.unique()), *kept})
    spellings = {
        loosely(text): slot for slot in slots for text in (slot_title(slot, kept), slot_title(slot), slot)
    }
    for typed, name in names.items():
        if (slot := spellings.get(loosely(typed))) is None:
            has = ", ".join(slots)[:300] or "none"
            raise HeedlabError(f"'{study.name}' has no slot '{typed[:80]}'. It has: {has}.")
        kept[slot] = " ".join("".join(c if c.isprintable() else " " for c in name).split())
    kept = {slot: name for slot, name in kept.items() if name not in ("", slot_title(slot))}
    _check(kept, slots)
    set_slot_names(store, study, kept)


def _check(names: Mapping[str, str], slots: Iterable[str]) -> None:
    """A name must stand for one slot alone, or results would add two slots up and a bid would be for both."""
    kinds = {*KIND_TITLES, *map(slot_kind, slots)}
    formats = {_plain(text) for kind in kinds for text in (kind, kind_title(kind), f"{kind_title(kind)}s")}
    named: dict[str, str] = {}
    for slot, name in names.items():
        if len(name) > MAX_NAME_LETTERS:
            raise HeedlabError(
                f"The name of {slot_title(slot)} is over the limit of {MAX_NAME_LETTERS} letters."
            )
        if re.sub(r"[ :]\d+$", "", _plain(name)) in formats:
            raise HeedlabError(
                f"“{name}” is what a format or one of its slots is called. Choose another name."
            )
        if (other := named.setdefault(_plain(name), slot)) != slot:
            raise HeedlabError(f"{slot_title(other)} and {slot_title(slot)} cannot both be called “{name}”.")


def _plain(name: str) -> str:
    return loosely(name.replace("_", " "))
