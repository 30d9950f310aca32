"""What an edit changed in a design that is being edited, so that this one edit can be taken back.

The design is a tree of dicts, as `data_of` gives it. Each part of it (a step, a question, a page, a level)
has an identity, which stays with it as it is moved or renamed. Keys that begin with _ are notes.
"""

import secrets
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Data = dict[str, Any]
# Settings by their address, which is a part's identity and the setting's name, such as `1a2b3c4d/title`.
Values = dict[str, Any]

IDENTITY = "_identity"
KNOWN_AS = "_known_as"  # a note in each page and creative: the name by which the design refers to it
RANK = "_rank"  # a note in each part of a list: a number that sorts it, and stays while others come and go
HOME = "_home"  # the setting that says in which list a part is. Without it, the part is not in the design.
ROOT = "design"  # the identity of the whole
ABSENT = {"_absent": True}  # stands for the value of a setting that is not there

_LISTS_OF_THE_WHOLE = ("steps", "stimuli", "creatives", "factors")
_LISTS_OF_A_PART = ("questions", "levels")


def identity(part: Data) -> str:
    """The part's identity. A new part is given one."""
    return part.setdefault(IDENTITY, secrets.token_hex(4))


def without_notes(data: Any) -> Any:
    """A copy of the data without any key that begins with _."""
    if isinstance(data, dict):
        return {name: without_notes(item) for name, item in data.items() if not name.startswith("_")}
    return [without_notes(item) for item in data] if isinstance(data, list) else data


def parts_of(part: Data) -> Iterator[Data]:
    """The part itself, and every part within it, in order."""
    yield part
    for name in _lists_of(part):
        for child in part[name]:
            yield from parts_of(child)


def values_of(design: Data) -> Values:
    """Every setting of the design by its address. Parts that are new get their identity and rank here."""
    design[IDENTITY] = ROOT
    values: Values = {}
    for part in parts_of(design):
        lists = _lists_of(part)
        for name, value in list(part.items()):
            address = f"{identity(part)}/{name}"
            if name in lists:
                _rank(value)
                values[address] = []
                values |= {f"{identity(child)}/{HOME}": address for child in value}
            elif name.startswith("_") and name not in (KNOWN_AS, RANK):
                continue
            elif part is design and isinstance(value, dict):  # a group, such as an ending or the wording
                values[address] = {}
                values |= {f"{address}/{own}": item for own, item in without_notes(value).items()}
            else:
                values[address] = without_notes(value)
    return values


def tree_of(values: Values) -> Data:
    """The design that these settings make. It is the reverse of `values_of`."""
    parts: dict[str, Data] = {}
    for address in sorted(values, key=lambda address: address.count("/")):  # a group before its settings
        own_identity, *groups, name = address.split("/", 2)
        part = parts.setdefault(own_identity, {IDENTITY: own_identity})
        holder = part.get(groups[0]) if groups else part
        if values[address] != ABSENT and holder is not None:
            holder[name] = deepcopy(values[address])
    for part in sorted(parts.values(), key=lambda part: part.get(RANK, 0)):
        owner, _, name = part.pop(HOME, "").partition("/")
        if name in parts.get(owner, ()):
            parts[owner][name].append(part)
    return parts[ROOT]


def changed(before: Values, after: Values) -> Values:
    """What each changed setting was before. `after | changed(before, after)` takes the change back.

    A new part is only noted as absent, so that filling it in later is a change of its own.
    """
    known = {address.partition("/")[0] for address in before}
    return {
        address: before.get(address, ABSENT)
        for address in before | after
        if before.get(address, ABSENT) != after.get(address, ABSENT)
        and (address.partition("/")[0] in known or address.endswith(HOME))
    }


def _lists_of(part: Data) -> list[str]:
    """The names of the part's settings that hold other parts."""
    names = _LISTS_OF_THE_WHOLE if part.get(IDENTITY) == ROOT else _LISTS_OF_A_PART
    return [name for name in names if name in part]


def _rank(parts: list[Data]) -> None:
    """Give the parts rising ranks. Those that changed places swap theirs, and a new one goes in between."""
    ranked = [part for part in parts if RANK in part]
    for part, rank in zip(ranked, sorted(part[RANK] for part in ranked), strict=True):
        part[RANK] = rank
    previous = 0.0
    for index, part in enumerate(parts):
        if RANK not in part:
            following = next((other[RANK] for other in parts[index:] if RANK in other), previous + 2)
            part[RANK] = (previous + following) / 2
        previous = part[RANK]
