import io
import os
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.attention.inference.bulk import write_estimates
from core.attention.inference.cluster import _lease_gpu, workers
from core.attention.inference.gpus import own_gpu
from core.attention.inference.model import shipped_model
from core.attention.training import train as training
from core.attention.training.grid import run_grid
from core.attention.training.papers import GridPlan
from core.attention.training.recipes import Recipe
from core.base.errors import HeedlabError
from core.base.paths import ROOT
from harness.server import wait_for
from tests.core.attention.inference import mock_driver
from tests.core.attention.made import people, source

distributed = pytest.importorskip("distributed")


def own_process(_):
    return os.getpid()


def own_card(_):
    return os.getpid(), own_gpu().index


def forget_lease():
    _lease_gpu.cache_clear()


async def offer_gpu(dask_worker):
    await dask_worker.set_resources(GPU=1)


@pytest.fixture(scope="module")
def local():
    """A real scheduler and two worker processes, on loopback."""
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        processes = [subprocess.Popen(command, cwd=ROOT) for _ in range(2)]
        try:
            wait_for(lambda: len(cluster.scheduler.workers) == 2)
            yield SimpleNamespace(scheduler_address=cluster.scheduler_address, processes=processes)
        finally:
            for process in processes:
                process.kill()
                process.wait()


def test_bulk_scoring_equals_the_local_one(local):
    made, here, there = people(300), io.BytesIO(), io.BytesIO()
    with workers(local.scheduler_address, "cpu") as mapper:
        tally = write_estimates(replace(shipped_model()), iter(made), there, mapper)
    assert tally == write_estimates(shipped_model(), made, here)
    assert there.getvalue() == here.getvalue()
    assert here.getvalue().count(b"\n") == 301


def test_a_search_runs_on_the_workers_and_equals_the_local_one(local):
    recipe = Recipe(
        family="forest", changes={"trees": 5, "features": [0.1, 0.2], "epsilon": 0}, split="60-10-30"
    )
    made, sent = source(people(50)), []
    with workers(local.scheduler_address, "cpu") as mapper:

        def counted(function, items):
            sent.extend(items)
            return mapper(function, items)

        report = training.evaluate(made, recipe, mapper=counted)
    assert len(sent) > 1
    assert report == training.evaluate(made, recipe)


def test_a_stream_is_read_only_as_fast_as_it_is_needed(local):
    stream = iter(range(-1000, 0))
    with workers(local.scheduler_address, "cpu") as mapper:
        assert next(mapper(abs, stream)) == 1000
    assert next(stream) < -990


def test_tasks_go_to_workers_that_offer_a_gpu(local):
    address = local.scheduler_address
    with pytest.raises(HeedlabError, match="No worker offers a GPU"), workers(address, "cuda"):
        pass
    with distributed.Client(address) as client:
        worker, pid = client.run(os.getpid).popitem()
        client.run(offer_gpu, workers=[worker])
        wait_for(lambda: client.scheduler_info()["workers"][worker]["resources"])
    with workers(address, "cuda") as mapper:
        assert set(mapper(own_process, range(8))) == {pid}


def test_workers_on_one_machine_take_a_card_each(local):
    with distributed.Client(local.scheduler_address) as client:
        client.run(mock_driver.install, [mock_driver.HOPPER, mock_driver.PASCAL, mock_driver.HOPPER])
        client.run(forget_lease)
        client.run(offer_gpu)
        wait_for(lambda: all(one["resources"] for one in client.scheduler_info()["workers"].values()))
    taken = set()
    with workers(local.scheduler_address, "cuda") as mapper:
        while len(dict(taken)) < 2:
            taken |= set(mapper(own_card, range(20)))
    assert sorted(card for _, card in taken) == [0, 2]


def test_a_scheduler_that_cannot_be_reached_is_named():
    with (
        pytest.raises(HeedlabError, match="Cannot reach a Dask scheduler at nonsense://"),
        workers("nonsense://127.0.0.1:1"),
    ):
        pass


def test_a_grid_equals_the_local_one_though_a_worker_is_killed(local, tmp_path):
    made, plan = (
        source(people(40)),
        GridPlan(families=["zeror", "heedlab"], changes={"updates": [3]}, split="folds"),
    )

    def kill_one(share, step, curves):
        if share:
            local.processes[0].kill()

    with workers(local.scheduler_address, "cpu", ordered=False) as mapper:
        report = run_grid(made, plan, tmp_path / "cluster", mapper=mapper, watch=kill_one)
    assert local.processes[0].wait()
    assert report == run_grid(made, plan, tmp_path / "local")
    assert all(result.figures for result in report.results)
