"""Imports that go on in a thread of their own, so that leaving a page does not stop them."""

import logging
import re
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import HeedlabError
from core.base.names import MAX_NAME_CHARACTERS
from core.recordings.formats.folder import File
from core.store.database import Store
from core.store.studies import check_study_name, find_study
from core.workflows.importing import ImportReport, import_path

Uploads = Mapping[str, bytes | memoryview]  # files by their names


@dataclass(eq=False)
class RunningImport:
    """An import, and once it has ended, its report or the reason why nothing was imported."""

    study: str
    share: float = 0
    step: str = "Reading"
    report: ImportReport | None = None
    failure: str = ""
    stop: threading.Event = field(default_factory=threading.Event)  # set it to stop the import
    ended: threading.Event = field(default_factory=threading.Event)

    def progress(self, share: float, step: str) -> None:
        if self.stop.is_set():
            raise HeedlabError("It was stopped. Nothing was imported.")
        self.share, self.step = share, step


_latest: dict[Store, RunningImport] = {}
_starting = threading.Lock()


def latest_import(store: Store) -> RunningImport | None:
    """The import that this process started last, unless it has been dismissed."""
    return _latest.get(store)


def dismiss(store: Store) -> None:
    """Forget the last import, if it has ended."""
    with _starting:
        if store in _latest and _latest[store].ended.is_set():
            del _latest[store]


def start_import(store: Store, source: Path | Uploads, labels: Uploads, name: str = "") -> RunningImport:
    """Begin to import a path on the disk, or uploaded files. `labels` holds one table, or none.

    With labels and no other file, they are added to the study `name`. Without a name, a new study is named
    after the file.
    """
    if not source and not labels:
        raise HeedlabError("Choose the files to import first.")
    name = name or _new_name(store, source)
    check_study_name(name)
    with _starting:
        if store in _latest and not _latest[store].ended.is_set():
            raise HeedlabError(
                f"The import into '{_latest[store].study}' is under way. Wait for it, or stop it."
            )
        running = _latest[store] = RunningImport(name)
    threading.Thread(target=_run, args=(store, running, source, labels), daemon=True).start()
    return running


def _new_name(store: Store, source: Path | Uploads) -> str:
    """A name for a new study, made from the file's.

    Files that are given no study never join one, or every `data.zip` would end up in the same.
    """
    names = [source.expanduser().resolve().name] if isinstance(source, Path) else list(source)
    if len(names) != 1:
        raise HeedlabError("Name the study that these files go into.")
    name = re.sub(r"[^A-Za-z0-9_]+", "-", File.at("", names[0]).stem)[:MAX_NAME_CHARACTERS].strip("-_")
    if not name:
        raise HeedlabError("Name the study that this goes into.")
    if find_study(store, name):
        raise HeedlabError(
            f"There is already a study called '{name}'. Type that name to add to it, or a new one."
        )
    return name


def _run(store: Store, running: RunningImport, source: Path | Uploads, labels: Uploads) -> None:
    try:
        with tempfile.TemporaryDirectory() as scratch:
            table = _saved(labels, Path(scratch, "labels")) if labels else None
            if not source:
                source, table = labels, None
            path = source if isinstance(source, Path) else _saved(source, Path(scratch, "upload"))
            running.report = import_path(store, path, running.study, table, running.progress)
    except HeedlabError as error:
        running.failure = str(error)
    except OSError as error:
        running.failure = f"{error.filename or 'The disk'}: {error.strerror}."
    except Exception:
        logging.getLogger(__name__).exception("The import into %s failed", running.study)
        running.failure = "Something went wrong in Heedlab. The server's log has the details."
    finally:
        running.ended.set()


def _saved(files: Uploads, folder: Path) -> Path:
    """Write the files into a new folder. Returns the file if there is only one, and else the folder."""
    folder.mkdir()
    paths = [folder / Path(name).name for name in files]
    for path, body in zip(paths, files.values(), strict=True):
        path.write_bytes(body)
    return paths[0] if len(paths) == 1 else folder
