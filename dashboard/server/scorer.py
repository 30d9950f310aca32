"""Scores recordings in the background as they finish, and clears away killed imports and erased bytes."""

import logging
import os
import subprocess
import sys
import threading

from core.store.database import Store
from core.store.kept import forget_rewritten
from core.store.scores import pending_ids
from core.store.staging import discard_abandoned
from core.store.studies import list_studies
from core.workflows.scoring import keep_to_one_model, score_pending
from dashboard.server.children import join_parent, start_child

INTERVAL_S = 1.0
MOST_IN_SERVER = 500  # recordings of one study that are under way, or wait to be scored
NICENESS = 5  # a batch's sender is waiting, and a score can be late
IDLE_S = 60.0  # of silence, after which a recording that never ended is scored as it stands


def keep_scoring(store: Store, stop: threading.Event, in_server: bool = True) -> None:
    """A thread of the server scores until there is much to do. From then on a child process does."""
    child: subprocess.Popen[bytes] | None = None
    reported: set[str] = set()
    revisions: dict[int, int] = {}  # at which each study was last checked for estimates of several models

    def report(error: Exception) -> None:
        if str(error) not in reported:
            logging.getLogger(__name__).error("Scoring failed and will be tried again: %s", error)
        reported.add(str(error))

    while not stop.wait(INTERVAL_S):
        try:
            discard_abandoned(store)
            store.finish_purge()
            forget_rewritten(store)
            studies = list_studies(store)
        except Exception as error:
            report(error)
            continue
        if child and child.poll() is None:
            continue
        for study in studies:
            try:
                if in_server and len(pending_ids(store, study, idle_s=0)) > MOST_IN_SERVER:
                    child = start_child(__name__, store)
                    break
                # An import, or an earlier release, may have mixed them with nothing left to score.
                if (
                    not score_pending(store, study, idle_s=IDLE_S)
                    and revisions.get(study.id) != study.revision
                ):
                    keep_to_one_model(store, study)
                    revisions[study.id] = study.revision
            except Exception as error:
                report(error)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
    keep_scoring(join_parent()[0], threading.Event(), in_server=False)
