"""Every command, Python call, page and endpoint, on simulated studies of 3,000 and 30,000 recordings.

`python -m benchmarks.interfaces 300 3000 --only pages` is a quicker run.
"""

import argparse
import inspect
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.interfaces_commands import time_commands
from benchmarks.interfaces_endpoints import time_endpoints
from benchmarks.interfaces_pages import time_pages
from benchmarks.interfaces_python import time_python
from benchmarks.interfaces_studies import STUDIES, Timing, add_study
from core.store.database import Store
from core.store.studies import find_study
from dashboard.navigation import VIEWS

# Each takes a data folder with STUDIES in it. Endpoints come last, since they add participants.
PARTS: dict[str, Callable[[Path], Iterator[Timing]]] = {
    "commands": time_commands,
    "python": time_python,
    "pages": time_pages,
    "endpoints": time_endpoints,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[3000, 30_000], help="recordings in a study")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the studies here for the next run")
    parser.add_argument("--cpu", action="store_true", help="Heedlab's CPU time, for a busy machine")
    parser.add_argument("--page", choices=VIEWS, action="append", help="time this page, and nothing else")
    options = parser.parse_args()
    parts = {name: PARTS[name] for name in options.only or PARTS}
    if options.page:
        parts = {"pages": partial(time_pages, paths=options.page)}
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: (options.keep or Path(scratch)) / str(size) for size in options.sizes}
        for size, folder in folders.items():
            with closing(Store(folder)) as store:
                for name in STUDIES:
                    if not find_study(store, name):
                        add_study(store, name, size)
        for name in parts:
            print(f"\n{inspect.getdoc(PARTS[name])}\n")
            _print_table(name, {size: list(parts[name](f)) for size, f in folders.items()}, options.cpu)


def _print_table(title: str, timings: dict[int, list[Timing]], cpu: bool) -> None:
    sizes = " | ".join(f"{size:,} recordings" for size in timings)
    print(f"| {title.capitalize()} | {sizes} | Growth |\n{'|---' * (len(timings) + 2)}|")
    for row in zip(*timings.values(), strict=True):
        seconds = [one.cpu_s if cpu else one.seconds for one in row]
        cells = (
            (f"{taken:.2f} s" if taken >= 0.1 else f"{taken * 1000:.1f} ms")
            + (f", {one.peak_mb:.0f} MB" if one.peak_mb else "")
            for one, taken in zip(row, seconds, strict=True)
        )
        growth = seconds[-1] / max(seconds[0], 1e-4)
        print(f"| {row[0].name} | {' | '.join(cells)} | {growth:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
