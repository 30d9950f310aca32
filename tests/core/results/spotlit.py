"""Made-up visits under a spotlight, whose looks are known."""

from dataclasses import replace

import numpy as np

from core.recordings.recording import Events, Kind
from core.recordings.spotlight import PRESETS
from tests.core.results.made_up import visit

ON_AD, ON_RESULT = (600, 200), (600, 450)


def spotlit(name, ad, looks_ms, **about):
    """A visit that says that it missed the ad. Its looks at the ad begin after 1 s and 3 s."""
    rows = [(0, Kind.MOVE, *ON_RESULT), (6000, Kind.END, 0, 0)]
    for start, length in zip((1000, 3000), looks_ms, strict=False):
        rows += [(start, Kind.MOVE, *ON_AD), (start + length, Kind.MOVE, *ON_RESULT)]
    recording = visit(name, ad, noticed=False, stimulus="hats", **about)
    return replace(recording, events=Events.of(*np.array(rows, float).T), spotlight=PRESETS["mouseview"])


def spotlit_study(people=12):
    """The top ad gets 1.5 s or 0.5 s by turns. Every other right ad gets 0.6 s, and the rest no look."""
    top = [spotlit(f"a{n}", "dd_top:0", [(1000, 500), (500,)][n % 2], condition="top") for n in range(people)]
    right = [spotlit(f"b{n}", "dd_right:0", [(600,), ()][n % 2], condition="right") for n in range(people)]
    return top + right
