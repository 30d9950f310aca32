"""`heedlab erase`."""

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, ParticipantName, StudyName, store_and_study


def erase(
    participant: ParticipantName,
    study: StudyName,
    data: Data = None,
    database: Database = None,
) -> None:
    """Delete one participant's recordings, answers and identifiers, for good."""
    from core.store.erasure import erase_participant

    store, found = store_and_study(study, data, database)
    if not erase_participant(store, found, participant):
        raise HeedlabError(f"'{study}' has no participant called '{participant}'.")
    print(f"Erased {participant}.")
    if store.is_purge_due:
        print("An export or a backup is reading the store. The old bytes are overwritten once it ends.")
