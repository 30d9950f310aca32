"""Running a query into a DataFrame."""

from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
from sqlalchemy import Boolean, Connection, Double, Integer, Select, cast

ROWS_AT_ONCE = 2000


def read_frame(connection: Connection, query: Select[Any]) -> pd.DataFrame:
    """The query's rows. Numbers and truth values are always floats, with NaN where there is none.

    Rows come straight from the driver, and few of them are Python objects at a time.
    """
    columns = list(query.selected_columns)
    schema = pa.schema([(column.name, _arrow_type(column.type)) for column in columns])
    plain = (cast(column, Integer) if isinstance(column.type, Boolean) else column for column in columns)
    with connection.execute(query.with_only_columns(*plain, maintain_column_froms=True)) as result:
        fetched = iter(partial(result.cursor.fetchmany, ROWS_AT_ONCE), [])
        parts = [pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(schema))) for rows in fetched]
    return pa.Table.from_batches(parts, schema).combine_chunks().to_pandas(use_threads=False)


def stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Frames with the same columns, one below the other.

    pandas would leave each column of text in as many pieces as it came in, which slows all later work on it.
    """
    frame = pd.concat(parts, ignore_index=True)
    texts = {str(name): pa.array(frame[name]) for name, kind in frame.dtypes.items() if kind == "str"}
    pieces = {name: text for name, text in texts.items() if isinstance(text, pa.ChunkedArray)}
    return frame.assign(**{name: pd.array(text.combine_chunks(), "str") for name, text in pieces.items()})


def _arrow_type(kind: Any) -> pa.DataType:
    return pa.float64() if isinstance(kind, Double | Integer | Boolean) else pa.large_string()
