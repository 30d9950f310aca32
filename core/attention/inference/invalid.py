"""Keeping estimates for bots out of what programs bill on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.attention.inference.estimates import PREDICTED, estimate
from core.attention.inference.model import Model
from core.recordings.invalid import invalid_flag
from core.recordings.recording import Recording
from core.studies.quality import FLAGS


def estimate_valid(model: Model, recordings: Sequence[Recording]) -> tuple[pd.DataFrame, list[str]]:
    """The table of estimates, with none for a recording that no person made, and each recording's flag."""
    flags = [invalid_flag(recording) for recording in recordings]
    slots = estimate(model, recordings)
    if any(flags):
        slots = withhold(slots, np.repeat(flags, [len(recording.slots) for recording in recordings]).tolist())
    return slots, flags


def withhold(slots: pd.DataFrame, flags: Sequence[str]) -> pd.DataFrame:
    """Take the estimate out of each row that has a flag, and give the flag as the reason."""
    flagged = np.array([bool(flag) for flag in flags], bool)
    slots = slots.copy()
    slots.loc[flagged, list(PREDICTED)] = np.nan
    slots.loc[flagged, "basis"] = ""
    slots.loc[flagged, "reason"] = [FLAGS[flag].lower() for flag in flags if flag]
    return slots
