"""How many slots keep their label when AdSERP's trials are written out as exports and attached again."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from core.recordings.eye_trackers.gaze import with_gaze
from core.recordings.eye_trackers.layouts import read_exports
from core.recordings.eye_trackers.lining_up import Given, line_up
from core.recordings.labels.eye import EYE
from harness.eye_trackers import lab_session

DEVELOPED_ON = 12  # the method was worked out on the first so many participants, and is judged on the others
SERVER_CLOCK_S = 1_800_000_000
LOADING_S = (0.05, 0.5)  # from the server's sending a page to its first event


def sessions_of(recordings):
    """Each participant's trials, in the order of their names."""
    people = defaultdict(list)
    for recording in sorted(recordings, key=lambda one: one.name):
        people[recording.participant].append(recording)
    return list(people.values())


def attach_again(trials, write, folder, seed, to=None):
    """The outcome of lining up an export of these trials with them, or with the other trials `to`."""
    random = np.random.default_rng(seed)
    session, starts = lab_session(trials, random)
    bare = [replace(trial, fixations=None) for trial in to or trials]
    started_at = {
        trial.name: SERVER_CLOCK_S + start / 1000 - random.uniform(*LOADING_S)
        for trial, start in zip(bare, starts.values(), strict=False)
    }
    return line_up(bare, read_exports(write(session, folder)), started_at, Given())


def count_labels(sessions, write, folder):
    """Counts of `trials` and `slots`, of those `attached`, and of the slots with the `same` label."""
    counts = Counter()
    for seed, trials in enumerate(sessions):
        outcomes = attach_again(trials, write, folder, seed)
        for trial in trials:
            before = EYE.labels(trial)
            counts.update(trials=1, slots=int(np.isfinite(before).sum()))
            if not isinstance(gaze := outcomes[trial.name], str):
                same = before == EYE.labels(with_gaze(trial, gaze))
                counts.update(attached=1, attached_slots=int(np.isfinite(before).sum()), same=int(same.sum()))
    return counts
