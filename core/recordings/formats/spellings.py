"""One spelling for each condition and stimulus: `Native` and `native.` are not two more groups."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from core.recordings.formats.contents import Contents, some
from core.recordings.recording import Recording

SPELLED = ("stimulus", "condition")


def loosely(name: str) -> str:
    """The name without what typing adds: capitals, more spaces, and a full stop."""
    return " ".join(name.casefold().split()).removesuffix(".") or name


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
