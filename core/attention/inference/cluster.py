"""`map` on a Dask cluster. Grids, searches and bulk scoring take it in place of the built-in one."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import cache, partial
from itertools import count, islice
from typing import Any

from core.attention.inference.gpus import take_gpu, usable_gpus
from core.attention.inference.runtime import check_device
from core.base.cores import Mapper, call_pickled
from core.base.errors import HeedlabError
from core.base.extras import how_to_add

CONNECT_S = 10
WAIT_FOR_WORKERS_S = 120
LEASE_WAIT_S = 0.2  # for one card, before the next is tried
GPU = "GPU"  # the resource, as in `dask worker --resources GPU=1`


@contextmanager
def workers(scheduler: str | None, device: str = "auto", ordered: bool = True) -> Iterator[Mapper]:
    """The built-in `map`, or one that runs on the scheduler's workers, on those with a GPU if any has one."""
    check_device(device)
    if not scheduler:
        yield map
        return
    try:
        import distributed
    except ImportError as error:
        raise HeedlabError(f"--scheduler needs Dask. {how_to_add('cluster')}") from error
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_S)
    except (OSError, ValueError) as error:
        raise HeedlabError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_S)
        except TimeoutError as error:
            raise HeedlabError(f"No worker has joined. Start one: dask worker {scheduler}") from error
        joined = client.scheduler_info(n_workers=-1)["workers"].values()
        gpu = device != "cpu" and any(GPU in worker["resources"] for worker in joined)
        if device == "cuda" and not gpu:
            raise HeedlabError(f"No worker offers a GPU. Start one with --resources {GPU}=1.")
        try:
            yield partial(_map, client, {GPU: 1} if gpu else None, ordered)
        except distributed.KilledWorker as error:
            raise HeedlabError("A task ended every worker that tried it; it may need more memory.") from error
        except distributed.client.FutureCancelledError as error:
            raise HeedlabError(f"The scheduler at {scheduler} went away.") from error


def _map(
    client: Any,
    resources: dict[str, int] | None,
    ordered: bool,
    function: Callable[[Any], Any],
    items: Iterable[Any],
) -> Iterator[Any]:
    """Run the function on the cluster for each item.

    A list is sent all at once. Of a stream, only a few items for each worker are under way, so that memory
    stays flat.
    """
    from distributed import wait

    def submit(*arguments: Any, **options: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(*arguments, pure=False, **options)

    # The function and its data travel once, as a task: scattered data would die with its worker.
    shared = submit(bytes, pickle.dumps(function))
    stream = iter(items)
    running: list[Any] = []
    while True:
        room = len(items) if isinstance(items, Sized) else 2 * sum(client.nthreads().values()) + 2
        for item in islice(stream, max(room - len(running), 0)):
            running.append(submit(_call, shared, pickle.dumps(item), bool(resources), resources=resources))
        if not running:
            return
        if not ordered:
            wait(running, return_when="FIRST_COMPLETED")
            running.sort(key=lambda future: not future.done())
        yield running.pop(0).result()


def _call(function: bytes, item: bytes, on_gpu: bool) -> Any:
    if on_gpu:
        _lease_gpu()
    return call_pickled(function, pickle.loads(item))


@cache
def _lease_gpu() -> Any:
    """Give this worker a card that no other has or, if there are more workers than cards, a least used one.

    A Dask resource is only a number, so workers on one machine would otherwise all take its first card.
    The cache keeps the lease, which lapses when the worker dies.
    """
    from distributed import Semaphore

    try:
        gpus = usable_gpus()
    except HeedlabError:
        return None  # the task then falls back on the CPU or, if it asked for CUDA, fails with the cause
    offers = ((gpu, Semaphore(name=f"heedlab-{gpu.uuid}-{sharer}")) for sharer in count() for gpu in gpus)
    gpu, lease = next((gpu, lease) for gpu, lease in offers if lease.acquire(timeout=LEASE_WAIT_S))
    take_gpu(gpu)
    return lease
