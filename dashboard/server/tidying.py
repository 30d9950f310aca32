"""Clearing away what killed imports left behind, and the last traces of whatever was erased."""

import threading

from core.store.database import Store
from core.store.kept import forget_rewritten
from core.store.staging import discard_abandoned
from dashboard.server.repeating import Faults, repeat

INTERVAL_S = 1.0


def keep_tidying(store: Store, stop: threading.Event) -> None:
    """The server's part: the store's files, and its own memory."""

    def tidy() -> None:
        forget_rewritten(store)
        store.finish_purge()
        discard_abandoned(store)

    repeat(tidy, INTERVAL_S, Faults("Tidying the store"), stop)


def keep_forgetting(store: Store, stop: threading.Event) -> None:
    """The dashboard's part: what was erased leaves its memory, even if nobody opens a page."""
    repeat(lambda: forget_rewritten(store), INTERVAL_S, Faults("Forgetting erased data"), stop)
