"""Reading a table's cells as numbers and dates, in the ways that people and spreadsheets write them."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.base.errors import HeedlabError

MISSING = ("", "na", "n/a", "nan", "null")

# G stands for a mark between thousands, and D for the decimal mark.
_NUMBER = r"[+-]?(?:(?:[0-9]+|[1-9][0-9]{0,2}(?:G[0-9]{3})+)(?:D[0-9]*)?|D[0-9]+)(?:[eE][+-]?[0-9]+)?"
_WITH_POINT = _NUMBER.replace("G", "[, '’]").replace("D", r"\.")
_WITH_COMMA = _NUMBER.replace("G", "[. '’]").replace("D", ",")
_TIME_OF_DAY = r"[0-9]:[0-9]{2}:[0-9]{2}"
# Times of day and durations are put on this day, so that they count from 1970 as dates do.
ANY_DAY = pd.Timestamp("2000-01-01")


def plain_numbers(cells: pa.Array, separator: str) -> pa.Array | None:
    """The cells as floats if each is empty or a number as programs write it, and otherwise None.

    This is the quick way, to be tried before `numbers`.
    """
    if separator == ";" and pc.any(pc.match_substring(cells, ".")).as_py():  # 1.234 may be thousands
        return None
    with suppress(pa.ArrowInvalid):
        values = cells.cast(pa.float64())
        if not pc.any(pc.is_inf(values)).as_py():
            return values
    return None


def numbers(cells: pd.Series, name: str, separator: str = ",") -> pd.Series:
    """A column of text, indexed by line, as floats. The cells themselves show which the decimal mark is.

    `name` is what messages call the file, and `separator` is the mark between its columns.
    """
    given = _given(cells)
    text = given if given.str.isascii().all() else given.str.normalize("NFKC").str.replace("−", "-")
    point, comma = text.str.fullmatch(_WITH_POINT), text.str.fullmatch(_WITH_COMMA)
    _refuse(given, ~point & ~comma, name, "is not a number")
    if not point.all():
        _refuse(given, ~comma, name, f"has a decimal point, but line {point.idxmin()} has a decimal comma")
    elif comma.all():
        cause = "may have decimals or thousands. Drop the thousands mark, or add a 0 to the decimals"
        _refuse(given, text.str.contains("[.,]" if separator == ";" else ","), name, cause)
    plain = text.str.replace("[, '’]" if point.all() else "[. '’]", "", regex=True).str.replace(",", ".")
    values = plain.astype(float)
    _refuse(given, values.abs() == np.inf, name, "is too large")
    return values.reindex(cells.index)


def holds_times(cells: pd.Series) -> bool:
    """Whether a column of text begins with a time, as in 2024-03-01 14:05:09.250."""
    return bool(_given(cells).head(1).str.contains(":").any())


def milliseconds(cells: pd.Series, name: str) -> pd.Series:
    """A column of dates with times, times of day or durations, as milliseconds since 1970.

    Only differences between them are meant to be used, so it does not matter which of day and month comes
    first: where it would, two rows come out weeks apart.
    """
    given = _given(cells)
    cause = "is not a time with hours, minutes and seconds, such as 2024-03-01 14:05:09.250"
    _refuse(given, ~given.str.contains(_TIME_OF_DAY), name, cause)
    text = given.str.replace(r"(:[0-9]{2}),([0-9])", r"\1.\2", regex=True)
    text = text.str.removeprefix("0 days ")  # as pandas writes a duration
    text = text.mask(text.str.match("[0-9]?" + _TIME_OF_DAY), f"{ANY_DAY.date()} " + text)
    moments = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    if moments.isna().any():
        with warnings.catch_warnings(action="ignore"):  # of which came first, the day or the month
            moments = pd.to_datetime(text, format="mixed", utc=True, errors="coerce")
    _refuse(given, moments.isna(), name, cause)
    return ((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(milliseconds=1)).reindex(cells.index)


def _given(cells: pd.Series) -> pd.Series:
    """The cells that hold a value."""
    return cells[~cells.str.lower().isin(MISSING)]


def _refuse(cells: pd.Series, bad: pd.Series, name: str, cause: str) -> None:
    """Raise an error that names the first bad cell, if there is one."""
    if bad.any():
        line, cell = next(cells[bad].items())
        raise HeedlabError(f"{name}, line {line}: '{cell[:60]}' under '{cells.name}' {cause}.")
