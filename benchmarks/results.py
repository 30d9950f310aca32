"""A study's results, against statsmodels for the comparisons and NumPy with SciPy for a map."""

import io
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from PIL import Image
from scipy.ndimage import gaussian_filter

from core.base.intervals import differences_of, rates_of
from core.recordings.recording import Events, Kind, Recording, Slots
from core.results.data import Data
from core.results.evidence import group_means
from core.results.layers import LAYERS, LONGEST_REST_MS
from core.results.maps import CELL_PX, draw_map, pictures
from core.results.summary import summarise
from core.store.adding import add_recordings
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.studies import create_study
from core.workflows.maps import make_map, sample_for
from core.workflows.results import load_data
from core.workflows.scoring import score_pending
from core.workflows.sharing.snapshots import preview
from dashboard.report.document import report

SIZES = (30, 3000)
ADS = ("native_ad:0", "dd_top:0", "dd_right:0")
MOVES = 200
PAGE = {"width": 1280, "height": 1800}


def wander(number: int) -> Recording:
    """A random walk over an ad and ten results. Each participant makes three."""
    rng, ad = np.random.default_rng(number), ADS[number % len(ADS)]
    names = [ad, *(f"organic_result:{index}" for index in range(10))]
    slots = Slots.fixed({name: (180, 150 + 140 * n, 780, 260 + 140 * n) for n, name in enumerate(names)})
    x, y = np.abs(rng.normal(0, 15, (2, MOVES)).cumsum(axis=1) + 400)
    events = Events.of(np.arange(MOVES) * 40, [*[Kind.MOVE] * (MOVES - 1), Kind.CLICK], x, y)
    person = number // len(ADS)
    about = {"stimulus": "page", "condition": ad, "traits": {"age": str(18 + person % 52)}}
    return Recording(f"r{number}", f"p{person}", events, (1280, 800), (1280, 1800), slots, **about)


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


def dwell_points(store: Store, data: Data) -> list[np.ndarray]:
    """For each recording that a map samples, rows of x, y and the share of its time spent there.

    Unlike Heedlab's, these are not carried between layouts, and take no notice of scrolling or of absence.
    """
    points = []
    for one in load_recordings(store, data.study, sample_for(data.recordings, "cursor").recording, bare=True):
        ms = np.minimum(np.diff(one.events.t, append=one.duration), LONGEST_REST_MS)
        points.append(np.column_stack([one.events.x, one.events.y, ms / ms.sum()]))
    return points


def histogram_png(points: list[np.ndarray]) -> bytes:
    """The same grid and blur as Heedlab's, in Matplotlib's colours, as a PNG to lay over the page."""
    x, y, weight = np.concatenate(points).T
    sides = PAGE["height"], PAGE["width"]
    bins, extent = [side // CELL_PX for side in sides], [(0, side) for side in sides]
    grid = np.histogram2d(y, x, bins, extent, weights=weight)[0]
    grid = gaussian_filter(grid, LAYERS["cursor"].blur_px / CELL_PX, mode="constant")
    level = (grid / grid.max()) ** LAYERS["cursor"].gamma
    file = io.BytesIO()
    Image.fromarray(colormaps["plasma_r"](level, alpha=level, bytes=True)).save(file, "png")
    return file.getvalue()


def compare(store: Store, size: int) -> None:
    study = create_study(store, f"study-{size}")
    add_recordings(store, study, map(wander, range(size)))
    score_pending(store, study)
    data = load_data(store, study)
    points = dwell_points(store, data)
    jobs = {
        "compare conditions": (lambda: with_heedlab(data), "statsmodels", lambda: with_statsmodels(data)),
        "points to a map's picture": (
            lambda: pictures([draw_map("cursor", "", PAGE, points)]),
            "histogram2d, gaussian_filter, Matplotlib",
            lambda: histogram_png(points),
        ),
        "stored recordings to a map's picture": (
            lambda: pictures([make_map(store, data, "cursor")]),
            "the same, with no alignment or scrolling",
            lambda: histogram_png(dwell_points(store, data)),
        ),
    }
    for job, (ours, peer, theirs) in jobs.items():
        mine, other = seconds(ours), seconds(theirs)
        print(
            f"| {job} | {size:,} | {mine * 1000:,.1f} | {peer} | {other * 1000:,.1f} | {other / mine:.1f}× |"
        )
    for job, work in {
        "read the study": lambda: load_data(Store(store.folder), study),  # a new Store has kept nothing
        "every section": lambda: summarise(data),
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
