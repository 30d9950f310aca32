"""Work on long columns of text that pandas does slowly."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def is_among(texts: pd.Series, others: Collection[str] | pd.Series | pd.Index) -> pd.Series:
    """Whether each text is one of `others`. On text, pandas's `isin` takes 10 µs for each of `others`."""
    if not len(others):
        return pd.Series(False, texts.index)
    wanted = pd.Series(others if isinstance(others, pd.Series | pd.Index) else list(others), dtype="str")
    found = pc.is_in(pa.array(texts.astype("str"), pa.large_string()), pa.array(wanted, pa.large_string()))
    return pd.Series(found.to_numpy(zero_copy_only=False), texts.index)


def places_among(texts: pd.Series, distinct: pd.Series | pd.Index) -> np.ndarray:
    """Where each text stands among the `distinct` ones, or -1. It is like `Index.get_indexer`."""
    asked, known = (pa.array(column.astype("str"), pa.large_string()) for column in (texts, distinct))
    return np.asarray(pc.index_in(asked, known).fill_null(-1), np.intp)
