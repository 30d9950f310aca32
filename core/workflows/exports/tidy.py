"""Tidy tables as CSV or Parquet, with a codebook."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from typing import IO

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from core.base.tables import to_csv
from core.store.archive import study_rows
from core.studies.design import Design, Instructions
from core.studies.study import Study
from core.workflows.exports import tables, words
from core.workflows.exports.extract import SIMULATED, Columns, Extract, Sink, Table

# By the file's name. A new table takes one line here.
TABLES: dict[str, Table] = {
    "participants": tables.PARTICIPANTS,
    "recordings": tables.RECORDINGS,
    "answers": tables.ANSWERS,
    "events": tables.EVENTS,
    "slots": tables.SLOTS,
    "fixations": tables.FIXATIONS,
    "layouts": tables.LAYOUTS,
    "words": words.WORDS,
}
CODEBOOK = "codebook.csv"
ARROW_TYPES = {
    "text": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "time": pa.timestamp("ms", "UTC"),
}
Writer = Callable[[IO[bytes], Columns, Iterable[pd.DataFrame]], None]


def write(suffix: str, extract: Extract, sink: Sink, names: Collection[str] = tuple(TABLES)) -> None:
    """Write these tables and the codebook. `suffix` names the kind of file, and is a key of `WRITERS`."""
    written = {}
    overall = extract.progress
    for number, (name, table) in enumerate((name, TABLES[name]) for name in names):
        extract.progress = lambda share, done=number: overall((done + share) / len(names))  # type: ignore[misc]
        extract.progress(0)
        parts = typed_parts(extract, table)
        first = next(parts, None)
        if first is not None or not table.optional:
            with sink(f"{name}.{suffix}") as file:
                rows = () if first is None else chain([first], parts)
                WRITERS[suffix](file, columns_of(extract, table), rows)
            written[name] = table
    with sink(CODEBOOK) as file:
        file.write(to_csv(codebook(extract, written)))


def codebook(extract: Extract, tables: dict[str, Table]) -> pd.DataFrame:
    """What the study is, what each column of these tables means, and how each question was worded."""
    return pd.DataFrame(_codebook(extract, tables), columns=["table", "column", "type", "description"])


def columns_of(extract: Extract, table: Table) -> Columns:
    """The table's own columns, `simulated` if it has no place among them, and those of its trials."""
    of_trials = extract.trial_columns if table.by_trial and "recording" in table.columns else {}
    return {**table.columns, **SIMULATED, **of_trials}


def typed_parts(extract: Extract, table: Table) -> Iterator[pd.DataFrame]:
    """The table's parts that have rows, with just the columns that `columns_of` gives."""
    columns = columns_of(extract, table)
    for part in filter(len, table.parts(extract)):
        whole = extract.with_trials(part) if "trial" in columns else part
        frame = whole.assign(simulated=extract.study.simulated)[list(columns)]
        for name, (kind, _) in columns.items():
            if kind == "integer" and frame[name].dtype.kind != "i":
                frame[name] = frame[name].astype("Int64")
            elif kind == "time":
                frame[name] = pd.to_datetime((frame[name] * 1000).round(), unit="ms", utc=True)
        yield frame


def write_csv(file: IO[bytes], columns: Columns, parts: Iterable[pd.DataFrame]) -> None:
    times = [name for name, (kind, _) in columns.items() if kind == "time"]
    header = True
    for part in parts:
        spelled = {name: part[name].dt.strftime("%Y-%m-%dT%H:%M:%S.%f").str[:-3] + "Z" for name in times}
        file.write(to_csv(part.assign(**spelled), header))
        header = False
    if header:
        file.write(to_csv(pd.DataFrame(columns=list(columns))))


def write_parquet(file: IO[bytes], columns: Columns, parts: Iterable[pd.DataFrame]) -> None:
    schema = pa.schema((name, ARROW_TYPES[kind]) for name, (kind, _) in columns.items())
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(pa.Table.from_pandas(part, preserve_index=False, nthreads=1).cast(schema))


WRITERS: dict[str, Writer] = {"csv": write_csv, "parquet": write_parquet}


def naming_sentence(study: Study) -> str:
    """The words by which a codebook says whose tables are beside it."""
    return f"The study '{study.name}'."


def _codebook(extract: Extract, written: dict[str, Table]) -> Iterator[tuple[str, str, str, str]]:
    study = extract.study
    yield (
        "study",
        "",
        "",
        f"{naming_sentence(study)} {'Simulated data. ' if study.simulated else ''}{study.credit}".strip(),
    )
    rules = study.rules
    yield (
        "study",
        "",
        "",
        (
            f"Flagged: under {rules.min_positions} positions, under {rules.min_duration_s:g} s, "
            f"or in focus for under {rules.min_focus_share:.0%} of the time. "
            f"Flags that exclude: {', '.join(rules.exclude) or 'none'}."
        ),
    )
    if "words" in written:
        yield "study", "", "", f"Reading times: {extract.thresholds}"
    for name, table in written.items():
        yield name, "", "", f"A row: {table.about}"
        yield from ((name, column, *entry) for column, entry in columns_of(extract, table).items())
    with extract.store.read() as connection:
        designs = [
            msgspec.json.decode(row["body"], type=Design) for row in study_rows(connection, study, "designs")
        ]
    steps = (step for design in designs for step in design.steps if not isinstance(step, Instructions))
    for question in dict.fromkeys(question for step in steps for question in step.questions):
        numbered = (f"{number} = {option}" for number, option in enumerate(question.options, 1))
        options = "; ".join(numbered if question.type == "likert" else question.options)
        yield "questions", question.id, question.type, question.text + (f" [{options}]" if options else "")
