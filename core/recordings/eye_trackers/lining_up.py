"""Lining an eye tracker's exports up with one participant's recordings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.base.errors import HeedlabError
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.gaze import Fit, Gaze
from core.recordings.eye_trackers.placing import NOT_FOUND, place
from core.recordings.eye_trackers.stretches import Stretch, stretches_of
from core.recordings.eye_trackers.window import ZOOMS, Window
from core.recordings.recording import Recording

# A slot counts as unnoticed where there are no fixations. So the export must cover this much of a recording,
# and the eye tracker must have seen fixations in this much of it.
MIN_COVERED_SHARE = 0.9
MIN_TRACKED_SHARE = 0.25
START_SLACK_S = 1  # a start is read off a video, so it may be this far out
SLOWEST_LOAD_S = 10  # a page appears within this time of being sent


@dataclass(frozen=True)
class Given:
    """What the researcher knows of the session. The rest is found from the cursor or the clicks."""

    left: float | None = None  # screen pixels from the screen's left edge to the page's
    top: float | None = None
    zoom: float | None = None  # screen pixels for each CSS pixel
    starts_s: Sequence[float | None] = ()  # for each page in turn, the file's time at which it appeared
    screen: tuple[float, float] | None = None  # in pixels, for a file that has shares of the screen

    def __post_init__(self) -> None:
        parts = (self.left, self.top, self.zoom)
        if None in parts and (self.starts_s or parts != (None, None, None)):
            raise HeedlabError("Give all of the window's left, top and zoom. A start needs them too.")
        if not np.isfinite([value or 0 for value in (*parts, *self.starts_s, *(self.screen or ()))]).all():
            raise HeedlabError("The start, the window's place and the screen's size must be numbers.")
        if self.zoom is not None and not ZOOMS[0] <= self.zoom <= ZOOMS[1]:
            raise HeedlabError(f"The zoom must be from {ZOOMS[0]:g} to {ZOOMS[1]:g}. For 125%, give 1.25.")
        if self.screen and min(self.screen) < 1:
            raise HeedlabError("The screen's width and height are in pixels, such as 1920 and 1080.")

    @property
    def window(self) -> Window | None:
        if self.left is None or self.top is None or self.zoom is None:
            return None
        return Window(self.left, self.top, self.zoom, self.zoom)


@dataclass(frozen=True)
class _Start:
    page: int  # from 1
    recording: Recording
    time_s: float


def line_up(
    recordings: Sequence[Recording],
    exports: Sequence[GazeExport],
    started_at: Mapping[str, float | None],
    given: Given,
) -> dict[str, Gaze | str]:
    """For each recording by name, its gaze or the reason why it gets none.

    `recordings` are one person's, in the order in which they were made. `started_at` has the server's time at
    which each began, in seconds, where that is known.
    """
    if given.screen:
        exports = [export.on_screen(*given.screen) for export in exports]
    _check(given, recordings, exports)
    pairs = zip(recordings, given.starts_s, strict=False)
    starts = [
        _Start(number, one, time_s) for number, (one, time_s) in enumerate(pairs, 1) if time_s is not None
    ]
    _check_starts(starts, started_at)
    offsets_ms = {start.recording.name: start.time_s * 1000 for start in starts}
    stretches = {one.name: stretches_of(one, started_at.get(one.name)) for one in recordings}
    session = [stretch for its in stretches.values() for stretch in its]
    outcomes: dict[str, list[Gaze | str]] = {name: [] for name in stretches}
    for export in exports:
        fits = place(session, export, given.window, offsets_ms)
        for one in recordings:
            outcomes[one.name].append(_gaze(one, {part: fits[part] for part in stretches[one.name]}, export))
    return {name: max(its, key=_evidence) for name, its in outcomes.items()}


def _check(given: Given, recordings: Sequence[Recording], exports: Sequence[GazeExport]) -> None:
    if given.window and (shares := [export.file for export in exports if not export.in_pixels]):
        raise HeedlabError(f"{shares[0]} has positions as shares of the screen. Give the screen's size too.")
    if given.starts_s and len(exports) > 1:
        raise HeedlabError(
            f"There are {len(exports)} runs of the eye tracker here, each with its own clock. "
            "With a start, give one at a time."
        )
    if len(given.starts_s) > len(recordings):
        raise HeedlabError(f"There are more starts than the participant has recordings ({len(recordings)}).")


def _check_starts(starts: Sequence[_Start], started_at: Mapping[str, float | None]) -> None:
    """Refuse starts that would have two pages shown at once, or that the server's clock goes against."""
    for earlier, later in pairwise(sorted(starts, key=lambda start: start.time_s)):
        shown_s = earlier.recording.duration / 1000
        if later.time_s - earlier.time_s < shown_s - START_SLACK_S:
            raise HeedlabError(
                f"Page {later.page} cannot start at {later.time_s:g} s, because page {earlier.page} starts "
                f"at {earlier.time_s:g} s and was shown for {shown_s:.1f} s."
            )
    for earlier, later in pairwise(starts):
        sent_first, sent_next = (started_at.get(start.recording.name) for start in (earlier, later))
        if sent_first is None or sent_next is None:
            continue
        sent_gap_s = sent_next - sent_first
        if abs(later.time_s - earlier.time_s - sent_gap_s) > SLOWEST_LOAD_S:
            raise HeedlabError(
                f"The starts of pages {earlier.page} and {later.page}, {earlier.time_s:g} s and "
                f"{later.time_s:g} s, cannot both be right: page {later.page} was sent {sent_gap_s:.1f} s "
                f"after page {earlier.page}. Give them in seconds, and in the order of the pages."
            )


def _evidence(outcome: Gaze | str) -> int:
    """A key that ranks what several exports gave for one recording. The highest is the one to keep.

    Gaze ranks by its matches. Below it come the reasons for refusing a recording that was found, and last
    those for not finding it, in the order of NOT_FOUND.
    """
    if isinstance(outcome, Gaze):
        return outcome.fit.matched
    if outcome not in NOT_FOUND:
        return -1
    return -2 - NOT_FOUND.index(outcome)


def _gaze(recording: Recording, fits: Mapping[Stretch, Fit | str], export: GazeExport) -> Gaze | str:
    """The recording's gaze from the fits of its stretches, or the reason why it would give wrong labels."""
    if not fits:
        return "The recording is too short."
    longest_first = sorted(fits, key=lambda stretch: stretch.start - stretch.end)
    placed = {stretch: fit for stretch in longest_first if isinstance(fit := fits[stretch], Fit)}
    line = longest_first[0].line
    if not line.scroll_known.all():
        return "Its log does not say how far the page was scrolled."
    if sum(stretch.end - stretch.start for stretch in placed) < MIN_COVERED_SHARE * recording.duration:
        reasons = (fit for stretch in longest_first if isinstance(fit := fits[stretch], str))
        return next(reasons, "The window's size changed all the time.")
    first, last = export.span
    covered = sum(
        max(min(stretch.end, last - fit.offset_ms) - max(stretch.start, first - fit.offset_ms), 0)
        for stretch, fit in placed.items()
    )
    if covered < MIN_COVERED_SHARE * recording.duration:
        return f"The eye tracker was running for {covered / recording.duration:.0%} of it."
    during = {stretch: _fixations_during(stretch, fit, export) for stretch, fit in placed.items()}
    tracked_share = min(sum(float(rows[:, 3].sum()) for rows in during.values()) / recording.duration, 1)
    if tracked_share < MIN_TRACKED_SHARE:
        return f"The eye tracker saw fixations in only {tracked_share:.0%} of it, so it had lost the eyes."
    rows = np.vstack([_on_the_page(stretch, its) for stretch, its in during.items()])
    if not len(rows):
        return "No fixation falls inside the window. Check the window's place, and the eye tracker's screen."
    fixations = sorted((round(t), x, y, round(duration)) for t, x, y, duration in rows.tolist())
    return Gaze(export.tracker, export.in_pixels, next(iter(placed.values())), tracked_share, fixations)


def _fixations_during(stretch: Stretch, fit: Fit, export: GazeExport) -> np.ndarray:
    """The export's fixations in the recording's time and the window's pixels, cut to the stretch."""
    starts = export.fixations[:, 0] - fit.offset_ms
    starts, ends = np.clip([starts, starts + export.fixations[:, 3]], stretch.start, stretch.end)
    rows = np.column_stack([starts, fit.window.from_screen(export.fixations[:, 1:3]), ends - starts])
    return rows[ends - starts >= 1]


def _on_the_page(stretch: Stretch, fixations: np.ndarray) -> np.ndarray:
    """The fixations that were on the page: not beside the window, on its toolbar, or on another tab."""
    is_inside = ((fixations[:, 1:3] >= 0) & (fixations[:, 1:3] <= stretch.viewport)).all(axis=1)
    middles = fixations[:, 0] + fixations[:, 3] / 2
    return fixations[is_inside & stretch.line.focused[stretch.line.rows_at(middles)]]
