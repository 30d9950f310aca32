"""The commands' part of `benchmarks.interfaces`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.interfaces_studies import Timing
from core.base.paths import ROOT
from core.studies.samples import READING, sample_design
from core.workflows.exports import EXPORTS

# Each runs in a scratch folder, and may read what an earlier one wrote there.
COMMANDS = (
    "--help",
    "study list",
    "models list",
    *(f"export --study search --format {kind} --out {kind}{form.suffix}" for kind, form in EXPORTS.items()),
    "import archive.zip --study restored --data restored",
    "import csv.zip --study imported --data imported",
    "predict --study search --out estimates.csv",
    "report --study search --out report.html",
    "backup copy",
    "keywords text.txt",
    "keywords --study reading",
    "study plan experiment",
    "report --study experiment --out experiment.html",
    "auction",
    "auction --study search",
)
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
RSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


def time_commands(data: Path) -> Iterator[Timing]:
    """Each command in a new process, from start to exit, with its peak memory."""
    environment = os.environ | {"HEEDLAB_DATA": str(data.resolve()), "PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "text.txt").write_text(sample_design(READING).stimuli[0].body, "utf-8")
        for command in COMMANDS:
            call = [sys.executable, "-c", TIMER, sys.executable, "-m", "dashboard.cli", *command.split()]
            done = subprocess.run(call, cwd=scratch, env=environment, capture_output=True, text=True)
            assert not done.returncode, done.stderr
            seconds, cpu_s, peak = map(float, done.stdout.split())
            shown = command.partition(" --out")[0].partition(" --data")[0]
            yield Timing(f"`heedlab {shown}`", seconds, cpu_s, peak / RSS_PER_MB)
