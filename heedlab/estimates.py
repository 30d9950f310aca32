"""`heedlab.predict`"""

import os

import pandas as pd

from core.workflows.predicting import find_model, predict_path
from heedlab.inputs import PathLike, PathOrTable, as_file, as_optional_file, find_store, warn


def predict(
    logs: PathOrTable,
    *,
    labels: PathOrTable | None = None,
    model: PathLike = "",
    device: str = "auto",
    data: PathLike | None = None,
    database: str | None = None,
) -> pd.DataFrame:
    """Estimate how likely each slot was to be noticed. The table is the one that `heedlab predict` writes.

    Args:
        logs: A file, folder or zip that `heedlab import` reads, or a DataFrame with a row for each event.
        labels: A table that gives the slots' boxes, if the logs do not.
        model: A folder from `heedlab train --out`, or a name in the store. By default, the shipped model.
        device: `auto` uses a GPU if there is one; or `cpu` or `cuda`.
        data, database: The store, as for `open_study`. It is opened only to find a model by its name.

    Example:
        slots = heedlab.predict("logs.zip")
        slots.groupby("slot").p_noticed.mean()
    """
    chosen = find_model(os.fspath(model), device, lambda: find_store(data, database))
    with as_file(logs, "events") as events, as_optional_file(labels, "labels") as boxes:
        prediction = predict_path(chosen, events, boxes)
    warn(prediction.remarks)
    return prediction.table
