"""Importing a path into a study: all of it, or nothing."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import HeedlabError
from core.recordings.formats import archive, read_contents
from core.recordings.formats.contents import NO_BOX, Contents, some
from core.recordings.formats.folder import MAX_FILE_BYTES, open_folder
from core.recordings.recording import Recording
from core.store.adding import add_recordings
from core.store.archive import provisional_study
from core.store.database import Store
from core.store.files import add_file, list_files, screenshot_name
from core.store.studies import find_study, get_study, touch
from core.workflows.exports.archive import restore
from core.workflows.scoring import score_pending

Progress = Callable[[float, str], object]  # the share that is done, and the step
READING_SHARE = 0.3


@dataclass
class ImportReport:
    study: str
    format: str
    added: int = 0
    already_there: int = 0
    completed: list[str] = field(default_factory=list)  # already there, and now with more labels or details
    skipped: list[str] = field(default_factory=list)
    without_box: dict[str, list[str]] = field(default_factory=dict)  # by the reason
    screenshots: int = 0
    remarks: list[str] = field(default_factory=list)

    def sentences(self) -> list[str]:
        """The outcome, then whatever the researcher should know."""
        lines = [f"Added {_count(self.added, 'recording')} to '{self.study}' from {self.format}."]
        if self.already_there:
            lines.append(f"Already there: {_count(self.already_there, 'recording')}.")
        if self.completed:
            lines.append(f"Of those, {len(self.completed):,} gained labels or details.")
        if self.screenshots:
            lines.append(f"Stored {_count(self.screenshots, 'screenshot')}.")
        if self.skipped:
            lines.append(f"Skipped {_count(len(self.skipped), 'log')} with no events: {some(self.skipped)}.")
        for reason, names in self.without_box.items():
            lines.append(
                f"No box, and so no estimate, for {_count(len(names), 'recording')} ({some(names)}): {reason}"
            )
        return lines + self.remarks


def import_path(
    store: Store, path: Path, name: str, labels: Path | None = None, progress: Progress = lambda *_: None
) -> ImportReport:
    """Import into the study `name`, which is made if need be, and score what was added."""
    report = store_path(store, path, name, labels, lambda share, step: progress(share * READING_SHARE, step))
    score_pending(
        store,
        get_study(store, name),
        lambda share: progress(READING_SHARE + share * (1 - READING_SHARE), "Estimating attention"),
    )
    return report


def store_path(
    store: Store, path: Path, name: str, labels: Path | None = None, progress: Progress = lambda *_: None
) -> ImportReport:
    """Import without scoring."""
    progress(0, "Reading")
    with open_folder(path) as folder:
        whole_study = archive.matches(folder)
        if whole_study and labels:
            raise HeedlabError("A study archive brings its own labels. Import it without a table of them.")
        contents = read_contents(folder, labels)
        report = ImportReport(name, contents.format)
        if not whole_study:
            _add(store, contents, report, progress)
        else:
            report.added, report.already_there, report.remarks = restore(
                store, folder, name, lambda share: progress(share, "Reading")
            )
    return report


def _add(store: Store, contents: Contents, report: ImportReport, progress: Progress) -> None:
    for file in contents.screenshots.values():
        if not file.head().startswith(b"\x89PNG") or file.size() > MAX_FILE_BYTES:
            raise HeedlabError(f"{file.name} is not a PNG image of at most {MAX_FILE_BYTES >> 20} MB.")
    found = find_study(store, report.study)
    if found and found.design_id is not None:
        raise HeedlabError(
            f"'{found.name}' collects its own participants, and imported ones would upset its balance. "
            "Import into a study with another name."
        )
    with nullcontext(found) if found else provisional_study(store, report.study) as study:
        source = _watched(contents, report, progress, into_real=found is not None and not found.simulated)
        report.added, report.already_there = add_recordings(store, study, source, report.completed)
        stored = set(list_files(store, study))
        for number, (recording, file) in enumerate(contents.screenshots.items()):
            if screenshot_name(recording) not in stored and recording not in contents.skipped:
                progress(0.9 + 0.1 * number / len(contents.screenshots), "Storing screenshots")
                add_file(store, study, screenshot_name(recording), file.read())
                report.screenshots += 1
        credit = (
            study.credit if contents.credit in study.credit else f"{study.credit} {contents.credit}".strip()
        )
        if (credit, contents.simulated or study.simulated) != (study.credit, study.simulated):
            with store.write() as connection:
                touch(connection, study.id, credit=credit, simulated=contents.simulated or study.simulated)


def _watched(
    contents: Contents, report: ImportReport, progress: Progress, into_real: bool
) -> Iterator[Recording]:
    """The recordings, noted in the report as they pass. An error at the end still comes before any write."""
    count = 0
    notes: dict[str, list[str]] = {}
    for count, recording in enumerate(contents.recordings, 1):
        for note in recording.notes:
            notes.setdefault(note, []).append(recording.name)
        if count % 200 == 0:
            progress(0.9 * min(count / max(contents.count, 1), 1), "Reading")
        yield recording
    if not count:
        raise HeedlabError(f"There are no events to import in {some(contents.skipped) or 'these files'}.")
    if contents.simulated and into_real:
        raise HeedlabError(f"These recordings are simulated and '{report.study}' is not. Name another study.")
    report.skipped = contents.skipped
    for note, names in notes.items():
        if note.startswith(NO_BOX):
            report.without_box[note.removeprefix(NO_BOX).strip()] = names
        else:
            report.remarks.append(f"In {_count(len(names), 'recording')} ({some(names)}): {note}")
    report.remarks += contents.remarks
    if others := contents.other_events:
        kinds = some([kind for kind, _ in others.most_common()])
        report.remarks.append(
            f"Left out {_count(others.total(), 'row')} of events that no measure uses: {kinds}."
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
