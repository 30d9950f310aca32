"""The default model out of fold on AdSERP: under other set-ups, on the people kept out, and its map.

The folds and fits are those of `heedlab evaluate`, which gives the seconds by format and the placebo test.
Each fold's model meets only its test participants, and the folds are pooled.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from sklearn.metrics import roc_auc_score

from core.attention.evaluation.out_of_fold import make_splits, summarise
from core.attention.inference.estimates import predict
from core.attention.inference.gaze_map import gaze_points
from core.attention.inference.model import Model
from core.attention.models.default.variations import polled, scaled, without_cursor, without_offsets
from core.attention.models.family import Example, Run
from core.attention.training.dataset import make_dataset
from core.attention.training.fitting import fit_model
from core.attention.training.recipes import Recipe
from core.attention.training.splits import TEST
from core.recordings.recording import Kind, Recording, Slots, is_ad
from core.recordings.timeline import timeline
from harness.files import read_recordings
from harness.shared_data import ADSERP

ADSERP_WIDTH_PX, ADSERP_HEIGHT_PX = 1422, 1137  # of its participants' window
CLICK_LAG_MS = 1500  # AdSERP logged the closing click about this late
LEAST_GAP_MS = 200  # between the last move and that click
LONGEST_REST_MS = 2000
CELL_PX = 20
EYE_BLUR_PX = 40
BLURS_PX = (40, 80, 120, 160, 240)


def without_gap(recording: Recording) -> Recording:
    """With the closing click logged 1.5 s sooner, as it would be live, but after the last move."""
    events = recording.events
    last = events.t[np.isin(events.kind, [Kind.MOVE, Kind.SCROLL])][-1]
    t = np.where(
        events.t > last,
        np.maximum(events.t - CLICK_LAG_MS, np.minimum(events.t, last + LEAST_GAP_MS)),
        events.t,
    )
    return replace(recording, events=replace(events, t=t))


def without_clicks(recording: Recording) -> Recording:
    events = recording.events
    kind = np.where(events.kind == Kind.CLICK.value, Kind.END.value, events.kind).astype(np.uint8)
    return replace(recording, events=replace(events, kind=kind))


def stretched(recording: Recording, width_px: int, height_px: int) -> Recording:
    return scaled(recording, width_px / ADSERP_WIDTH_PX, height_px / ADSERP_HEIGHT_PX)


SET_UPS: dict[str, Callable[[Recording], Recording]] = {
    "as recorded": lambda recording: recording,
    "cursor removed (exposure alone)": without_cursor,
    "cursor polled at 150 ms": polled,
    "closing click logged 1.5 s sooner": without_gap,
    "no clicks": without_clicks,
    "scroll offset unknown": without_offsets,
    "everything at two thirds the size": lambda recording: scaled(recording, 2 / 3, 2 / 3),
    "stretched to 1920 x 950": partial(stretched, width_px=1920, height_px=950),
    "stretched to 1366 x 650": partial(stretched, width_px=1366, height_px=650),
}


def map_scores(model: Model, recording: Recording) -> dict[str, list[float]]:
    """For each map and each of its blurs, the correlation with the map of the recording's fixations."""
    line, eyes = timeline(recording), recording.fixations
    assert eyes is not None
    edges = [np.arange(0, side + CELL_PX, CELL_PX) for side in recording.page]

    def drawn(points: np.ndarray, blur_px: float) -> np.ndarray:
        points = points[np.isfinite(points).all(axis=1)]
        counts = np.histogramdd(points[:, :2], edges, weights=points[:, 2])[0]
        return gaussian_filter(counts, blur_px / CELL_PX, mode="constant", truncate=3).ravel()

    ads = [
        slot for slot in zip(recording.slots.names, recording.slots.boxes[0], strict=True) if is_ad(slot[0])
    ]
    one_ad = Slots.fixed(dict(ads[:1]))
    maps = {
        "Heedlab": gaze_points(model, recording),
        "Heedlab, with only one ad marked": gaze_points(model, replace(recording, slots=one_ad)),
        "the cursor's time": np.c_[line.cursor, line.dt],
        "the cursor's time, rests cut to 2 s": np.c_[line.cursor, np.minimum(line.dt, LONGEST_REST_MS)],
    }
    truth = drawn(np.c_[eyes.x, eyes.y, eyes.duration], EYE_BLUR_PX)
    return {
        name: [np.corrcoef(drawn(points, blur), truth)[0, 1] for blur in BLURS_PX]
        for name, points in maps.items()
    }


def _row(name: str, rows: pd.DataFrame) -> None:
    slots, ads = (summarise("", "", part).figures for part in (rows, rows[rows.is_ad]))
    auc = slots["auc"]
    cells = " | ".join(
        f"{one.value:.3f}" for one in (ads["auc"], slots["ece"], slots["mean"], slots["spearman"])
    )
    print(f"| {name} | {auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f}) | {cells} |")


def main() -> None:
    if not ADSERP.is_dir():
        print("Skipped: the default model's benchmark needs ../shared/data/adserp.")
        return
    dataset = make_dataset(read_recordings(ADSERP))
    table, maps = dataset.table, defaultdict(list)
    numbers = {name: np.empty((3, len(table))) for name in SET_UPS}
    for parts in make_splits(dataset, "folds", seed=0):
        test = parts == TEST
        model, examples = fit_model(Recipe().candidate(), dataset, Run(), ~test), dataset.examples(test)
        for name, change in SET_UPS.items():
            numbers[name][:, test] = predict(model, [Example(change(e.recording), e.slots) for e in examples])
        for example in examples:
            for name, scores in map_scores(model, example.recording).items():
                maps[name].append(scores)

    print(
        "| viewable slots | AUC | AUC, ads | calibration error | mean estimate | Spearman |\n|---|"
        + "--:|" * 5
    )
    found = {
        name: table.assign(p_noticed=p, score=p, attention_s=seconds, split=0)[table.viewable == 1]
        for name, (p, seconds, _) in numbers.items()
    }
    for name, rows in found.items():
        _row(name, rows)
    as_recorded = list(found.items())[:2]  # with the cursor and without
    for name, rows in as_recorded:
        kept_out = rows.participant.isin(sorted(set(table.participant))[3::4])
        for who, part in (("that the design was chosen on", rows[~kept_out]), ("kept out", rows[kept_out])):
            hover = roc_auc_score(part.label, part.hover_s)
            _row(f"{name}, the {part.participant.nunique()} people {who} (hover time: {hover:.3f})", part)

    print("\n| map | mean correlation with fixations | at its best blur, px |\n|---|--:|--:|")
    for name, each in maps.items():
        means = np.mean(each, axis=0)
        print(f"| {name} | {means.max():.3f} | {BLURS_PX[means.argmax()]} |")


if __name__ == "__main__":
    main()
