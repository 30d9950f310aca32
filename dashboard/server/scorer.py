"""Scores recordings in the background as they finish."""

import subprocess
import threading

from core.store.database import Store
from core.store.scores import pending_ids
from core.store.studies import list_studies
from core.studies.study import Study
from core.workflows.scoring import IDLE_S, keep_to_one_model, score_pending
from dashboard.server.children import give_way, join_parent, start_child
from dashboard.server.repeating import Faults, repeat

INTERVAL_S = 1.0
MOST_IN_SERVER = 500  # recordings of one study that are under way, or wait to be scored


def keep_scoring(store: Store, stop: threading.Event, in_server: bool = True) -> None:
    """A thread of the server scores until there is much to do. From then on a child process does."""
    faults = Faults("Scoring")
    child: subprocess.Popen[bytes] | None = None
    checked_at: dict[int, int] = {}  # the revision at which each study was last searched for mixed models

    def score(study: Study) -> None:
        scored = score_pending(store, study, idle_s=IDLE_S)
        # An import, or an earlier release, may have mixed two models' estimates with nothing left to score.
        if not scored and checked_at.get(study.id) != study.revision:
            keep_to_one_model(store, study)
            checked_at[study.id] = study.revision

    def score_every_study() -> None:
        nonlocal child
        if child and child.poll() is None:
            return
        for study in list_studies(store):
            with faults.survived():  # one study's fault must hold up no other
                if in_server and len(pending_ids(store, study, idle_s=0)) > MOST_IN_SERVER:
                    child = start_child(__name__, store)
                    give_way(child)  # a batch's sender is waiting, and a score can be late
                    return
                score(study)

    repeat(score_every_study, INTERVAL_S, faults, stop)


if __name__ == "__main__":
    keep_scoring(join_parent()[0], threading.Event(), in_server=False)
