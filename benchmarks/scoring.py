"""The shipped model against a plain PyTorch BLSTM, from raw events in memory to a probability for each slot.

The peer is the pay-per-attention paper's network, given each slot's box: 50 units each way over the first 50
positions at 150 ms. pandas prepares each recording, and one forward pass scores a whole batch. Its weights
are untrained, which changes no timing. It reads the first 7.5 s of movement; Heedlab reads all of it.
Heedlab's time includes the plain measures. Both are timed on one core, and then on all: the peer with
PyTorch's threads and with the same worker processes as Heedlab, and Heedlab with its workers.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import loky
import numpy as np
import pandas as pd

from core.attention.inference.estimates import AT_ONCE, estimate
from core.attention.inference.model import SHIPPED, shipped_model
from core.attention.models.families import has_torch
from core.attention.representations.series import LENGTH
from core.base.chunks import chunks
from core.base.cores import Mapper, all_cores
from core.recordings.polling import POLL_MS
from core.recordings.recording import Events, Kind, Recording
from harness.files import read_recordings
from harness.shared_data import ADSERP

Scorer = Callable[[Sequence[Recording]], Any]
ROUNDS = 3
BULK_COPIES = 16  # of the 122 trials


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


@cache
def _blstm() -> tuple[Any, Any]:
    import torch

    return torch.nn.LSTM(6, 50, batch_first=True, bidirectional=True).eval(), torch.nn.Linear(100, 1)


def plain_blstm(recordings: Sequence[Recording], threads: int = 1) -> np.ndarray:
    import torch

    torch.set_num_threads(threads)
    layer, head = _blstm()
    series = np.concatenate([plain_series(one) for one in recordings])
    with torch.inference_mode():
        _, (last, _) = layer(torch.from_numpy(series))
        return head(torch.cat([last[0], last[1]], 1)).sigmoid().numpy()


def in_batches(score: Scorer, mapper: Mapper = map) -> Scorer:
    return lambda recordings: list(mapper(score, chunks(recordings, AT_ONCE)))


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
    recordings = list(read_recordings(ADSERP))
    ours, bulk = partial(estimate, shipped_model("cpu")), [recordings * BULK_COPIES]
    print("| ms a recording | PyTorch BLSTM | Heedlab | ratio |\n|---|--:|--:|--:|")

    def show(task: str, peer_ms: float, our_ms: float) -> None:
        print(f"| {task} | {peer_ms:.2f} | {our_ms:.2f} | {peer_ms / our_ms:.1f}x |", flush=True)

    for task, calls in (
        ("In bulk, on one core", [recordings * 2]),
        ("One recording at a time", [[one] for one in recordings]),
        ("One recording of ten minutes", [[ten_minutes(one)] for one in recordings[::20]]),
    ):
        show(task, *best_ms([in_batches(plain_blstm), in_batches(ours)], calls))
    with all_cores() as their_workers, all_cores() as our_workers:
        threaded = in_batches(partial(plain_blstm, threads=loky.cpu_count()))
        scorers = [threaded, in_batches(plain_blstm, their_workers), in_batches(ours, our_workers)]
        with_threads, with_workers, our_ms = best_ms(scorers, bulk)
    show("In bulk on all cores, the peer with threads", with_threads, our_ms)
    show("In bulk on all cores, the peer with workers", with_workers, our_ms)
    print(f"\nThe shipped model is {sum(file.stat().st_size for file in SHIPPED.iterdir()) / 1000:.0f} kB.")


if __name__ == "__main__":
    from benchmarks import scoring  # workers find the peer by this name, and not in `__main__`

    scoring.main()
