"""Importing logs, beside a plain pandas loop that only reads them; and exporting.

The logs are the real ones in ../shared/data, copied under new names until there are as many as in the papers.
The long ones repeat each row, which gives about 1,000 rows a log.
"""

import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from core.store.database import Store
from core.store.studies import get_study
from core.workflows.exports import EXPORTS, export_study
from core.workflows.importing import import_path
from harness.shared_data import SHARED_DATA

LOGS = 3000
ROUNDS = 3


def evtrack_copies(source: Path, folder: Path, count: int, repeats: int = 1) -> None:
    folder.mkdir()
    logs = sorted((source / "logs").glob("*.csv"))
    for number in range(count):
        log = logs[number % len(logs)]
        header, *rows = log.read_bytes().splitlines(keepends=True)
        (folder / f"{number}.csv").write_bytes(header + b"".join(row * repeats for row in rows))
        shutil.copyfile(log.with_suffix(".xml"), folder / f"{number}.xml")


def adserp_copies(source: Path, folder: Path, count: int) -> None:
    trials = sorted(log.stem for log in (source / "mouse-movement-data").iterdir())
    for kind in source.iterdir():
        if kind.name.endswith("data"):
            (folder / kind.name).mkdir(parents=True)
            files = {file.stem: file for file in kind.iterdir()}
            for number in range(count):
                if file := files.get(trials[number % len(trials)]):
                    shutil.copyfile(file, folder / kind.name / f"{file.stem}-{number}{file.suffix}")


def pandas_evtrack(folder: Path) -> None:
    for log in folder.glob("*.csv"):
        pd.read_csv(log, sep=" ", on_bad_lines="skip")


def pandas_adserp(folder: Path) -> None:
    """Cursor and fixation logs. It leaves the boxes and the metadata unread."""
    for log in folder.glob("*-data/*.csv"):
        pd.read_csv(log)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main() -> None:
    if not SHARED_DATA.is_dir():
        print("Skipped: importing needs the real data in ../shared/data.")
        return
    cases: dict[str, tuple[str, Callable[[Path, Path, int], None], Callable[[Path], None], int]] = {
        "evtrack": ("yahoo-module", evtrack_copies, pandas_evtrack, LOGS),
        "evtrack-long": ("yahoo-module", partial(evtrack_copies, repeats=25), pandas_evtrack, LOGS // 10),
        "AdSERP": ("adserp", adserp_copies, pandas_adserp, LOGS // 3),
    }
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        store = Store(scratch / "store")
        print("| Logs | pandas, reading only | Heedlab, also storing and scoring | Ratio |")
        print("|---|---|---|---|")
        for name, (source, copy, loop, count) in cases.items():
            folder = scratch / name
            copy(SHARED_DATA / source, folder, count)
            rounds = [
                (seconds(loop, folder), seconds(import_path, store, folder, f"{name}-{number}"))
                for number in range(ROUNDS)
            ]
            theirs, ours = map(min, zip(*rounds, strict=True))
            print(f"| {count:,} {name} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f}x |")

        study = get_study(store, "AdSERP-0")
        print(f"\n| Export of the {LOGS // 3:,} AdSERP recordings | Time | Size |\n|---|---|---|")
        for kind, export in EXPORTS.items():
            out = scratch / f"{kind}{export.suffix}"
            taken = seconds(export_study, store, study, kind, out)
            print(f"| {export.title} | {taken:.2f} s | {out.stat().st_size / 1e6:.1f} MB |")
        store.close()


if __name__ == "__main__":
    main()
