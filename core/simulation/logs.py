"""A table of simulated cursor logs, to try an import on and to show what such a table looks like."""

from itertools import islice

import pandas as pd

from core.base.tables import to_csv
from core.recordings.recording import Kind, Recording, is_ad
from core.simulation.searchers import searchers
from core.studies.samples import SEARCH, sample_design

STUDY = "simulated-logs"
FILE_NAME = f"{STUDY}.csv"
PEOPLE = 45
SEED = 3


def sample_logs() -> bytes:
    """The table as CSV, with a row for each event. It is the same every time."""
    recordings = islice(searchers(sample_design(SEARCH), SEED), PEOPLE)
    return to_csv(pd.concat(map(_rows, recordings)))


def _rows(recording: Recording) -> pd.DataFrame:
    events, slots = recording.events, recording.slots
    first_ad = next(number for number, name in enumerate(slots.names) if is_ad(name))
    left, top, right, bottom = slots.boxes[0, first_ad].round().astype(int)
    return pd.DataFrame(
        {
            "recording": recording.name,
            "participant": recording.participant,
            "stimulus": recording.stimulus,
            "condition": recording.condition,
            "t_ms": events.t,
            "event": [Kind(kind).name.lower() for kind in events.kind],
            "x": events.x.astype(int),
            "y": events.y.astype(int),
            "ad_left": left,
            "ad_top": top,
            "ad_right": right,
            "ad_bottom": bottom,
            "viewport_width": recording.viewport[0],
            "viewport_height": recording.viewport[1],
            "page_width": recording.page[0],
            "page_height": recording.page[1],
            "simulated": True,
        }
    )
