"""Logs of evtrack (Leiva and Vivó, 2013): a .csv of events and an .xml of sizes for each visit."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from core.base.tables import plain_text
from core.recordings.formats import logs
from core.recordings.formats.contents import NO_BOX, TARGET_SLOT, Contents, some
from core.recordings.formats.evtrack_rows import HEADER, as_lines, find_boxes, read_rows
from core.recordings.formats.folder import File, Folder, batches
from core.recordings.formats.sizes import page_and_viewport, read_metadata
from core.recordings.recording import Recording, Slots

SUFFIXES = ("csv", "tsv", "txt", "log")
THREADS = 2
T = TypeVar("T")
U = TypeVar("U")

_CLICK_ROW = re.compile(rb"[0-9][\s,;|\"]+click\b")
_FROM_THE_START = np.zeros(1, np.int32)


def matches(folder: Folder) -> bool:
    return any(_is_log(folder, file) for file in folder.candidates(*SUFFIXES))


def read(folder: Folder, finish: Callable[[Recording, str], Recording] | None = None) -> Contents:
    """`finish` may add to each recording, given the task that its XML names."""
    contents, files, unread = Contents(), [], []
    for file in folder.candidates(*SUFFIXES):
        if file.is_accounted_for:  # a table of labels
            continue
        if (
            folder.find(file.parent, file.stem, "xml")
            or _is_log(folder, file)
            or (file.suffix == "csv" and not file.size())
        ):
            files.append(file)
        elif file.suffix == "csv":
            file.is_accounted_for = True
            unread.append(file.name)
    if unread:
        contents.remarks.append(f"Not read, for want of an evtrack header: {some(unread)}.")
    contents.count = len(files)
    contents.recordings = _recordings(folder, files, contents, finish)
    return contents


def _is_log(folder: Folder, file: File) -> bool:
    """With commas between its fields, a log differs from a plain table by its cursors or by its XML."""
    head = as_lines(file.head()).lower()
    if found := re.search(r"(cursor\W+)?timestamp\W+xpos\W+ypos\W+event", head) if "xpos" in head else None:
        return bool(found[1] or HEADER.search(head) or folder.find(file.parent, file.stem, "xml"))
    return False


def _recordings(
    folder: Folder,
    files: list[File],
    contents: Contents,
    finish: Callable[[Recording, str], Recording] | None,
) -> Iterator[Recording]:
    stems = Counter(stem for _, stem in {(file.parent, file.stem) for file in files})
    logs_clicks = not _omits_clicks(files)
    for logged, other_events in _in_threads(_parse, batches(files)):
        contents.other_events += other_events
        for file, log, box, reason in logged:
            name = file.stem if stems[file.stem] == 1 else file.long_stem
            contents.note_log(name, log)
            if log is None:
                continue
            sizes, task = read_metadata(folder.find(file.parent, file.stem, "xml"))
            page, viewport, notes = page_and_viewport(log.events, sizes.get("document"), sizes.get("window"))
            recording = Recording(
                name,
                name,
                log.events,
                viewport,
                page,
                Slots((TARGET_SLOT,), _FROM_THE_START, box),
                pointer=log.pointer,
                logs_clicks=logs_clicks,
                notes=(*notes, f"{NO_BOX} {reason}.") if reason else notes,
            )
            yield finish(recording, task) if finish else recording


def _omits_clicks(files: Iterable[File]) -> bool:
    """Whether the logger was not set to write clicks: the logs hold presses, and not one of them a click."""
    has_press = False
    for file in files:
        text = plain_text(file.read())
        if b"click" in text and _CLICK_ROW.search(text):
            return False
        has_press = has_press or b"mousedown" in text
    return has_press


def _in_threads(parse: Callable[[T], U], parts: Iterable[T]) -> Iterator[U]:
    """As `map`, a few parts ahead. Arrow parses without the interpreter's lock, and so uses other cores."""
    with ThreadPoolExecutor(THREADS) as pool:
        ahead: deque[Future[U]] = deque()
        for part in parts:
            ahead.append(pool.submit(parse, part))
            if len(ahead) > THREADS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _parse(
    batch: Sequence[tuple[File, bytes]],
) -> tuple[list[tuple[File, logs.Log | None, np.ndarray, str]], Counter[str]]:
    """Each file with its log, its box and why it has none; and the counts of events left out."""
    files, other_events = [file for file, _ in batch], Counter[str]()
    names, table = [file.name for file in files], read_rows(batch)
    boxes, reasons = find_boxes(table, names)
    found = logs.split_logs(table, names, other_events, lambda cell: cell.partition(" {")[0].strip())
    return list(zip(files, found, boxes, reasons, strict=True)), other_events
