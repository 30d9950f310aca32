"""The Attentive Cursor Dataset (Leiva and Arapakis, 2020): evtrack logs, ratings and demographics.

Its `groundtruth.tsv` is an ordinary table of labels.
"""

import re
from dataclasses import replace

from core.base.errors import HeedlabError
from core.base.tables import Column, read_table
from core.recordings.formats import evtrack
from core.recordings.formats.about import About, add_row, given_cells
from core.recordings.formats.contents import Contents
from core.recordings.formats.describing import describe
from core.recordings.formats.folder import File, Folder
from core.recordings.formats.sizes import read_metadata
from core.recordings.recording import Recording

CREDIT = "The Attentive Cursor Dataset, by Luis A. Leiva and Ioannis Arapakis (2020)."
# The dataset gives an age as the number of its bin.
AGES = {
    "1": "18-23",
    "2": "24-29",
    "3": "30-35",
    "4": "36-41",
    "5": "42-47",
    "6": "48-53",
    "7": "54-59",
    "8": "60-65",
    "9": "66+",
}
COLUMNS = (
    Column("log_id"),
    Column("participant", ("user_id",), required=False),
    Column("stimulus", ("serp_id",), required=False),
)
_TASK = re.compile(r"(\w+)-(native|dd)-(top[_-](?:left|right))")


def matches(folder: Folder) -> bool:
    """Recognise the dataset by its tables, or by the task in its logs' XML."""
    tables = folder.named("participants", "tsv") and folder.named("groundtruth", "tsv")
    first = next(
        (file for file in folder.with_suffix("xml") if folder.find(file.parent, file.stem, "csv")), None
    )
    return bool(tables or _TASK.fullmatch(read_metadata(first)[1])) and evtrack.matches(folder)


def read(folder: Folder) -> Contents:
    table = folder.named("participants", "tsv", "csv")
    people = _people(table) if table else {}

    def finish(recording: Recording, task: str) -> Recording:
        if named := _TASK.fullmatch(task):
            recording = replace(recording, participant=named[1], condition=_condition(named[2], named[3]))
        return describe(recording, people[recording.name]) if recording.name in people else recording

    contents = evtrack.read(folder, finish)
    contents.credit = CREDIT
    return contents


def _condition(kind: str, position: str) -> str:
    """The papers' three conditions. Their native ads stand only at the top left."""
    position = position.replace("_", "-")
    if kind == "native":
        return "native" if position == "top-left" else f"native-{position}"
    return f"display-{position}"


def _people(file: File) -> dict[str, About]:
    """What the table of participants says of each log, by the log's name."""
    people: dict[str, About] = {}
    for line, cells in given_cells(read_table(file.read(), file.name, COLUMNS)):
        place = f"{file.name}, line {line}"
        if "age" in cells:
            if cells["age"] not in AGES:
                raise HeedlabError(f"{place}: 'age' is a bin from 1 to 9, not '{cells['age']}'.")
            cells["age"] = AGES[cells["age"]]
        if "ad_type" in cells and "ad_position" in cells:
            cells["condition"] = _condition(cells.pop("ad_type").lower(), cells.pop("ad_position").lower())
        add_row(people.setdefault(cells.pop("log_id", ""), About(place)), cells, place)
    return people
