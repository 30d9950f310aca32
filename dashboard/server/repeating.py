"""Doing a job in the background again and again, whatever goes wrong with it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Faults:
    """Logs each different fault of a job once, however often it comes back."""

    def __init__(self, job: str) -> None:
        self._job = job
        self._logged: set[str] = set()

    @contextmanager
    def survived(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if str(error) not in self._logged:
                logging.getLogger(__name__).error("%s failed and will be tried again: %s", self._job, error)
            self._logged.add(str(error))


def repeat(job: Callable[[], None], every_s: float, faults: Faults, stop: threading.Event) -> None:
    """Start the job at this interval until `stop` is set. If it takes longer, it starts again at once."""
    began = time.monotonic()
    while not stop.wait(began + every_s - time.monotonic()):
        began = time.monotonic()
        with faults.survived():
            job()
