"""AdSERP (Latifzadeh, Gwizdka and Leiva, SIGIR 2025): cursor logs with eye-tracker fixations.

The browser was zoomed, so boxes and fixations, which are in screenshot pixels, are scaled to CSS pixels.
"""

import re
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.base.tables import Column, plain_text, read_table
from core.recordings.formats import logs
from core.recordings.formats.about import given_cells, traits_of
from core.recordings.formats.columns import floats, read_together
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import ADSERP_LOGS, File, Folder, batches
from core.recordings.formats.sizes import MAX_PIXELS, page_and_viewport, read_metadata
from core.recordings.recording import Fixations, Recording, Slots

CREDIT = "AdSERP, by Kayhan Latifzadeh, Jacek Gwizdka and Luis A. Leiva (SIGIR 2025; MIT licence)."
ORGANIC_CREDIT = " Boxes of organic results by Andy Edmonds (MIT licence)."
FIXATIONS = tuple(Column(name, number=True) for name in ("timestamp", "fpogx", "fpogy", "fpogd"))
FREQUENCIES = {"daily", "weekly", "monthly", "rarely", "never"}  # how often a participant shops online
_TIMES = np.iinfo(np.int32)  # the range of a recording's milliseconds
_FROM_THE_START = np.zeros(1, np.int32)


class _Point(msgspec.Struct, gc=False):
    x: float
    y: float


class _Size(msgspec.Struct, gc=False):
    width: float
    height: float


class _Box(msgspec.Struct, gc=False):
    location: _Point
    size: _Size


_BOXES = msgspec.json.Decoder(dict[str, list[_Box]], strict=False)


def matches(folder: Folder) -> bool:
    return bool(_logs(folder))


def read(folder: Folder) -> Contents:
    files = _logs(folder)
    has_organic = any(_beside(folder, file, "organic-boundary-data", "json") for file in files)
    contents = Contents(len(files), CREDIT + ORGANIC_CREDIT if has_organic else CREDIT)
    for file in files:
        if screenshot := _beside(folder, file, "full-page-screenshots", "png"):
            contents.screenshots[file.stem] = screenshot
    contents.recordings = _recordings(folder, files, contents)
    return contents


def _logs(folder: Folder) -> list[File]:
    return [file for file in folder.candidates("csv") if file.parent.rpartition("/")[2] == ADSERP_LOGS]


def _beside(folder: Folder, log: File, kind: str, suffix: str) -> File | None:
    """The trial's file of another kind. Unpacking the dataset's zips may double each folder."""
    return folder.find(log.parent.replace(ADSERP_LOGS, kind), log.stem, suffix)


def _recordings(folder: Folder, files: list[File], contents: Contents) -> Iterator[Recording]:
    people = _people(folder.named("participants", "csv"))
    for batch in batches(files):
        names = [file.name for file, _ in batch]
        filled = [
            (file, data if data.strip() else b"timestamp,xpos,ypos,event,xpath") for file, data in batch
        ]
        found = logs.split_logs(read_together(filled, logs.COLUMNS), names, contents.other_events)
        gaze = _gaze([_beside(folder, file, "fixation-data", "csv") for file, _ in batch])
        for (file, _), log, seen in zip(batch, found, gaze, strict=True):
            contents.note_log(file.stem, log)
            if log is None:
                continue
            sizes, _task = read_metadata(_beside(folder, file, "trial-metadata", "xml"))
            if not {"screen", "window"} <= sizes.keys():
                raise HeedlabError(
                    f"{file.name} needs trial-metadata/{file.stem}.xml with the sizes of the screen and the "
                    "window, which give the scale of its boxes."
                )
            to_css = sizes["window"][0] / sizes["screen"][0]
            page, viewport, notes = page_and_viewport(log.events, sizes.get("document"), sizes["window"])
            ads = _beside(folder, file, "ad-boundary-data", "json")
            person = file.stem.partition("-")[0]
            yield Recording(
                file.stem,
                person,
                log.events,
                viewport,
                page,
                _slots((ads, _beside(folder, file, "organic-boundary-data", "json")), to_css),
                fixations=None if seen is None else _fixations(seen, log.start, to_css),
                traits=people.get(person, {}),
                notes=notes if ads else (*notes, "The trial has no file of its ads' boxes."),
            )


def _slots(files: Sequence[File | None], to_css: float) -> Slots:
    """The slots in a trial's files of boxes. `to_css` turns a screenshot's pixels into CSS pixels."""
    names = []
    sides: list[float] = []
    for file in filter(None, files):
        text = plain_text(file.read())
        try:
            kinds = _BOXES.decode(text)
        except msgspec.DecodeError as error:
            at = re.search(r"byte (\d+)", str(error))
            line = ", line " + str(text.count(b"\n", 0, int(at[1])) + 1) if at else ""
            raise HeedlabError(f"{file.name}{line}: these are not boxes ({error}).") from error
        for kind, boxes in kinds.items():
            for index, box in enumerate(boxes):
                x, y = box.location.x, box.location.y
                names.append(f"{kind}:{index}")
                sides += x, y, x + box.size.width, y + box.size.height
    scaled = (np.array(sides) * to_css).astype(np.float32)
    return Slots(tuple(names), _FROM_THE_START, scaled.reshape(1, len(names), 4))


def _gaze(files: Sequence[File | None]) -> list[np.ndarray | None]:
    """Each trial's fixations as [FIXATIONS, rows]; None where the eye tracker left none."""
    found = {}
    for batch in batches(filter(None, files)):
        batch = [(file, data) for file, data in batch if data.strip()]
        table = read_together(batch, FIXATIONS)
        columns = np.array([floats(table, column.name) for column in FIXATIONS])
        owner = table["file"].to_numpy()
        wild = (np.abs(columns[1:]) > MAX_PIXELS).any(axis=0) | (columns[3] < 0)
        if wild.any():
            place = f"{batch[owner[wild.argmax()]][0].name}, line {table['line'][wild.argmax()]}"
            raise HeedlabError(f"{place}: the fixation is off any page, or its duration is impossible.")
        bounds = np.searchsorted(owner, np.arange(len(batch) + 1)).tolist()
        for (file, _), start, end in zip(batch, bounds, bounds[1:], strict=False):
            found[file.name] = columns[:, start:end] if end > start else None
    return [found.get(file.name) if file else None for file in files]


def _fixations(columns: np.ndarray, start: float, to_css: float) -> Fixations:
    x, y = (columns[1:3] * to_css).astype(np.float32)
    t = np.minimum(np.maximum(columns[0] - start, _TIMES.min), _TIMES.max).astype(np.int32)
    return Fixations(t, x, y, columns[3].astype(np.int32))


def _people(file: File | None) -> dict[str, dict[str, str]]:
    """Each participant's traits, by their name."""
    if file is None:
        return {}
    table = read_table(file.read(), file.name, ["participant_id"])
    # The published header has its last two columns swapped.
    site, frequency = "pref_website", "online_shopping_freq"
    if site in table and table[site].str.lower().isin(FREQUENCIES).any():
        table = table.rename(columns={site: frequency, frequency: site})
    return {cells.pop("participant_id", ""): traits_of(cells) for _, cells in given_cells(table)}
