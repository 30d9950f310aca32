"""Made-up eye trackers' exports: a session on a screen, written out in each maker's layout."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.recordings.recording import Events, Fixations, Kind, Recording, Slots

SAMPLE_MS = 1000 / 60
SWEEP_MS = 100  # a cursor that is next seen later than this has rested


@dataclass
class Session:
    """What happened on the screen, in screen pixels and the eye tracker's milliseconds."""

    screen: tuple[int, int]
    cursor: np.ndarray  # rows of time, x and y, one for each move
    presses: np.ndarray  # the same, one for each press
    fixations: np.ndarray  # rows of start, x, y and duration

    def cursor_at(self, times):
        """Where the cursor was. It glides from move to move, so a sample may fall between two."""
        t, xy = self.cursor[:, 0], self.cursor[:, 1:]
        before = np.clip(np.searchsorted(t, times, side="right") - 1, 0, len(t) - 2)
        gap = np.maximum(t[before + 1] - t[before], 1e-9)
        glide = np.where(gap < SWEEP_MS, gap, np.minimum(gap, SAMPLE_MS))
        share = np.clip(1 - (t[before + 1] - times) / glide, 0, 1)
        return np.rint(xy[before] + share[:, None] * (xy[before + 1] - xy[before]))

    def samples(self):
        """A row for each of the eye tracker's samples, with the fixation that it is in."""
        times = np.arange(0, self.fixations[-1, 0] + self.fixations[-1, 3], SAMPLE_MS)
        times = np.union1d(times, self.fixations[:, 0])
        index = np.maximum(np.searchsorted(self.fixations[:, 0], times, side="right") - 1, 0)
        rows = pd.DataFrame(self.fixations[index], columns=["start", "x", "y", "duration"])
        is_in = (rows.start <= times) & (times <= rows.start + rows.duration)
        return rows.assign(time=times, number=index + 1, is_in=is_in)


def lab_session(recordings, random, corner=None, zoom=None):
    """The recordings one after another, with made-up questionnaires before, between and after them.

    The window's corner, the zoom, the clock's drift and its delay are drawn at random. Returns the session
    and the eye tracker's time at which each recording began, by name.
    """
    corner = random.uniform(0, 300, 2) if corner is None else np.array(corner)
    zoom = zoom or random.uniform(0.67, 2)
    viewport = np.array(recordings[0].viewport)
    pace, delay_ms = 1 + random.uniform(-1e-4, 1e-4), random.uniform(0, 20)
    parts, starts, now = [], {}, 0.0
    for recording in [*recordings, None]:
        pause_ms = random.uniform(8000, 40_000)
        parts.append((now, _questionnaire(pause_ms, viewport, random)))
        now += pause_ms
        if recording:
            starts[recording.name] = now
            parts.append((now, _in_window(recording, delay_ms)))
            now += recording.duration * pace + 1000
    columns = []
    for kind in range(3):
        rows = np.vstack([_moved(part[kind], start, pace) for start, part in parts])
        rows[:, 1:3] = np.rint(corner + zoom * rows[:, 1:3])
        columns.append(rows[np.argsort(rows[:, 0], kind="stable")])
    screen = np.rint(corner + zoom * viewport + random.uniform(0, 300, 2))
    return Session((int(screen[0]), int(screen[1])), *columns), starts


def _moved(rows, start, pace):
    return np.column_stack([start + rows[:, 0] * pace, rows[:, 1:]])


def _in_window(recording, delay_ms):
    """The recording's moves, presses and fixations, less the last scroll offset before each."""
    events, seen = recording.events, recording.fixations
    rows = np.column_stack([events.t, events.x, events.y])
    scrolls = np.vstack([[-1, 0, 0], rows[events.kind == Kind.SCROLL]])

    def unscrolled(points):
        points = points.astype(float)
        points[:, 1:3] -= scrolls[np.searchsorted(scrolls[:, 0], points[:, 0], side="right") - 1, 1:]
        return points

    presses = rows[events.kind == (Kind.DOWN if Kind.DOWN in events.kind else Kind.CLICK)]
    return (
        unscrolled(rows[events.is_pointer]) + np.array([delay_ms, 0, 0]),
        unscrolled(presses) + np.array([delay_ms, 0, 0]),
        unscrolled(np.column_stack([seen.t, seen.x, seen.y, seen.duration])),
    )


def _questionnaire(length_ms, viewport, random):
    """Sweeps from place to place with a click at some, and fixations all over the window."""
    moves, presses, now, place = [], [], 0.0, random.uniform(0, viewport)
    while now < length_ms - 4000:
        target, steps = random.uniform(0, viewport), int(random.integers(15, 50))
        shares = (1 - np.cos(np.linspace(0, np.pi, steps))) / 2
        moves.append(
            np.column_stack([now + SAMPLE_MS * np.arange(steps), place + np.outer(shares, target - place)])
        )
        now, place = now + SAMPLE_MS * steps, target
        if random.random() < 0.4:
            presses.append([now + 150, *place])
        now += random.uniform(300, 2500)
    starts = np.arange(0, length_ms - 300, 300)
    looks = np.column_stack(
        [starts, random.uniform(0, viewport, (len(starts), 2)), np.full(len(starts), 250)]
    )
    return np.vstack(moves), np.array(presses).reshape(-1, 3), looks


def write_gazepoint(session, folder, fixations_only=False):
    rows = session.samples()
    is_last = rows.is_in & ~rows.number.where(rows.is_in).duplicated(keep="last")
    # Gazepoint's fixations grow by whole samples. Here the last row has the true duration.
    so_far = (rows.time - rows.start).where(rows.is_in & ~is_last, rows.duration)
    cursor = session.cursor_at(rows.time.to_numpy()) / session.screen
    table = pd.DataFrame(
        {
            "MEDIA_ID": 0,
            "MEDIA_NAME": "NewMedia0",
            "TIME(2027/01/04 09:30:00.000)": rows.time / 1000,
            "TIMETICK(f=10000000)": (rows.time * 10_000).astype(int),
            "FPOGX": rows.x / session.screen[0],
            "FPOGY": rows.y / session.screen[1],
            "FPOGS": rows.start / 1000,
            "FPOGD": so_far / 1000,
            "FPOGID": rows.number,
            "FPOGV": rows.is_in.astype(int),
            "CX": cursor[:, 0],
            "CY": cursor[:, 1],
            "CS": rows.index.isin(np.searchsorted(rows.time, session.presses[:, 0])).astype(int),
            "": "",
        }
    )
    path = folder / ("User 1_fixations.csv" if fixations_only else "User 1_all_gaze.csv")
    (table[is_last] if fixations_only else table).to_csv(path, index=False, float_format="%.5f")
    return [path]


def write_gazepoint_fixations(session, folder):
    return write_gazepoint(session, folder, fixations_only=True)


def write_tobii_studio(session, folder):
    preamble = "Data properties:\n\nRecording resolution:\t {} x {}\n\n".format(*session.screen)
    fixations = "FixationIndex\tTimestamp\tFixationDuration\tMappedFixationPointX\tMappedFixationPointY\t\n"
    for number, (start, x, y, duration) in enumerate(session.fixations, 1):
        fixations += f"{number}\t{start:.0f}\t{duration:.0f}\t{x:.0f}\t{y:.0f}\t\n"
    events = "Timestamp\tEvent\tEventKey\tData1\tData2\tDescriptor\t\n0\tLogData\t0\tSession begins\t\t\t\n"
    events += "".join(f"{t:.0f}\tLeftMouseClick\t1\t{x:.0f}\t{y:.0f}\t\t\n" for t, x, y in session.presses)
    paths = [folder / "P1-Fixation-Data.tsv", folder / "P1-Event-Data.tsv"]
    for path, table in zip(paths, (fixations, events), strict=True):
        path.write_text(preamble + table)
    return paths


def write_tobii_studio_3(session, folder):
    rows = session.samples()
    seen = rows.round().where(rows.is_in)
    gaze = {
        "RecordingTimestamp": rows.time,
        "FixationIndex": seen.number,
        "GazeEventDuration": seen.duration,
        "FixationPointX (MCSpx)": seen.x,
        "FixationPointY (MCSpx)": seen.y,
    }
    names = ["RecordingTimestamp", "MouseEventX (ADCSpx)", "MouseEventY (ADCSpx)"]
    table = pd.concat(
        [pd.DataFrame(gaze), pd.DataFrame(session.presses, columns=names).assign(MouseEvent="Left")]
    )
    path = folder / "Project_Test_Rec 01.tsv"
    table.sort_values("RecordingTimestamp").to_csv(path, sep="\t", index=False, float_format="%.0f")
    return [path]


def write_tobii_pro_lab(session, folder):
    rows = session.samples()
    seen = rows.where(rows.is_in)
    time, x, y = "Recording timestamp", "Mouse position X", "Mouse position Y"
    gaze = {
        time: rows.time,
        "Sensor": "Eye Tracker",
        "Eye movement type": np.where(rows.is_in, "Fixation", "Saccade"),
        "Gaze event duration": seen.duration,
        "Eye movement type index": rows.number,
        "Fixation point X": seen.x,
        "Fixation point Y": seen.y,
    }
    mouse = pd.DataFrame(session.cursor, columns=[time, x, y]).assign(Sensor="Mouse")
    presses = pd.DataFrame({time: session.presses[:, 0], "Event": "MouseEvent", "Event value": "Down, Left"})
    table = pd.concat([pd.DataFrame(gaze), mouse, presses]).sort_values(time, kind="stable")
    table[time] *= 1000  # microseconds
    path = folder / "Project Data export.tsv"
    table.assign(**{"Recording name": "Recording1"}).to_csv(path, sep="\t", index=False, float_format="%.0f")
    return [path]


def write_plain(session, folder, with_cursor=True):
    table = pd.DataFrame(session.fixations, columns=["start_ms", "x", "y", "duration_ms"])
    if with_cursor:
        table[["cursor_x", "cursor_y"]] = session.cursor_at(session.fixations[:, 0])
    path = folder / "fixations.csv"
    table.to_csv(path, index=False, float_format="%.0f")
    return [path]


WRITERS = {
    "Gazepoint, all gaze": write_gazepoint,
    "Gazepoint, fixations": write_gazepoint_fixations,
    "Tobii Pro Lab": write_tobii_pro_lab,
    "Tobii Studio 2": write_tobii_studio,
    "Tobii Studio 3": write_tobii_studio_3,
    "Plain table with cursor": write_plain,
}


def made_up_trial(name, seed, participant="ann", moves=12, clicks=1):
    """A visit that scrolls down a page of ten slots, with fixations all over the window."""
    random = np.random.default_rng(seed)
    viewport, length_ms = np.array([1280, 800]), 20_000
    path, _, looks = _questionnaire(length_ms, viewport, random)
    path = np.rint(path[: 1 + 30 * moves])
    scrolls = np.array([[0, 0, 0], *([7000 + 20 * step, 0, 30 * step] for step in range(1, 21))])
    presses = path[np.linspace(len(path) - 1, 0, clicks, endpoint=False).astype(int)]

    def scrolled(rows):
        rows = rows.copy()
        rows[:, 2] += scrolls[np.searchsorted(scrolls[:, 0], rows[:, 0], side="right") - 1, 2]
        return rows

    parts = {
        Kind.RESIZE: np.array([[0, *viewport]]),
        Kind.SHOW: np.zeros((1, 3)),
        Kind.SCROLL: scrolls,
        Kind.MOVE: scrolled(path),
        Kind.DOWN: scrolled(presses),
        Kind.END: np.array([[length_ms, 0, 0]]),
    }
    t, x, y = np.vstack(list(parts.values())).T
    kinds = np.repeat(list(parts), [len(rows) for rows in parts.values()])
    boxes = {f"organic_result:{row}": (100, 140 * row, 800, 140 * row + 130) for row in range(10)}
    start, gaze_x, gaze_y, duration = scrolled(looks + np.array([0, 0, 0, 20])).T
    fixations = Fixations(start.astype(np.int32), gaze_x, gaze_y, duration.astype(np.int32))
    events = Events.of(t, kinds, x, y)
    return Recording(
        name, participant, events, (1280, 800), (1280, 1400), Slots.fixed(boxes), fixations=fixations
    )
