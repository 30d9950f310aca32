"""A study's results, against statsmodels for the comparisons."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from core.base.intervals import differences_of, rates_of
from core.recordings.recording import Events, Kind, Recording, Slots
from core.results.data import Data
from core.results.evidence import group_means
from core.results.summary import summarise
from core.store.adding import add_recordings
from core.store.database import Store
from core.store.studies import create_study
from core.studies.study import Study
from core.workflows.results import load_data
from core.workflows.scoring import score_pending
from core.workflows.sharing.snapshots import preview
from dashboard.report.document import report

SIZES = (30, 3000)
ADS = ("native_ad:0", "dd_top:0", "dd_right:0")
EVENTS = 200  # in a recording
PAGE_HEIGHT_PX = 1800
COMMON_WIDTHS_PX = (1280, 1366, 1440, 1536, 1920)  # half of the windows have one, and the rest any between


def slot_boxes(window_width: int) -> np.ndarray:
    """An ad and ten results, one below the other, which grow with the window."""
    left, right = 0.14 * window_width, 0.61 * window_width
    return np.array([(left, 150 + 140 * n, right, 260 + 140 * n) for n in range(11)])


def wander(number: int) -> Recording:
    """A random walk over the slots, with some scrolling and a moment away. Each participant makes three."""
    rng, ad = np.random.default_rng(number), ADS[number % len(ADS)]
    common = COMMON_WIDTHS_PX[number // 2 % len(COMMON_WIDTHS_PX)]
    width = int(rng.integers(COMMON_WIDTHS_PX[0], COMMON_WIDTHS_PX[-1])) if number % 2 else common
    names = [ad, *(f"organic_result:{index}" for index in range(10))]
    slots = Slots.fixed(dict(zip(names, slot_boxes(width), strict=True)))
    kinds = np.full(EVENTS, Kind.MOVE)
    kinds[100:120], kinds[150], kinds[151], kinds[-1] = Kind.SCROLL, Kind.BLUR, Kind.FOCUS, Kind.CLICK
    is_scroll = kinds == Kind.SCROLL
    offset = 25 * is_scroll.cumsum()
    x, y = np.abs(rng.normal(0, 10, (2, EVENTS)).cumsum(axis=1) + 400).clip(max=799)
    events = Events.of(np.arange(EVENTS) * 40, kinds, x * ~is_scroll, y * ~is_scroll + offset)
    person = number // len(ADS)
    about = {"stimulus": "page", "condition": ad, "traits": {"age": str(18 + person % 52)}}
    window, page = (width, 800), (width, PAGE_HEIGHT_PX)
    return Recording(f"r{number}", f"p{person}", events, window, page, slots, **about)


def add_study(store: Store, size: int) -> Study:
    study = create_study(store, f"study-{size}")
    add_recordings(store, study, map(wander, range(size)))
    score_pending(store, study)
    return study


def seconds(work: Callable[[], object], times: int = 7) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(times))


def with_statsmodels(data: Data) -> None:
    from statsmodels.formula.api import ols

    ads = data.slots[data.slots.is_ad]
    fit = ols("p_noticed ~ 0 + condition", ads).fit("pinv", "cluster", {"groups": ads.participant.cat.codes})
    fit.conf_int()
    fit.t_test(np.array([a - b for a, b in combinations(np.eye(len(ADS)), 2)]))


def with_heedlab(data: Data) -> None:
    ads = data.slots[data.slots.is_ad]
    groups = group_means(data, ads, "condition", "p_noticed")
    rates_of(groups)
    differences_of(groups)


def print_comparison(
    job: str, size: int, ours: Callable[[], object], peer: str, theirs: Callable[[], object]
) -> None:
    mine, other = seconds(ours), seconds(theirs)
    print(f"| {job} | {size:,} | {mine * 1000:,.1f} | {peer} | {other * 1000:,.1f} | {other / mine:.1f}× |")


def compare(store: Store, size: int) -> None:
    study = add_study(store, size)
    data = load_data(store, study)
    ours, theirs = partial(with_heedlab, data), partial(with_statsmodels, data)
    print_comparison("compare conditions", size, ours, "statsmodels", theirs)
    for job, work in {
        "read the study": lambda: load_data(Store(store.folder), study),  # a new Store has kept nothing
        "every section, with its tables": lambda: [dict(one.tables) for one in summarise(data).sections],
        "a snapshot for share links": lambda: preview(store, study),
        "report with all maps": lambda: report(store, data),
    }.items():
        print(f"| {job} | {size:,} | {seconds(work, 1) * 1000:,.0f} | | | |")


def main() -> None:
    print("| job, on simulated recordings | recordings | CPU ms | peer | its CPU ms | ratio |")
    print("|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        for size in SIZES:
            compare(store, size)
        store.close()


if __name__ == "__main__":
    main()
