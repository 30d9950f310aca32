"""What a plain table's times and positions are measured in. Where that is in doubt, it is refused."""

import re
from dataclasses import dataclass

import numpy as np

from core.base.errors import HeedlabError
from core.base.headers import plain_name

MS_PER = {"seconds": 1000.0, "milliseconds": 1.0, "microseconds": 1e-3, "nanoseconds": 1e-6}
# The last word of a heading such as `time_ms` or `Time (s)`.
UNIT_WORDS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), "seconds"),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), "milliseconds"),
    **dict.fromkeys(("us", "μs", "microseconds"), "microseconds"),
    **dict.fromkeys(("ns", "nanoseconds"), "nanoseconds"),
}
TIME_HEADINGS = (
    *(f"{start}_{word}" for start in ("t", "time", "timestamp") for word in UNIT_WORDS),
    *MS_PER,
    "ms",
)
EPOCH_S = (8e8, 2.5e9)  # the years 1995 to 2049, counted from 1970
# Loggers write the pointer's position every millisecond at most, and every few seconds at least.
FASTEST_STEP_MS, SLOWEST_STEP_MS = 0.9, 4000
IMPOSSIBLE_STEP_MS = 0.1  # rows that would be closer than this are not in the unit that they claim
SLOWEST_STEP_S = SLOWEST_STEP_MS / 1000
# A visit that would be shorter than the first, or move for longer than the second, may be in another unit.
SHORTEST_VISIT_MS, LONGEST_MOVING_MS = 1000, 3_600_000
ENOUGH_STEPS = 10  # a table with fewer says too little of its pace, and is taken to be in milliseconds
# Positions that are mostly not whole are shares of the screen if all are below the first of these. They are
# percentages if all are below the second, and there are enough different ones to tell.
LARGEST_SHARE, LARGEST_PERCENTAGE = 1.5, 100
ENOUGH_POSITIONS = 20
OFF_PAGE_SHARE = 0.2  # with more negative positions than this, 0 is not at the page's top left


@dataclass(frozen=True)
class Sample:
    """The pointer's rows in some of one file's recordings."""

    file: str
    recording: np.ndarray  # a number for each row's recording
    t: np.ndarray
    x: np.ndarray
    y: np.ndarray


def time_unit(sample: Sample, heading: str) -> str:
    """The unit of the sample's times, as a key of MS_PER.

    Times that count from 1970 show it by their size. Otherwise the heading tells, or else the rows' pace.
    """
    named = UNIT_WORDS.get(_last_word(heading))
    order = np.lexsort((sample.t, sample.recording))
    steps = np.diff(sample.t[order])[np.diff(sample.recording[order]) == 0]
    pace = float(np.median(steps[steps > 0])) if (steps > 0).any() else np.nan
    since_1970 = next((unit for unit in MS_PER if len(order) and _is_epoch(sample.t[0], unit)), None)
    if since_1970 == "seconds" and (named or pace > SLOWEST_STEP_S):  # such as milliseconds since a boot
        since_1970 = None
    unit = since_1970 or named or _unit_by_pace(sample, heading, pace, steps)
    if pace * MS_PER[unit] < IMPOSSIBLE_STEP_MS:
        raise HeedlabError(
            f"{sample.file}: the rows are {pace:.3g} apart in '{heading}', which is too little for {unit}. "
            "Give milliseconds or dates with times, or put another unit in the heading, as in 'time_s'."
        )
    if len(steps) >= ENOUGH_STEPS and (steps == 0).mean() >= 0.5 and pace * MS_PER[unit] >= 1000:
        raise HeedlabError(
            f"{sample.file}: the times in '{heading}' are whole seconds, with several rows in each. "
            "A path needs fractions of a second."
        )
    return unit


def check_pixels(sample: Sample) -> None:
    """Refuse positions that are not pixels from the page's top left."""
    positions = np.concatenate([sample.x, sample.y])
    furthest = np.abs(positions).max(initial=0)
    is_near = furthest <= LARGEST_SHARE or (
        furthest <= LARGEST_PERCENTAGE and len(np.unique(sample.x)) >= ENOUGH_POSITIONS
    )
    if is_near and (positions % 1 != 0).sum() > len(positions) / 2:
        raise HeedlabError(
            f"{sample.file}: positions from {positions.min():.3g} to {positions.max():.3g} are not pixels. "
            "Give CSS pixels from the page's top left: multiply shares by the window's width and height."
        )
    if (positions < 0).sum() > OFF_PAGE_SHARE * len(positions):
        raise HeedlabError(
            f"{sample.file}: many positions are negative, which is off the page. Give CSS pixels from the "
            "page's top left. If they count from the window's centre, add half its width to x. Add half its "
            "height to y, or use half its height minus y where y grows upwards, as in PsychoPy."
        )


def _last_word(heading: str) -> str:
    """A heading's last word in lower case, such as `ms` for `timeMs` or `Time (ms)`."""
    with_underscores = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", heading)
    return plain_name(with_underscores).rpartition("_")[2]


def _is_epoch(time: float, unit: str) -> bool:
    """Whether the time would be a date of our age, if it counted this unit from 1970."""
    return EPOCH_S[0] <= time * MS_PER[unit] / 1000 <= EPOCH_S[1]


def _unit_by_pace(sample: Sample, heading: str, pace: float, steps: np.ndarray) -> str:
    """The unit that suits the usual step between rows, which is `pace`. It is an error if two could."""
    if pace < FASTEST_STEP_MS:
        return "seconds"
    if len(steps) < ENOUGH_STEPS:
        return "milliseconds"
    recordings = len(sample.t) - len(steps)
    if pace <= SLOWEST_STEP_S and steps.sum() / recordings < SHORTEST_VISIT_MS:
        other = "seconds ('time_s')"
    elif pace > SLOWEST_STEP_MS or pace * len(steps) / recordings > LONGEST_MOVING_MS:
        other = "microseconds ('time_us')"
    else:
        return "milliseconds"
    raise HeedlabError(
        f"{sample.file}: the rows are {pace:g} apart in '{heading}', which may be milliseconds or not. "
        f"Put the unit in the heading: milliseconds ('time_ms') or {other}."
    )
