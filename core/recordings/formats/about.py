"""What the cells of a row say about a recording, in a table of labels or of events."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from core.base.cells import MISSING
from core.base.errors import HeedlabError
from core.base.headers import Column
from core.base.names import SLOT_PATTERN
from core.recordings.formats.sizes import MAX_PIXELS
from core.recordings.formats.spellings import SPELLED, as_name
from core.recordings.labels import SOURCES
from core.recordings.labels.reported import REPORTED, label_of_rating


def _numbered(heading: str) -> tuple[str, ...]:
    """The other headings of a column that says which trial, or which participant, a row is of."""
    return tuple(f"{heading}_{ending}" for ending in ("id", "nr", "no", "num", "number", "index", "idx"))


def _counter(name: str) -> Column:
    """A column that numbers trials or the like, with the headings of OpenSesame and PsychoPy too."""
    others = (f"{name}_n", f"{name}_count", f"count_{name}", f"count_{name}_sequence", f"{name}s_thisn")
    return Column(name, (*_numbered(name), *others), required=False)


SIDES = ("left", "top", "right", "bottom")
BOX_COLUMNS = tuple(f"box_{side}" for side in SIDES)
_PERSON = (
    *_numbered("participant"),
    "user_id",
    "user",
    "subject",
    *_numbered("subject"),
    "prolific_pid",
    "worker_id",
    "pid",
)
SESSION, BLOCK, TRIAL = map(_counter, ("session", "block", "trial"))
STIMULUS = Column("stimulus", ("stimulus_id", "serp_id", "query"), required=False)
ABOUT = (
    Column("participant", _PERSON, required=False),
    STIMULUS,
    Column("condition", required=False),
    *(Column(f"box_{side}", (side, f"ad_{side}"), required=False, number=True) for side in SIDES),
)
# The sources of given labels, by their columns. Self-reports are not here: they have `noticed`.
OTHER_SOURCES = {
    source.export_column: name
    for name, source in SOURCES.items()
    if not source.measure and source is not REPORTED
}
TRAITS = ("gender", "age", "country", "education", "income")
GENDERS = {"f": "female", "woman": "female", "m": "male", "man": "male"}
# A spreadsheet saves TRUE and FALSE in its own language: here German, French, Spanish, Italian and so on.
_YES = ("1", "1.0", "1,0", "yes", "y", "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_NO = ("0", "0.0", "0,0", "no", "n", "false", "falsch", "faux", "falso", "onwaar")
YES_NO = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


@dataclass(slots=True)
class About:
    """What a table says of one recording. The slot "" is its only ad."""

    place: str  # the file and line, for messages
    fields: dict[str, str] = field(default_factory=dict)  # participant, stimulus and condition
    labels: dict[str, dict[str, bool]] = field(default_factory=dict)  # by source, then by slot
    boxes: dict[str, tuple[float, ...] | None] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    traits: dict[str, str] = field(default_factory=dict)


def given_cells(table: pd.DataFrame) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's line, and its cells that are not empty, NaN or `na`."""
    names = list(table.columns)
    given = (_without_missing(table[name]).tolist() for name in names)
    for line, *cells in zip(table.index.tolist(), *given, strict=True):
        yield line, {name: cell for name, cell in zip(names, cells, strict=True) if cell == cell}


def _without_missing(column: pd.Series) -> pd.Series:
    """The column with NaN for words such as `na`. A column of numbers has none."""
    return column.mask(column.str.lower().isin(MISSING)) if column.dtype == "str" else column


def traits_of(cells: dict[str, str]) -> dict[str, str]:
    """Traits in the words that every dataset shares."""
    if "gender" not in cells and "age" not in cells:
        return cells
    said = {name: unicodedata.normalize("NFKC", cells[name]) for name in ("gender", "age") if name in cells}
    if gender := said.get("gender", "").lower().rstrip("."):
        said["gender"] = GENDERS.get(gender, gender)
    if re.fullmatch(r"[0-9]{1,3}([.,][0-9]+)?([eE]\+?0?[0-9])?", age := said.get("age", "")):
        said["age"] = f"{float(age.replace(',', '.')):g}"
    return cells | said


def add_row(about: About, cells: dict[str, Any], place: str) -> None:
    """Add what a row says to `about`. `cells` are those that are not empty, and are used up."""

    def note(into: dict[str, Any], key: str, value: Any) -> None:
        if into.setdefault(key, value) != value:
            raise HeedlabError(f"{place}: the row contradicts an earlier one for the same recording.")

    slot = cells.pop("slot", "")
    if slot:
        check_slot_name(slot, place)
    box = _box(cells, place)
    if box or slot:
        note(about.boxes, slot, box)
    said: dict[str, bool | None] = {}
    if "attention" in cells:
        if cells["attention"] not in (1, 2, 3, 4, 5):
            raise HeedlabError(f"{place}: 'attention' is a rating from 1 to 5, not {cells['attention']:g}.")
        rating = int(cells.pop("attention"))
        said[REPORTED.name] = label_of_rating(rating)
        note(about.answers, f"attention {slot}".strip(), str(rating))
    for column, source in {"noticed": REPORTED.name, **OTHER_SOURCES}.items():
        if column in cells:
            said[source] = _yes_or_no(cells.pop(column), place)
    for source, label in said.items():
        if label is not None:
            note(about.labels.setdefault(source, {}), slot, label)
    for key, value in traits_of(cells).items():
        if key == "participant":
            note(about.fields, key, as_name(value, place))
        elif key in SPELLED:
            note(about.fields, key, value)
        elif key in TRAITS:
            note(about.traits, key, value)
        else:
            note(about.answers, key, value)


def check_slot_name(slot: str, place: str) -> None:
    if not re.fullmatch(SLOT_PATTERN, slot):
        raise HeedlabError(f"{place}: '{slot}' is not a slot's name, such as ad:0 or organic_result:2.")


def check_box(box: tuple[float, ...], place: str) -> None:
    """Raise an error unless these are the four sides of a box that could be on a page."""
    is_on_a_page = len(box) == len(SIDES) and all(abs(side) < MAX_PIXELS for side in box)
    if not is_on_a_page or box[0] > box[2] or box[1] > box[3]:
        raise HeedlabError(f"{place}: a box needs a left, a top, a right beyond its left and a bottom below.")


def _box(cells: dict[str, Any], place: str) -> tuple[float, ...] | None:
    box = tuple(cells.pop(name) for name in BOX_COLUMNS if name in cells)
    if not box:
        return None
    check_box(box, place)
    if max(map(abs, box)) <= 1 and any(side % 1 for side in box):
        raise HeedlabError(
            f"{place}: a box from 0 to 1 is not in pixels. Give CSS pixels from the page's top left."
        )
    return box


def is_true(cells: dict[str, Any], column: str, place: str) -> bool:
    """Whether a row says yes under a heading such as `excluded`. An empty cell says no."""
    said = cells.get(column, "")
    if said.lower() not in (*YES_NO, *MISSING):
        raise HeedlabError(f"{place}: '{said}' under '{column}' is neither yes nor no. Use 1 or 0.")
    return YES_NO.get(said.lower(), False)


def _yes_or_no(said: str, place: str) -> bool:
    if said.lower() not in YES_NO:
        raise HeedlabError(
            f"{place}: '{said}' does not say whether the slot was noticed. Use 1 or 0, or yes or no; "
            "ratings from 1 to 5 go in a column called 'attention'."
        )
    return YES_NO[said.lower()]
