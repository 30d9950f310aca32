"""Giving each stretch of a participant's session its time and its window in one export."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.recordings.eye_trackers import by_clicks, by_cursor
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.gaze import Fit
from core.recordings.eye_trackers.stretches import Stretch
from core.recordings.eye_trackers.window import Window

SAME_FIT_MS = 500  # two fits that are closer in time are the same one
# A page begins to record a little after the server sent it. The delay differs by up to this much.
LOADING_MS = 3000

_GIVE_ALL = "Give the start, and the window's left, top and zoom."
NO_MOUSE = f"The file has neither the cursor nor clicks. {_GIVE_ALL}"
TOO_STILL = f"Too little was done with the mouse to find it by. {_GIVE_ALL}"
SEVERAL = f"It fits the file at several times. {_GIVE_ALL}"
NO_START = "Give its start too. Pages take different times to load, so another page's start does not tell it."
RELOADED = "The page was loaded again, and without the mouse nothing tells when it came back."
OTHER_PATH = "The file's cursor never takes its path. It may be another person's file, or of another screen."
OTHER_HAND = (
    "The file's cursor moves at that time, but along another path, so it may be another person's file. "
    "If its mouse is that of another computer, take the mouse's columns out of the file."
)
OTHER_CLICKS = (
    "The file's clicks are not its clicks. It may be another person's file, or the window was elsewhere."
)
FEW_CLICKS = (
    f"The file has clicks and no cursor, and fewer than {by_clicks.MIN_PLACES} clicks that lie well apart "
    "match. If it is this person's file, give the window's left, top and zoom."
)
NOT_FOUND = (SEVERAL, FEW_CLICKS, OTHER_CLICKS, OTHER_PATH, TOO_STILL, NO_MOUSE)  # the most telling first


def place(
    stretches: Sequence[Stretch], export: GazeExport, window: Window | None, offsets_ms: Mapping[str, float]
) -> dict[Stretch, Fit | str]:
    """For each stretch, its fit or the reason why it has none.

    `window` and `offsets_ms`, which is by recording, are what the researcher gave. They serve only where the
    mouse does not tell. Stretches that show their own time and window come first. The others borrow the
    window from those, and then the time.
    """
    found = {stretch: by_cursor.fits_by_cursor(stretch, export) for stretch in stretches}
    windows = dict.fromkeys(stretches, window) if window else {}
    windows |= _windows(found, export)
    for stretch, borrowed in windows.items():
        if not found[stretch]:
            found[stretch] = by_cursor.fits_by_cursor(stretch, export, borrowed)
        if not found[stretch]:
            found[stretch] = by_clicks.fits_by_clicks(stretch, export, borrowed)
    found = _in_step(found)
    fits = {stretch: its[0] for stretch, its in found.items() if its and not _are_several(its)}
    for stretch in stretches:
        if window and stretch.recording in offsets_ms and stretch.load == 0:
            fits.setdefault(stretch, Fit(offsets_ms[stretch.recording], windows[stretch], "given"))

    outcomes: dict[Stretch, Fit | str] = dict(fits)
    is_contradicted = False
    for stretch in (stretch for stretch in stretches if stretch not in fits):
        offset, its_window = _expected_offset(stretch, fits), windows.get(stretch)
        if offsets_ms and not found[stretch] and not _has_sure_time(stretch, fits):
            outcomes[stretch] = RELOADED if stretch.load else NO_START
        elif offset is None or its_window is None:
            outcomes[stretch] = SEVERAL if found[stretch] else _why_not(stretch, export, its_window)
        elif found[stretch]:
            outcomes[stretch] = min(found[stretch], key=lambda fit: abs(fit.offset_ms - offset))
        # With a start from the researcher, the file's mouse may be that of another computer.
        elif not offsets_ms and _goes_against(stretch, export, offset, its_window):
            outcomes[stretch] = OTHER_PATH if len(export.cursor) else OTHER_CLICKS
            is_contradicted = True
        else:
            outcomes[stretch] = Fit(offset, its_window, "clock")
    if is_contradicted and sum(fit.matched for fit in fits.values()) < by_clicks.MIN_PLACES:
        return dict.fromkeys(stretches, OTHER_CLICKS)  # a click or two can match by chance
    is_only_by_starts = offsets_ms and not any(found.values())
    if is_only_by_starts and any(_is_another_hand(stretch, fit, export) for stretch, fit in outcomes.items()):
        return dict.fromkeys(stretches, OTHER_HAND)
    return outcomes


def _windows(found: Mapping[Stretch, list[Fit]], export: GazeExport) -> dict[Stretch, Window]:
    """The window of each stretch for which the cursor or the clicks give one."""
    order = list(found)
    windows: dict[Stretch, Window] = {}
    tried: set[Stretch] = set()
    for position, stretch in enumerate(order):
        alike = [other for other in order if other.has_window_of(stretch)]
        if fitted := [other for other in alike if found[other]]:
            distances = [abs(order.index(other) - position) for other in fitted]
            windows[stretch] = found[fitted[int(np.argmin(distances))]][0].window
        elif stretch not in tried:
            tried.update(alike)
            if window := by_clicks.window_by_clicks(alike, export):
                windows |= dict.fromkeys(alike, window)
    return windows


def _in_step(found: Mapping[Stretch, list[Fit]]) -> dict[Stretch, list[Fit]]:
    """The fits, without those that go against the server's clock where most others agree with it."""
    lags = [
        np.array([fit.offset_ms - stretch.began_ms for fit in fits])
        for stretch, fits in found.items()
        if fits and stretch.began_ms is not None
    ]
    every = np.concatenate([[], *lags])
    votes = np.array([sum(np.abs(its - lag).min() <= LOADING_MS for its in lags) for lag in every])
    winners = every[votes == votes.max(initial=0)]
    if not len(winners) or np.ptp(winners) > 2 * LOADING_MS:
        return dict(found)
    lag = np.median(winners)
    return {
        stretch: [
            fit
            for fit in fits
            if stretch.began_ms is None or abs(fit.offset_ms - stretch.began_ms - lag) <= LOADING_MS
        ]
        for stretch, fits in found.items()
    }


def _are_several(fits: Sequence[Fit]) -> bool:
    return bool(np.ptp([fit.offset_ms for fit in fits]) > SAME_FIT_MS)


def _has_sure_time(stretch: Stretch, fits: Mapping[Stretch, Fit]) -> bool:
    """Whether a part of the same load has a time, or the mouse has tied the file to the server's clock."""
    return any(fit.by != "given" or other.is_same_load(stretch) for other, fit in fits.items())


def _expected_offset(stretch: Stretch, fits: Mapping[Stretch, Fit]) -> float | None:
    """The offset of another stretch of the same load, or else the one that the server's clock gives."""
    lags = []
    for other, fit in fits.items():
        if other.is_same_load(stretch):
            return fit.offset_ms
        if other.began_ms is not None:
            lags.append(fit.offset_ms - other.began_ms)
    return stretch.began_ms + float(np.median(lags)) if lags and stretch.began_ms is not None else None


def _goes_against(stretch: Stretch, export: GazeExport, offset_ms: float, window: Window) -> bool:
    """Whether the export shows the mouse doing something else at about the time that the clock gives."""
    first, last = export.span
    if not first < offset_ms + (stretch.start + stretch.end) / 2 < last:
        return False
    if len(export.cursor):
        return by_cursor.is_elsewhere(stretch, export, window, offset_ms, LOADING_MS)
    return bool(len(export.presses) and len(stretch.presses))


def _is_another_hand(stretch: Stretch, fit: Fit | str, export: GazeExport) -> bool:
    """Whether both cursors were busy at this fit's time, in different places. An idle one is no proof."""
    return (
        isinstance(fit, Fit)
        and by_cursor.both_move(stretch, export, fit.window, fit.offset_ms)
        and by_cursor.is_elsewhere(stretch, export, fit.window, fit.offset_ms, LOADING_MS)
    )


def _why_not(stretch: Stretch, export: GazeExport, window: Window | None) -> str:
    """The reason to give for a stretch that was found nowhere in the export."""
    if not len(export.cursor) and not len(export.presses):
        return NO_MOUSE
    if len(export.cursor):
        return OTHER_PATH if by_cursor.moves_enough(stretch) else TOO_STILL
    if not len(stretch.presses):
        return TOO_STILL
    return OTHER_CLICKS if window else FEW_CLICKS
