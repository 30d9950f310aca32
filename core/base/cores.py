"""A `map` that uses all of this machine's cores, once a job has turned out to be long enough to gain."""

import pickle
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from core.base.errors import HeedlabError

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Any]  # as `map`

ALONE_S = 0.2  # a job that takes less than this starts no workers
MAX_WORKERS = 7  # one process reads for all of them, and cannot keep more busy
QUEUED_EACH = 3  # items for each worker, so that none waits while the caller is at work on one
MAX_UNDELIVERED = 64  # results that wait behind a slow one; this keeps memory flat
IDLE_S = 60  # after this a worker ends, as it must if its parent was killed
# Each worker takes one core. loky restarts one that has grown by 300 MB, which a large model does at once.
SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "8e9"}


@contextmanager
def all_cores(start_with: object = None) -> Iterator[Mapper]:
    """Gives a lazy `map` that keeps the order. Its functions, items and results must be picklable.

    The caller does the work itself while the workers start, and whenever all of them are busy.
    For a job that is known to be long, pass as `start_with` what the workers will need, such as a model.
    They then start at once, and import what it is made of while the caller reads its input.
    """
    pool = _Pool()
    try:
        if start_with is not None:
            pool.start(pickle.dumps(start_with))
        yield pool.map
    except BrokenExecutor as error:
        raise HeedlabError("A worker process was ended. The machine may be short of memory.") from error
    finally:
        pool.close()


def call_pickled(function: bytes, item: Any) -> Any:
    """Call a pickled function. It is unpickled only once, so that a worker loads a model only once."""
    return _unpickled(function)(item)


@lru_cache(maxsize=2)
def _unpickled(function: bytes) -> Callable[[Any], Any]:
    return pickle.loads(function)


class _Pool:
    """Does the work in this process at first, and shares it with workers once they have started."""

    def __init__(self) -> None:
        self._alone_s = 0.0
        self._workers = 0
        self._executor: Any = None
        self._started: Future[None] | None = None

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        results: deque[Future[Any]] = deque()
        pickled = b""
        for item in items:
            if self._executor or self._alone_s >= ALONE_S:
                pickled = pickled or pickle.dumps(function)
                self.start(pickled)
            if self._has_room(results):
                results.append(self._executor.submit(call_pickled, pickled, item))
            else:
                results.append(self._do_here(function, item))
            while results and (results[0].done() or len(results) > MAX_UNDELIVERED):
                yield results.popleft().result()
        while results:
            yield results.popleft().result()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)

    def _has_room(self, results: Iterable[Future[Any]]) -> bool:
        if self._started is None or not self._started.done():
            return False
        return sum(not result.done() for result in results) < QUEUED_EACH * self._workers

    def _do_here(self, function: Callable[[Any], Any], item: Any) -> Future[Any]:
        began = time.perf_counter()
        result: Future[Any] = Future()
        result.set_result(function(item))
        self._alone_s += time.perf_counter() - began
        return result

    def start(self, needed: bytes) -> None:
        """Start the workers, unless they have been. They begin by unpickling what is `needed`."""
        # Unlike the standard library's workers, loky's do not run the user's own script again.
        import loky

        if self._executor or loky.cpu_count() < 2:
            return
        self._workers = min(loky.cpu_count() - 1, MAX_WORKERS)
        self._executor = loky.ProcessPoolExecutor(
            self._workers, timeout=IDLE_S, initializer=_ignore_ctrl_c, env=SETTINGS
        )
        # As an argument of the initializer, a model would fill the pipe to a new worker. This process would
        # then wait for the worker to read it, and for ever if Ctrl+C had ended the worker first.
        self._started, *_ = [self._executor.submit(_load, needed) for _ in range(self._workers)]


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it is for the parent, which then ends its workers


def _load(needed: bytes) -> None:
    _unpickled(needed)
