"""The Python API's part of `benchmarks.interfaces`."""

import shutil
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import heedlab
from benchmarks.interfaces_studies import Timing
from core.store.adding import add_recordings
from core.store.database import Store
from core.store.studies import get_study
from core.workflows.scoring import score_pending
from harness.eye_trackers import lab_session, made_up_trial, write_gazepoint

LAB_TRIALS = 12
MARKS = "verb: logs [record] what\nverb: often [search] for\nverb: to [promote] bestsellers"
BIDS = pd.DataFrame({"advertiser": ["Bikes", "Books", "Boats"], "bid": [40, 32, 25]})


def time_python(data: Path) -> Iterator[Timing]:
    """Each call at its first use, on a study that has just been opened."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore", heedlab.HeedlabWarning)
        copy = Path(shutil.copytree(data, Path(scratch) / "data"))  # some calls change the study
        for (name, shown), call in _calls(_add_lab_visit(copy, Path(scratch))).items():
            study = heedlab.open_study(name, data=copy)
            start, cpu_start = time.perf_counter(), time.process_time()
            call(study)
            yield Timing(f"{name}: `{shown}`", time.perf_counter() - start, time.process_time() - cpu_start)


def _calls(gaze_files: list[Path]) -> dict[tuple[str, str], Callable[[heedlab.Study], object]]:
    """By the study's name and the words to show."""
    return {
        ("search", 'table("slots")'): lambda study: study.table("slots"),
        ("search", "results()"): lambda study: study.results(price=5),
        ("search", "methods()"): lambda study: study.methods(),
        ("search", "agreement()"): lambda study: study.agreement(),
        ("search", "auction()"): lambda study: study.auction(),
        ("search", "bills()"): lambda study: study.bills(BIDS),
        ("search", "attach_gaze()"): lambda study: study.attach_gaze(*gaze_files, participant="ann"),
        ("search", "recalibrate()"): lambda study: study.recalibrate("reported"),
        ("experiment", "results()"): lambda study: study.results(),
        ("reading", "keywords()"): lambda study: study.keywords(),
        ("reading", 'table("words")'): lambda study: study.table("words"),
        ("reading", "regions()"): lambda study: study.regions(MARKS),
    }


def _add_lab_visit(data: Path, folder: Path) -> list[Path]:
    """Add one simulated person to the search study, and write an eye tracker's export of their visit."""
    trials = [made_up_trial(f"lab-{number}", seed=number) for number in range(LAB_TRIALS)]
    session, _ = lab_session(trials, np.random.default_rng(0))
    with closing(Store(data)) as store:
        study = get_study(store, "search")
        add_recordings(store, study, (replace(trial, fixations=None) for trial in trials))
        score_pending(store, study)
    return write_gazepoint(session, folder)
