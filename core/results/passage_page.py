"""The page of an imported passage, drawn again from the boxes that its logger gave the words."""

from html import escape

import numpy as np

from core.recordings.recording import Recording
from core.recordings.words import WRAPPED_FROM_LINES

FONT_SHARE = 0.87  # of a box's height: the size of the type that fills it
BASELINE_SHARE = 0.78  # of a box's height, from its top
SPACE_SHARE = 0.22  # of a box's height: a box takes in the space after its word


def passage_html(recording: Recording) -> str:
    """A page with each word that the pointer met where it stood, or "" if the recording places no words."""
    if not (recording.passage and recording.words):
        return ""
    layout = recording.words[0]
    line_px = float(np.median(layout.boxes[:, 3] - layout.boxes[:, 1]))
    drawn = []
    for index, (left, top, right, bottom) in zip(layout.word, layout.boxes.tolist(), strict=True):
        place = f'x="{left:g}" y="{top + BASELINE_SHARE * line_px:g}"'
        if bottom - top < WRAPPED_FROM_LINES * line_px:
            # The reader's font is not known, so the word is stretched to the width that it had.
            width = max(right - left - SPACE_SHARE * line_px, 1)
            place += f' textLength="{width:g}" lengthAdjust="spacingAndGlyphs"'
        drawn.append(f"<text {place}>{escape(recording.passage.words[index])}</text>")
    style = f"position:absolute;left:0;top:0;overflow:visible;font:{FONT_SHARE * line_px:g}px sans-serif"
    return f'<!doctype html><svg style="{style}">{"".join(drawn)}</svg>'
