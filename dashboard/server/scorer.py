"""Scores recordings in the background as they finish, and clears away killed imports and erased bytes."""

import logging
import threading

from core.store.database import Store
from core.store.kept import forget_rewritten
from core.store.staging import discard_abandoned
from core.store.studies import list_studies
from core.workflows.scoring import keep_to_one_model, score_pending

INTERVAL_S = 1.0
IDLE_S = 60.0  # of silence, after which a recording that never ended is scored as it stands


def keep_scoring(store: Store, stop: threading.Event) -> None:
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
        for study in studies:
            try:
                # An import, or an earlier release, may have mixed them with nothing left to score.
                if (
                    not score_pending(store, study, idle_s=IDLE_S)
                    and revisions.get(study.id) != study.revision
                ):
                    keep_to_one_model(store, study)
                    revisions[study.id] = study.revision
            except Exception as error:
                report(error)
