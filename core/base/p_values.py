"""How a p value is written, in every sentence and every table that a person reads."""

import math

import pandas as pd

from core.base.statistics import ALPHA

SMALLEST_SHOWN = 0.001


def p_value(p: float) -> str:
    """A p value for a sentence, such as "p = 0.049" or "p < 0.001"."""
    number = p_number(p)
    return f"p {number}" if number.startswith("<") else f"p = {number}"


def p_number(p: float) -> str:
    """A p value for a table. It is never rounded down to zero, nor up to the threshold if it is below it."""
    if math.isnan(p):
        return "–"
    if p < SMALLEST_SHOWN:
        return f"< {SMALLEST_SHOWN}"
    if p < ALPHA <= round(p, 3):
        return f"< {ALPHA}"
    return f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def with_p_as_text(table: pd.DataFrame) -> pd.DataFrame:
    """The table as it is shown. Its p values are the columns of numbers called `p`, `p_holm` or `p (…)`."""
    columns = [
        name
        for name, kind in table.dtypes.items()
        if isinstance(name, str) and (name in ("p", "p_holm") or name.startswith("p (")) and kind.kind == "f"
    ]
    return table.assign(**{name: table[name].map(p_number) for name in columns})
