import os
import subprocess
import sys
import time
from itertools import count, islice

import loky
import psutil
import pytest

from core.base import cores
from core.base.cores import all_cores
from core.base.errors import HeedlabError
from core.base.paths import ROOT

pytestmark = pytest.mark.skipif(loky.cpu_count() < 2, reason="needs two cores")


def with_process(number):
    time.sleep(0.01)
    return number, os.getpid()


def in_a_worker(parent):
    time.sleep(0.01)
    if os.getpid() != parent:
        raise HeedlabError("Raised in a worker.")


def test_a_short_job_starts_no_worker():
    before = set(psutil.Process().children())
    with all_cores() as mapper:
        assert list(mapper(abs, [-1, -2])) == [1, 2]
        assert set(psutil.Process().children()) == before


def test_a_long_job_is_shared_in_order_and_read_only_as_needed():
    stream, results = count(), []
    with all_cores() as mapper:
        for number, process in mapper(with_process, stream):
            results.append(number)
            if process != os.getpid():
                break
    assert results == list(range(len(results)))
    assert next(stream) <= len(results) + cores.MAX_UNDELIVERED + 1
    assert not psutil.pid_exists(process)


def test_a_workers_error_and_its_death_reach_the_caller():
    with pytest.raises(HeedlabError, match="worker process was ended"), all_cores() as mapper:
        with pytest.raises(HeedlabError, match="Raised in a worker"):
            list(mapper(in_a_worker, (os.getpid() for _ in count())))
        for _, process in islice(mapper(with_process, count()), 10_000):
            if process != os.getpid() and psutil.pid_exists(process):
                psutil.Process(process).kill()


def test_a_worker_that_ends_before_it_has_read_a_large_model_is_not_waited_for():
    script = """
import itertools
from core.base import cores
cores.SETTINGS["PYTHONHOME"] = "nowhere"  # so Python ends as it starts, as it does at an early Ctrl+C
with cores.all_cores(start_with=bytes(1_000_000)) as mapper:
    all(mapper(abs, itertools.repeat(1)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT, timeout=60
    )
    assert "A worker process was ended" in done.stderr


def test_workers_give_the_same_estimates_to_a_script_with_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        """
import itertools, os, functools
from core.attention.inference.estimates import estimate
from core.attention.inference.model import shipped_model
from tests.core.attention.made import people
print("began")
model, recordings = shipped_model("cpu"), people(20)
expected = estimate(model, recordings)
from tests.core.base.test_cores import estimate_here
with model.cores() as mapper:
    for table, process in mapper(functools.partial(estimate_here, model), itertools.repeat(recordings)):
        if process != os.getpid():
            print(table.equals(expected))
            break
"""
    )
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert (done.stdout.split(), done.stderr) == (["began", "True"], "")


def estimate_here(model, recordings):
    from core.attention.inference.estimates import estimate

    return estimate(model, recordings), os.getpid()
