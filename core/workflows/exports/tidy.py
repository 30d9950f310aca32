"""Tidy tables as CSV or Parquet, with a codebook."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from core.base.tables import to_csv
from core.store.archive import study_rows
from core.studies.design import Design, Instructions
from core.studies.questions import Question
from core.studies.study import Study
from core.workflows.exports import layouts, tables, words
from core.workflows.exports.extract import SIMULATED, Columns, Extract, Sink, Table

# By the file's name. A new table takes one line here.
TABLES: dict[str, Table] = {
    "participants": tables.PARTICIPANTS,
    "recordings": tables.RECORDINGS,
    "answers": tables.ANSWERS,
    "events": tables.EVENTS,
    "slots": tables.SLOTS,
    "fixations": tables.FIXATIONS,
    "layouts": layouts.LAYOUTS,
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

    def report(tables_done: int, share: float) -> None:
        overall((tables_done + share) / len(names))

    for number, name in enumerate(names):
        table = TABLES[name]
        extract.progress = partial(report, number)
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
    rows = [("study", "", "", sentence) for sentence in _about_study(extract, "words" in tables)]
    for name, table in tables.items():
        rows.append((name, "", "", f"A row: {table.about}"))
        rows += [(name, column, *entry) for column, entry in columns_of(extract, table).items()]
    rows += [("questions", question.id, question.type, _worded(question)) for question in _questions(extract)]
    return pd.DataFrame(rows, columns=["table", "column", "type", "description"])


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


def _about_study(extract: Extract, with_reading_times: bool) -> Iterator[str]:
    study, rules = extract.study, extract.study.rules
    yield f"{naming_sentence(study)} {'Simulated data. ' if study.simulated else ''}{study.credit}".strip()
    yield (
        f"Flagged: under {rules.min_positions} positions, under {rules.min_duration_s:g} s, "
        f"or in focus for under {rules.min_focus_share:.0%} of the time. "
        f"Flags that exclude: {', '.join(rules.exclude) or 'none'}."
    )
    if with_reading_times:
        yield f"Reading times: {extract.thresholds}"


def _questions(extract: Extract) -> list[Question]:
    """Every question that any of the study's designs has had, once."""
    with extract.store.read() as connection:
        rows = study_rows(connection, extract.study, "designs")
        designs = [msgspec.json.decode(row["body"], type=Design) for row in rows]
    steps = (step for design in designs for step in design.steps if not isinstance(step, Instructions))
    return list(dict.fromkeys(question for step in steps for question in step.questions))


def _worded(question: Question) -> str:
    """The question's text, with its options in brackets."""
    numbered = (f"{number} = {option}" for number, option in enumerate(question.options, 1))
    options = "; ".join(numbered if question.type == "likert" else question.options)
    return f"{question.text} [{options}]" if options else question.text
