"""The placebo test: does a model tell an ad from blank margin?

Each page with no right-hand ad is given a slot where such an ad would be. The eye tracker says how often that
slot was noticed, and so does the model. A model that goes by place and size says nearly the same of it as of
a real ad. A place with no marked slot or word is taken to be blank.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.attention.evaluation.bootstrap import interval, resample
from core.attention.evaluation.metrics import MIN_PARTICIPANTS
from core.attention.inference.cards import Figure, Placebo
from core.attention.inference.estimates import estimate
from core.attention.inference.model import Model
from core.attention.training.dataset import Dataset
from core.recordings.labels.eye import EYE
from core.recordings.measures import main_boxes
from core.recordings.recording import RESULT_KIND, Recording, slot_kind

RIGHT_AD_KIND = "dd_right"
BLANK_SLOT = f"{RIGHT_AD_KIND}:0"
BLANK, REAL = "blank margin", "a real right-hand ad"
# Where the data have no right-hand ad to go by, the slot is like AdSERP's, and stands beside the content.
GAP_PX, WIDTH_PX, TOP_PX, BOTTOM_PX = 40, 245, 176, 1410


@dataclass(frozen=True, eq=False)
class Trial:
    """A recording, and the slot in it that the test is about."""

    recording: Recording
    slot: int  # an index into the recording's slots
    over: str  # BLANK or REAL


def placebo_trials(dataset: Dataset) -> list[Trial]:
    """The dataset's real right-hand ads, and a blank slot for each other page that has room for one.

    There are none unless the labels are an eye tracker's.
    """
    if dataset.label != EYE.name:
        return []
    real, others = [], []
    for recording in dataset.used():
        kinds = [slot_kind(name) for name in recording.slots.names]
        if RIGHT_AD_KIND in kinds:
            real.append(Trial(recording, kinds.index(RIGHT_AD_KIND), REAL))
        else:
            others.append(recording)
    boxes = np.array([main_boxes(trial.recording)[trial.slot] for trial in real]).reshape(-1, 4)
    boxes = boxes[~np.isnan(boxes[:, 0])]
    usual = np.rint(np.median(boxes, axis=0)) if len(boxes) else None
    blank = []
    for recording in others:
        box = _beside_the_content(recording) if usual is None else usual
        if box is not None and _is_blank(recording, box):
            blank.append(Trial(_with_slot(recording, box), len(recording.slots), BLANK))
    return blank + real if blank else []


def estimate_trials(model: Model, trials: list[Trial]) -> pd.DataFrame:
    """A row for each trial, with what the eye tracker and the model say of its slot."""
    slots = estimate(model, [trial.recording for trial in trials])
    firsts = np.cumsum([0] + [len(trial.recording.slots) for trial in trials])[:-1]
    rows = slots.iloc[firsts + np.array([trial.slot for trial in trials], int)]
    return rows[["recording", "p_noticed", "p_exposure"]].assign(
        over=[trial.over for trial in trials],
        participant=[trial.recording.participant for trial in trials],
        label=[EYE.labels(trial.recording)[trial.slot] for trial in trials],
    )


def summarise_placebo(estimates: pd.DataFrame) -> list[Placebo]:
    """The blank slots' figures and then the real ads', from rows that `estimate_trials` gave.

    Either needs as many participants as any other figure, and real ads alone are no test.
    """
    found = []
    for over in (BLANK, REAL):
        rows = estimates[estimates.over == over].dropna(subset=["p_noticed", "label"])
        if rows.participant.nunique() < MIN_PARTICIPANTS:
            break
        found.append(
            Placebo(
                over=over,
                slots=rows.recording.nunique(),
                participants=rows.participant.nunique(),
                eye=_mean(rows, "label"),
                estimate=_mean(rows, "p_noticed"),
                exposure=_mean(rows, "p_exposure") if rows.p_exposure.notna().all() else None,
            )
        )
    return found


def _mean(rows: pd.DataFrame, column: str) -> Figure:
    return interval(resample(rows.assign(p_noticed=rows[column]), ["mean"])["mean"])


def _content(recording: Recording) -> np.ndarray:
    """[boxes, 4]: every place in which the page ever had a slot or a word."""
    boxes = np.concatenate([recording.slots.boxes.reshape(-1, 4), *(one.boxes for one in recording.words)])
    return boxes[~np.isnan(boxes[:, 0])]


def _beside_the_content(recording: Recording) -> np.ndarray | None:
    """A box to the right of a page's results or text. It is None if only the page's ads are marked."""
    content = _content(recording)
    if not len(content) or not (recording.words or RESULT_KIND in map(slot_kind, recording.slots.names)):
        return None
    left = content[:, 2].max() + GAP_PX
    return np.array([left, TOP_PX, left + WIDTH_PX, min(BOTTOM_PX, recording.page[1])])


def _is_blank(recording: Recording, box: np.ndarray) -> bool:
    """Whether the box fits across the window, and lies over no slot or word."""
    content = _content(recording)
    overlaps = ((content[:, :2] < box[2:]) & (content[:, 2:] > box[:2])).all(axis=1)
    return bool(box[2] <= recording.viewport[0] and box[3] > box[1] and not overlaps.any())


def _with_slot(recording: Recording, box: np.ndarray) -> Recording:
    """The recording with one more slot, which scrolls with the page and which nothing hides."""
    slots, layouts = recording.slots, len(recording.slots.t)
    boxes = np.concatenate([slots.boxes, np.tile(box, (layouts, 1, 1))], axis=1, dtype=np.float32)
    sight = slots.sight
    if sight:
        whole = np.full((1, *sight.shapes.shape[1:]), np.nan, np.float32)
        whole[0, 0] = (0, 0, 1, 1)
        sight = replace(
            sight,
            pinned=np.column_stack([sight.pinned, np.zeros(layouts, bool)]),
            shape=np.column_stack([sight.shape, np.full(layouts, len(sight.shapes), np.int32)]),
            shapes=np.concatenate([sight.shapes, whole]),
            served=np.append(sight.served, True),
        )
    return replace(
        recording, slots=replace(slots, names=(*slots.names, BLANK_SLOT), boxes=boxes, sight=sight)
    )
