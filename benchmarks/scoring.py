"""The shipped model against a plain PyTorch BLSTM, from raw events in memory to a probability for each slot.

The peer is the pay-per-attention paper's network, given each slot's box: 50 units each way over the first 50
positions at 150 ms. pandas prepares each recording, and one forward pass scores a whole batch. Its weights
are untrained, which changes no timing. It reads the first 7.5 s of movement; Heedlab reads all of it.
The peer is given the faster of one thread and two. Heedlab uses one.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.representations import ADSERP
from core.attention.inference.estimates import AT_ONCE, SHIPPED, estimate, predict, shipped_model
from core.attention.models.families import has_torch
from core.attention.models.family import Example
from core.attention.representations.series import LENGTH
from core.recordings.formats import read_recordings
from core.recordings.polling import POLL_MS
from core.recordings.recording import Events, Kind, Recording

Scorer = Callable[[Sequence[Recording]], Any]
ROUNDS = 3


def plain_series(recording: Recording) -> np.ndarray:
    """[slots, 50, 6]"""
    events = recording.events
    log = pd.DataFrame({"t": events.t, "kind": events.kind, "x": events.x, "y": events.y})
    moves = log[log.kind == Kind.MOVE.value]
    path = moves.groupby(moves.t // POLL_MS)[["x", "y"]].last()
    path = path[path.diff().ne(0).any(axis=1)].head(LENGTH) / [recording.viewport[0], 1]
    series = np.zeros((len(recording.slots), LENGTH, 6), np.float32)
    series[:, LENGTH - len(path) :, :2] = path.to_numpy()
    series[:, :, 2:] = recording.slots.boxes[0, :, None] / np.tile([recording.viewport[0], 1], 2)
    return series


def plain_blstm(threads: int) -> Scorer:
    import torch

    layer, head = torch.nn.LSTM(6, 50, batch_first=True, bidirectional=True).eval(), torch.nn.Linear(100, 1)

    @torch.inference_mode()
    def score(recordings: Sequence[Recording]) -> np.ndarray:
        torch.set_num_threads(threads)
        found = []
        for at in range(0, len(recordings), AT_ONCE):
            series = np.concatenate([plain_series(one) for one in recordings[at : at + AT_ONCE]])
            _, (last, _) = layer(torch.from_numpy(series))
            found.append(head(torch.cat([last[0], last[1]], 1)).sigmoid().numpy())
        return np.concatenate(found)

    return score


def ten_minutes(recording: Recording) -> Recording:
    """The recording played again and again."""
    events, times = recording.events, round(600_000 / recording.duration)
    t = (events.t + recording.duration * np.arange(times)[:, None]).ravel()
    return replace(
        recording, events=Events.of(t, *(np.tile(c, times) for c in (events.kind, events.x, events.y)))
    )


def best_ms(scorers: Sequence[Scorer], calls: list[list[Recording]]) -> np.ndarray:
    """Wall time a recording for each scorer: each call's best of several rounds, taken in turn."""
    times = np.empty((ROUNDS, len(scorers), len(calls)))
    for turn, scorer, call in np.ndindex(times.shape):
        start = time.perf_counter()
        scorers[scorer](calls[call])
        times[turn, scorer, call] = time.perf_counter() - start
    return 1000 * times.min(axis=0).sum(axis=1) / sum(map(len, calls))


def main() -> None:
    if not (ADSERP.is_dir() and has_torch()):
        print("Skipped: the scoring benchmark needs ../shared/data/adserp and PyTorch.")
        return
    recordings, model = list(read_recordings(ADSERP)), shipped_model("cpu")
    scorers: list[Scorer] = [
        plain_blstm(threads=1),
        plain_blstm(threads=2),
        lambda some: predict(model, [Example(one, np.arange(len(one.slots))) for one in some]),
        lambda some: estimate(model, some),
    ]
    print("| ms a recording | PyTorch BLSTM | Heedlab | ratio | with hover time etc. | ratio | target |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for task, calls, target in (
        (f"{2 * len(recordings)} recordings in bulk", [recordings * 2], "2x"),
        ("One recording at a time", [[one] for one in recordings], "2x"),
        ("One recording of ten minutes", [[ten_minutes(one)] for one in recordings[::20]], ""),
    ):
        one_thread, two_threads, *ours = best_ms(scorers, calls)
        peer = min(one_thread, two_threads)
        cells = " | ".join(f"{ms:.2f} | {peer / ms:.1f}x" for ms in ours)
        print(f"| {task} | {peer:.2f} | {cells} | {target} |", flush=True)
    print(f"\nThe shipped model is {sum(file.stat().st_size for file in SHIPPED.iterdir()) / 1000:.0f} kB.")


if __name__ == "__main__":
    main()
