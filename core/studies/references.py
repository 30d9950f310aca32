"""Keeping the tasks and levels of a draft pointed at the same pages and creatives while those are renamed."""

from core.studies.changes import KNOWN_AS, Data


def follow_names(draft: Data) -> None:
    """Point every reference at the name that its page or creative has now, and drop those to removed pages.

    A list is never emptied, because an empty one means every page. It then names a page that has gone, and
    the design waits until that is put right.
    """
    levels = [level for factor in draft["factors"] for level in factor["levels"]]
    if (pages := _present_names(draft, "stimuli")) is not None:
        for part in (*levels, *(step for step in draft["steps"] if step["type"] == "task")):
            followed = (pages.get(name, name) for name in part["stimuli"])
            part["stimuli"] = [name for name in followed if name is not None] or part["stimuli"]
    if (creatives := _present_names(draft, "creatives")) is not None:
        for level in levels:
            filled = {slot: creatives.get(name, name) for slot, name in level["creatives"].items()}
            level["creatives"] = {slot: name for slot, name in filled.items() if name is not None}


def known_names(parts: list[Data]) -> list[str]:
    """The names to offer for a new reference to one of these parts."""
    return [str(part.get(KNOWN_AS, part["name"])) for part in parts]


def _present_names(draft: Data, kind: str) -> dict[str, str | None] | None:
    """For each name that references hold, the part's name now, or None if it was removed.

    While two parts share a name, references could not tell them apart, so nothing is followed yet.
    """
    parts, note = draft[kind], f"{KNOWN_AS}_{kind}"
    names = [part["name"] for part in parts]
    if len(set(names)) < len(names):
        return None
    present: dict[str, str | None] = dict.fromkeys(draft.get(note, ()))
    present |= {part.get(KNOWN_AS, part["name"]): part["name"] for part in parts}
    for part in parts:
        part[KNOWN_AS] = part["name"]
    draft[note] = names
    return present
