"""The tidy table of how slots moved and what hid them, with its entries in the codebook."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.base.chunks import chunks
from core.recordings.formats.about import SIDES
from core.recordings.formats.layouts import layout_columns
from core.store.recordings import load_recordings
from core.workflows.exports.extract import EXCLUDED, WHOSE, Extract, Table
from core.workflows.exports.tables import SLOTS

RECORDINGS_AT_ONCE = 100


def _layouts(extract: Extract) -> Iterator[pd.DataFrame]:
    names = [name for name, has_layouts in extract.packed_facts.has_layouts.items() if has_layouts]
    recordings = load_recordings(extract.store, extract.study, map(str, names), bare=True)
    for part in chunks(recordings, RECORDINGS_AT_ONCE):
        tables = [layout_columns(one.slots) for one in part]
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        about = extract.about([one.name for one in part], [len(table["slot"]) for table in tables])
        yield about.assign(**columns)


LAYOUTS = Table(
    "Where one slot was and how much of it could be seen, from one time until its next row.",
    {
        **WHOSE,
        "slot": SLOTS.columns["slot"],
        "t_ms": ("integer", "Milliseconds from the recording's start. The first rows also hold before."),
        **{
            f"box_{side}": ("number", f"Its {side} side in CSS pixels; empty while it was not on the page.")
            for side in SIDES
        },
        "pinned": (
            "boolean",
            "It kept its place in the window. Its box is then in the window, not the page.",
        ),
        "clear_parts": (
            "text",
            "The parts that nothing clipped, faded or covered, as a JSON list of boxes in shares of its "
            "width and height. Empty if nothing hid or pinned any slot of the recording.",
        ),
        **EXCLUDED,
    },
    _layouts,
    optional=True,
    by_trial=False,
)
