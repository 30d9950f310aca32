"""A study as files for other programs. A new format is a file here and an entry in `EXPORTS`."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from core.base.errors import HeedlabError
from core.base.outputs import writing_file, writing_folder
from core.recordings.reading_times import DEFAULT_THRESHOLDS, Thresholds
from core.store.database import Store
from core.store.studies import get_study
from core.studies.study import Study
from core.workflows.exports import archive, mousetrap, paper, tidy
from core.workflows.exports.extract import Extract, Sink
from core.workflows.scoring import score_pending


@dataclass(frozen=True)
class Export:
    """One format in which a study can be exported."""

    title: str
    about: str
    write: Callable[[Extract, Sink], None]
    suffix: str = ".zip"  # of the one file that holds it all
    output: str = "an export of tables"  # its kind, for core.base.outputs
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
    "paper": Export(
        "For a paper",
        "The methods in words, every chart as SVG, and R and Python scripts with the tables from which they "
        "work out the headline figures.",
        paper.write,
        output="an export for a paper",
    ),
    "mousetrap": Export(
        "Trajectories for mousetrap",
        "The cursor's positions in the long format that the R package mousetrap reads.",
        mousetrap.write,
        ".csv",
        "an export for mousetrap",
    ),
    "archive": Export(
        "Study archive",
        "The whole study in one file, with its design, pages, raw events and estimates. "
        "Import it into any Heedlab to get the study back.",
        archive.write,
        output="a study archive",
    ),
}


def file_name(study: Study, kind: str) -> str:
    return f"{study.name}{'-simulated' if study.simulated else ''}-{kind}{EXPORTS[kind].suffix}"


def export_study(
    store: Store,
    study: Study,
    kind: str,
    out: Path,
    progress: Callable[[float], object] = lambda share: None,
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
    noticed: str = "",
) -> list[Path]:
    """Write the export to the file or into the folder `out`, and return the files. It is all or nothing."""
    if kind not in EXPORTS:
        raise HeedlabError(f"There is no format called '{kind}'. Formats: {', '.join(EXPORTS)}.")
    export = EXPORTS[kind]
    as_folder = export.as_folder and out.suffix.lower() != ".zip"
    if as_folder and (out.is_file() or (out.suffix.lower() in (".csv", ".parquet") and not out.is_dir())):
        raise HeedlabError(f"This export is several tables, so name a folder or a .zip, not the file {out}.")
    if not as_folder and out.is_dir():
        out /= file_name(study, kind)
    if as_folder:
        with writing_folder(out, export.output, _replaced_tables(out, study, kind)) as scratch:
            export.write(
                _extract(store, study, progress, thresholds, noticed),
                lambda name: (scratch / name).open("wb"),
            )
            return sorted(out / file.name for file in scratch.iterdir())
    with writing_file(out, export.output, suffixes=[export.suffix]) as file:
        extract = _extract(store, study, progress, thresholds, noticed)
        if export.suffix == ".zip":
            packing = zipfile.ZIP_STORED if kind == "parquet" else zipfile.ZIP_DEFLATED
            with zipfile.ZipFile(file, "w", packing, compresslevel=1) as bundle:
                export.write(extract, lambda name: bundle.open(name, "w", force_zip64=True))
        else:
            export.write(extract, lambda _: nullcontext(file))
    return [out]


def export_bytes(store: Store, study: Study, kind: str, noticed: str = "") -> bytes:
    """The export as one file for a download, which `file_name` names."""
    with tempfile.TemporaryDirectory() as scratch:
        (file,) = export_study(store, study, kind, Path(scratch, file_name(study, kind)), noticed=noticed)
        return file.read_bytes()


def study_table(
    store: Store, study: Study, name: str, thresholds: Thresholds = DEFAULT_THRESHOLDS
) -> pd.DataFrame:
    """One of the tidy tables, exactly as pandas would read it from the Parquet export."""
    if name not in tidy.TABLES:
        raise HeedlabError(f"There is no table called '{name}'. Tables: {', '.join(tidy.TABLES)}.")
    extract = _extract(store, study, lambda _: None, thresholds)
    table, buffer = tidy.TABLES[name], io.BytesIO()
    tidy.write_parquet(buffer, tidy.columns_of(extract, table), tidy.typed_parts(extract, table))
    return pd.read_parquet(buffer)


def study_codebook(store: Store, study: Study) -> pd.DataFrame:
    return tidy.codebook(_extract(store, study, lambda _: None), tidy.TABLES)


def _extract(
    store: Store,
    study: Study,
    progress: Callable[[float], object],
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
    noticed: str = "",
) -> Extract:
    """Score whatever is waiting, and then begin to read the study."""
    for _ in range(2):  # a recording that grows while it is scored waits for the next round
        score_pending(store, study)
    return Extract(store, get_study(store, study.name), progress, thresholds, noticed)


def _replaced_tables(folder: Path, study: Study, suffix: str) -> list[str]:
    """The files that give way to the study's tables. Its own tables in another format may stay."""
    codebook = folder / tidy.CODEBOOK
    is_own = not codebook.is_file() or tidy.naming_sentence(study).encode() in codebook.read_bytes()
    suffixes = [suffix] if is_own else tidy.WRITERS
    return [tidy.CODEBOOK, *(f"{table}.{one}" for table in tidy.TABLES for one in suffixes)]
