"""A study as files for other programs, one line a format."""

import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.studies import get_study
from core.studies.study import Study
from core.workflows.exports import archive, mousetrap, tidy
from core.workflows.exports.extract import Extract, Sink
from core.workflows.scoring import score_pending


@dataclass(frozen=True)
class Export:
    title: str
    about: str
    write: Callable[[Extract, Sink], None]
    suffix: str = ".zip"  # of the one file that holds it all
    as_folder: bool = False  # it may also be written as a folder


EXPORTS = {
    "csv": Export(
        "Tables as CSV",
        "Participants, answers, events, measures and estimates, with a codebook. For spreadsheets and R.",
        partial(tidy.write, "csv"),
        as_folder=True,
    ),
    "parquet": Export(
        "Tables as Parquet",
        "The same tables with typed columns, smaller and quicker to load. For pandas, Polars and R.",
        partial(tidy.write, "parquet"),
        as_folder=True,
    ),
    "mousetrap": Export(
        "Trajectories for mousetrap",
        "The cursor's positions in the long format that the R package mousetrap reads.",
        mousetrap.write,
        ".csv",
    ),
    "archive": Export(
        "Study archive",
        "The whole study in one file, with its design, pages, raw events and estimates. "
        "Import it into any Heedlab to get the study back.",
        archive.write,
    ),
}


def file_name(study: Study, kind: str) -> str:
    return f"{study.name}{'-simulated' * study.simulated}-{kind}{EXPORTS[kind].suffix}"


def export_study(
    store: Store, study: Study, kind: str, out: Path, progress: Callable[[float], object] = lambda _: None
) -> list[Path]:
    """Write the export to the file or into the folder `out`, and return the files. None appears in part."""
    if kind not in EXPORTS:
        raise HeedlabError(f"There is no format called '{kind}'. Formats: {', '.join(EXPORTS)}.")
    export = EXPORTS[kind]
    loose = export.as_folder and out.suffix.lower() != ".zip"
    if loose and (out.is_file() or (out.suffix.lower() in (".csv", ".parquet") and not out.is_dir())):
        raise HeedlabError(f"This export is several tables, so name a folder or a .zip, not the file {out}.")
    if not loose and out.is_dir():
        out /= file_name(study, kind)
    if not loose and out.exists() and not out.is_file():
        raise HeedlabError(f"{out} is not an ordinary file, so it cannot be replaced.")
    for _ in range(2):  # a recording that grows while it is scored waits for the next round
        score_pending(store, study)
    extract = Extract(store, get_study(store, study.name), progress)
    folder = out if loose else out.parent
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".heedlab-", dir=folder) as temporary:
        scratch = Path(temporary)
        if loose:
            export.write(extract, lambda name: (scratch / name).open("wb"))
        elif export.suffix == ".zip":
            packing = zipfile.ZIP_STORED if kind == "parquet" else zipfile.ZIP_DEFLATED
            with zipfile.ZipFile(scratch / out.name, "w", packing, compresslevel=1) as bundle:
                export.write(extract, lambda name: bundle.open(name, "w", force_zip64=True))
        else:
            export.write(extract, lambda _: (scratch / out.name).open("wb"))
        return [file.replace(folder / file.name) for file in sorted(scratch.iterdir())]
