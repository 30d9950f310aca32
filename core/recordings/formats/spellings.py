"""One spelling for each name: the conditions `Native` and `native.` are one, as are the trials 3 and 3.0."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from core.base.errors import HeedlabError
from core.base.names import loosely
from core.recordings.formats.contents import Contents, some
from core.recordings.recording import Recording

SPELLED = ("stimulus", "condition")


def as_name(cell: str, place: str) -> str:
    """A cell that names a recording, a trial or a person. A program may have taken it for a number."""
    if re.fullmatch(r"[0-9][.,][0-9]+E\+[0-9]{2}", cell, re.I):
        raise HeedlabError(f"{place}: a spreadsheet rounded the name to {cell}. Save that column as text.")
    return cell.removesuffix(".0") if re.fullmatch(r"[0-9]+\.0", cell) else cell


def spelled_alike(
    recordings: Iterable[Recording], contents: Contents, known: Mapping[str, Iterable[str]]
) -> Iterator[Recording]:
    """The recordings, with each name as it was first spelled. `known` has those that a study has."""
    spelling = {(field, name): name for field in SPELLED for name in known.get(field, ())}
    first = {(field, loosely(name)): name for field, name in spelling}
    for recording in recordings:
        for field in SPELLED:
            name = getattr(recording, field)
            if (field, name) not in spelling:
                spelling[field, name] = first.setdefault((field, loosely(name)), name)
            if spelling[field, name] != name:
                recording = replace(recording, **{field: spelling[field, name]})  # type: ignore[arg-type]
        yield recording
    if changed := [f"'{name}' as '{taken}'" for (_, name), taken in spelling.items() if name != taken]:
        contents.remarks.append(
            f"Names that differ only in how they were typed are one: read {some(changed)}."
        )
