"""Importing a path into a study: all of it, scored, or nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from core.attention.inference.model import shipped_model
from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.recordings.formats import ARCHIVE, archive, holds_only_labels, read_contents, relabel
from core.recordings.formats.contents import Contents
from core.recordings.formats.folder import MAX_FILE_BYTES, Folder, open_folder
from core.recordings.recording import Recording
from core.store.adding import Addition, Spool, spooled
from core.store.database import Store
from core.store.details import spellings_in
from core.store.files import list_files, screenshot_name
from core.store.recordings import load_recordings
from core.store.staging import RacedError, Staging, staging
from core.store.studies import check_study_name, find_study
from core.studies.study import Study
from core.workflows.exports.archive import restore
from core.workflows.scoring import score_pending

# It is given the share that is done, and the step. It may raise an error to stop the import.
Progress = Callable[[float, str], object]
ScoreHidden = Callable[[Staging], object]  # scores what is waiting in a hidden study
READING_SHARE = 0.3  # of the progress; the rest is scoring
ATTEMPTS = 5  # an import starts over if another one changes the same study or recordings first
PARTS_BETWEEN_SCORING = 5  # enough recordings to keep every core busy
PROGRESS_EVERY = 200  # recordings
T = TypeVar("T")


@dataclass
class ImportReport:
    """What an import did. `format` is empty if it only added a table of labels."""

    study: str
    format: str
    added: int = 0
    already_there: int = 0
    completed: list[str] = field(default_factory=list)  # already there, and now with more labels or details
    screenshots: int = 0
    remarks: list[str] = field(default_factory=list)  # what was skipped, assumed or left out

    def sentences(self) -> list[str]:
        """The outcome, then whatever the researcher should know."""
        if not self.format:
            gained = counted(len(self.completed), "recording")
            return [f"Added labels or details to {gained} of '{self.study}'.", *self.remarks]
        lines = [f"Added {counted(self.added, 'recording')} to '{self.study}' from {self.format}."]
        if self.already_there:
            lines.append(f"Already there: {counted(self.already_there, 'recording')}.")
        if self.completed:
            lines.append(f"Of those, {len(self.completed):,} gained labels or details.")
        if self.screenshots:
            lines.append(f"Stored {counted(self.screenshots, 'screenshot')}.")
        return lines + self.remarks


def import_path(
    store: Store,
    path: Path,
    name: str,
    labels: Path | None = None,
    progress: Progress = lambda *_: None,
) -> ImportReport:
    """Import into the study `name`, which is made if need be. Nobody sees any of it before all is scored.

    If `path` is a table of labels, they are added to the recordings that the study has.
    """
    check_study_name(name)
    progress(0, "Reading")
    with open_folder(path) as folder:
        if not archive.matches(folder):
            return _import_recordings(store, folder, name, labels, progress)
        if labels:
            raise HeedlabError("A study archive brings its own labels. Import it without a table of them.")
        with _scoring() as score_hidden:
            work = partial(
                restore, store, folder, name, lambda share: progress(share, "Reading"), score_hidden
            )
            added, already_there, remarks = _with_attempts(work)
    return ImportReport(name, ARCHIVE, added, already_there, remarks=remarks)


@contextmanager
def _scoring(recordings: int = 0) -> Iterator[ScoreHidden]:
    """Gives a function that scores a hidden study on all cores. `recordings` is 0 if it is not known."""
    with shipped_model().cores(recordings) as mapper:
        yield lambda hidden: score_pending(
            hidden.store, hidden.study, lambda _: hidden.keep_alive(), mapper=mapper
        )


def _with_attempts(work: Callable[[], T]) -> T:
    """Do the work, and start it again if another import gets in its way."""
    for _ in range(ATTEMPTS - 1):
        with suppress(RacedError):
            return work()
    return work()


def _import_recordings(
    store: Store, folder: Folder, name: str, labels: Path | None, progress: Progress
) -> ImportReport:
    target = find_study(store, name)
    if labels or not holds_only_labels(folder):
        contents = read_contents(folder, labels, lambda: progress(0, "Reading"), spellings_in(store, target))
    elif target and folder.only:
        contents = relabel(load_recordings(store, target), folder.only, spellings_in(store, target))
    else:
        raise HeedlabError(
            f"{folder.name} holds only labels, and there is no study called '{name}' to add them to."
        )
    _check_target(target, contents)
    for file in contents.screenshots.values():
        if not file.head().startswith(b"\x89PNG") or file.size() > MAX_FILE_BYTES:
            raise HeedlabError(f"{file.name} is not a PNG image of at most {MAX_FILE_BYTES >> 20} MB.")
    with _scoring(contents.count) as score, spooled(store, _watched(contents, progress)) as spool:
        if not spool.count:
            raise HeedlabError(
                " ".join([f"There is nothing to import in {folder.name}.", *contents.sentences()])
            )
        return _with_attempts(partial(_add, store, name, spool, contents, progress, score))


def _watched(contents: Contents, progress: Progress) -> Iterator[Recording]:
    """The recordings, with progress reported as they pass."""
    for number, recording in enumerate(contents.recordings, 1):
        if number % PROGRESS_EVERY == 0:
            progress(READING_SHARE * min(number / max(contents.count, 1), 1), "Reading")
        yield recording


def _check_target(target: Study | None, contents: Contents) -> None:
    """Refuse to add recordings to a live study, or simulated ones to real data."""
    if target is None or not contents.format:
        return
    if target.design_id is not None:
        raise HeedlabError(
            f"'{target.name}' collects its own participants, and imported ones would upset its balance. "
            "Import into a study with another name."
        )
    if contents.simulated and not target.simulated:
        raise HeedlabError(f"These recordings are simulated and '{target.name}' is not. Name another study.")


def _add(
    store: Store, name: str, spool: Spool, contents: Contents, progress: Progress, score: ScoreHidden
) -> ImportReport:
    """One attempt at building, scoring and publishing the import."""
    target = find_study(store, name)
    _check_target(target, contents)
    with staging(store, target.model if target else "") as hidden:
        addition = Addition(hidden, name, target, contents.decisions)
        # Scoring between the parts leaves the database free for most of the time.
        for number, part in enumerate(spool, 1):
            addition.add(part)
            if number % PARTS_BETWEEN_SCORING != 0 and number < len(spool.sizes):
                continue
            score(hidden)
            progress(READING_SHARE + (1 - READING_SHARE) * number / len(spool.sizes), "Estimating attention")
        if addition.added and not contents.format:  # labels must not bring back what was erased meanwhile
            raise HeedlabError(
                f"Recordings of '{name}' were deleted meanwhile, so no label was added. Try again."
            )
        stored = set(list_files(store, target)) if target else set()
        for recording, file in contents.screenshots.items():
            if screenshot_name(recording) not in stored and recording not in contents.skipped:
                progress(1, "Storing screenshots")
                addition.add_file(screenshot_name(recording), file.read())
        if target is None:
            addition.publish(credit=contents.credit, simulated=contents.simulated)
        elif contents.credit in target.credit:
            addition.publish()
        else:
            addition.publish(credit=f"{target.credit} {contents.credit}".strip())
    already_there = spool.count - addition.added
    return ImportReport(
        name,
        contents.format,
        addition.added,
        already_there,
        addition.completed,
        addition.files,
        contents.sentences(),
    )
