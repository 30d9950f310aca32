"""The tables of Mouse Tracking for Reading: a row for each sample of the cursor, with the word under it.

They are read under the column names of MoTR's raw files and under those of its scripts. A file holds one
reader, who is named after it, or several under `submission_id`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pyarrow as pa

from core.base.errors import HeedlabError
from core.base.headers import Column, Header
from core.recordings.formats import event_table
from core.recordings.formats.columns import SUFFIXES, header_of, read_in_parts
from core.recordings.formats.contents import SORTED, Contents
from core.recordings.formats.folder import File, Folder
from core.recordings.formats.motr_positions import on_page
from core.recordings.formats.sizes import MAX_PIXELS, page_and_viewport
from core.recordings.formats.spellings import as_name
from core.recordings.reading import MAX_WORDS
from core.recordings.recording import PASSAGE_PREFIX, Events, Kind, Passage, Recording, WordLayout
from core.recordings.spotlight import PRESETS

SPOTLIGHT = PRESETS["motr"]  # as MoTR comes; its files do not say
MAX_READING_MS = 24 * 3600 * 1000
RESTART_MS = 1000  # a clock that goes back this far, in rows that are otherwise in order, began a new reading
MOST_RESTARTS_SHARE = 0.05  # of a passage's rows; with more steps back in time, the rows are out of order

_ESCAPED = re.compile("&(?:amp|lt|gt|nbsp);")  # MoTR logs a word's HTML, in which browsers write these so
_BOX = ["wl", "wt", "wr", "wb"]
_NEEDED = (
    Column("para_nr", ("item_id",)),
    Column("word_nr", ("index",), number=True),
    Column("word"),
    Column("t", ("response_time",), number=True),
    Column("x", ("mouse_position_x",), number=True),
    Column("y", ("mouse_position_y",), number=True),
)
_OTHERS = (
    *(
        Column(name, (f"word_position_{side}",), required=False, number=True)
        for name, side in zip(_BOX, ("left", "top", "right", "bottom"), strict=True)
    ),
    Column("reader", ("submission_id", "sbm_id", "participant", "subject_id"), required=False),
    Column("expr_id", ("experiment",), required=False),
    Column("cond_id", ("condition",), required=False),
)
# The header must have the needed columns, though a row with an answer to a question leaves them empty.
_COLUMNS = (*(replace(column, required=False) for column in _NEEDED), *_OTHERS)
_TRIAL = ["reader", "para_nr", "expr_id", "cond_id"]


def matches(folder: Folder) -> bool:
    for file in folder.candidates(*SUFFIXES):
        if _is_trace(file):
            return True
        if isinstance(event_table.try_header(file), Header):
            return False
    return any(map(_numbers_words, folder.candidates(*SUFFIXES)))


def read(folder: Folder) -> Contents:
    contents, tables = Contents(), folder.candidates(*SUFFIXES)
    if not (traces := list(filter(_is_trace, tables))):
        raise HeedlabError(
            f"{next(filter(_numbers_words, tables)).name} has MoTR's words, but not a time and a position "
            "for each sample of the cursor. Bring the raw results, and not measures made from them."
        )
    contents.recordings = _recordings(traces, contents)
    return contents


def _is_trace(file: File) -> bool:
    """Whether it has the needed columns, or all but one and is no plain table of events either."""
    if _headings(file, (*_NEEDED, *_OTHERS)):
        return True
    lacking = {column.name for column in _NEEDED} - _headings(file, _COLUMNS)
    return len(lacking) == 1 and not isinstance(event_table.try_header(file), Header)


def _numbers_words(file: File) -> bool:
    """Whether it has passages and numbered words, as the tables that MoTR's scripts make do too."""
    return {"para_nr", "word_nr", "word"} <= _headings(file, _COLUMNS)


def _headings(file: File, columns: tuple[Column, ...]) -> set[str]:
    """The names in the file's header, or none if it lacks one of the required columns."""
    try:
        return set(header_of(file, columns).names)
    except HeedlabError:
        return set()


def _recordings(files: list[File], contents: Contents) -> Iterator[Recording]:
    for file in files:
        samples, readings = _samples(file, contents), Counter[tuple[str, str]]()
        if samples.empty:
            contents.skipped.append(file.stem)
        for key, rows in samples.groupby(_TRIAL, sort=False):
            reader, passage, _, condition = map(str, key)
            stimulus = f"{PASSAGE_PREFIX}{passage}"
            for reading in _readings(rows):
                readings[reader, passage] += 1
                again = readings[reader, passage]
                name = f"{reader}-{stimulus}" if again == 1 else f"{reader}-{stimulus}-{again}"
                if not reading.t.is_monotonic_increasing:
                    contents.note(name, SORTED)
                recording = _recording(reading.sort_values("t", kind="stable"), name, reader, file)
                yield replace(recording, stimulus=stimulus, condition=condition)


def _samples(file: File, contents: Contents) -> pd.DataFrame:
    """The file's samples of the cursor. Its other rows hold answers to questions."""
    header_of(file, (*_NEEDED, *_OTHERS))  # which names a column that the file lacks
    parts = []
    for part in read_in_parts(file, _COLUMNS):
        parts.append(part)
        contents.pulse()
    if not parts:
        return pd.DataFrame(columns=_TRIAL)
    table = pa.concat_tables(parts).to_pandas(use_threads=False)
    rows = table[table.word_nr.notna() | table.x.notna()].fillna(dict.fromkeys([*_TRIAL, "word"], ""))
    if len(rows) < len(table):
        contents.other_events["answers"] += len(table) - len(rows)
    rows["word_nr"] = rows.word_nr.fillna(-1).clip(lower=-1)
    faults = {
        "the row names no passage": rows.para_nr == "",
        "the row names no reader, though others do": (rows.reader == "") & (rows.reader != "").any(),
        "the row has no time": ~np.isfinite(rows.t),
        "the row has no position on a page": ~((rows.x.abs() < MAX_PIXELS) & (rows.y.abs() < MAX_PIXELS)),
        "no row says which word it is on": (rows.word_nr >= 0) & (rows.word == "").all(),
        "the word's number is not a whole number": rows.word_nr % 1 != 0,
        f"the word's number is over the limit of {MAX_WORDS:,} words a passage": rows.word_nr >= MAX_WORDS,
    }
    for fault, is_faulty in faults.items():
        if is_faulty.any():
            raise HeedlabError(f"{file.name}, line {rows.line[is_faulty].iloc[0]}: {fault}.")
    for column in _TRIAL:
        rows[column] = rows[column].map({cell: as_name(cell, file.name) for cell in rows[column].unique()})
    return rows.assign(reader=rows.reader.replace("", file.stem))


def _readings(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """One reader's rows of one passage, cut where they read it again. MoTR's clock restarts at each trial."""
    steps = np.diff(rows.t)
    if np.count_nonzero(steps < 0) > MOST_RESTARTS_SHARE * len(rows):
        return [rows]
    starts = [0, *np.flatnonzero(steps < -RESTART_MS) + 1]
    return [rows.iloc[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _recording(rows: pd.DataFrame, name: str, reader: str, file: File) -> Recording:
    t, word = rows.t.to_numpy() - rows.t.iloc[0], rows.word_nr.to_numpy(np.int32)
    if t[-1] > MAX_READING_MS:
        raise HeedlabError(f"{file.name}: the reading '{name}' lasts over a day. Times must be in ms.")
    boxes = np.column_stack([rows[side].to_numpy(np.float32) for side in _BOX])
    xy, boxes = on_page(np.column_stack((rows.x, rows.y)), boxes, word)
    events = Events.of(t, np.full(len(t), Kind.MOVE), xy[:, 0], xy[:, 1])
    page, viewport, notes = page_and_viewport(events, None, None)

    spelled = rows.word.to_numpy()
    written, naming = np.full(word.max() + 1, "", object), _first_rows(word, spelled != "")
    written[word[naming]] = [_ESCAPED.sub(lambda found: unescape(found[0]), one) for one in spelled[naming]]
    placing = _first_rows(word, np.isfinite(boxes).all(axis=1))
    changes = np.flatnonzero(np.diff(word, prepend=-1))
    return Recording(
        name,
        reader,
        events,
        viewport,
        page,
        words=(WordLayout(0, word[placing], boxes[placing]),) if len(placing) else (),
        passage=Passage(tuple(written), events.t[changes], word[changes]),
        logs_clicks=False,
        spotlight=SPOTLIGHT,
        notes=notes,
    )


def _first_rows(word: np.ndarray, is_usable: np.ndarray) -> np.ndarray:
    """The first usable row of each word that has one, in the order of the text."""
    rows = np.flatnonzero(is_usable & (word >= 0))
    return rows[np.unique(word[rows], return_index=True)[1]]
