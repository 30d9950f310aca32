"""An Excel workbook's table as CSV, so that it is read as any other table is."""

import csv
import io
import warnings
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice
from typing import Any

from core.base.archives import Zip
from core.base.errors import HeedlabError
from core.base.headers import HEADER_LINES, Column, find_header

MAX_PARTS = 10_000
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_TEXT_BYTES = 100 * 2**20
EXCEL_ROWS = 2**20  # the most that a sheet can have


def sheet_as_csv(data: bytes, name: str, columns: tuple[Column, ...], most_rows: int = EXCEL_ROWS) -> bytes:
    """The one sheet of an .xlsx file that has the required columns, or else its first sheet."""
    import openpyxl  # it takes a fifth of a second to load, and few jobs need it

    if "xl/workbook.xml" not in Zip(data, name, MAX_PARTS, MAX_UNPACKED_BYTES).paths:
        raise HeedlabError(
            f"{name} is a zip, or a workbook that Heedlab cannot read. Save it as CSV or .xlsx."
        )
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and extensions, which do not matter here
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            fitting = [sheet for sheet in book.worksheets if _has_header(sheet, name, columns)]
            if len(fitting) > 1:
                raise HeedlabError(
                    f"{name} has such a table on more than one sheet: '{fitting[0].title}' and "
                    f"'{fitting[1].title}'. Save each sheet as a file of its own."
                )
            return _as_csv((fitting or book.worksheets)[0], name, most_rows)
    except HeedlabError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise HeedlabError(f"{name} is not a whole Excel workbook ({error}).") from error


def _has_header(sheet: Any, name: str, columns: tuple[Column, ...]) -> bool:
    with suppress(HeedlabError):
        return bool(find_header(_as_csv(sheet, name, HEADER_LINES), name, columns))
    return False


def _as_csv(sheet: Any, name: str, most_rows: int) -> bytes:
    sheet.reset_dimensions()  # some programs write a wrong size, and rows beyond it would be lost
    rows: Iterable[tuple[object, ...]] = islice(sheet.iter_rows(values_only=True), most_rows)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        writer.writerow(
            [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        )
        if text.tell() > MAX_TEXT_BYTES:
            raise HeedlabError(
                f"{name} holds more than the limit of {MAX_TEXT_BYTES >> 20} MB. Save it as CSV."
            )
    return text.getvalue().encode()
