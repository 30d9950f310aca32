"""`heedlab erase`."""

from typing import Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, StudyName, open_store


def erase(
    participant: Annotated[str, typer.Argument(help="Their name in the study, or their platform ID.")],
    study: StudyName,
    data: Data = None,
    database: Database = None,
) -> None:
    """Delete one participant's recordings, answers and identifiers, for good."""
    from core.store.erasure import erase_participant
    from core.store.studies import get_study

    store = open_store(data, database)
    if not erase_participant(store, get_study(store, study), participant):
        raise HeedlabError(f"'{study}' has no participant called '{participant}'.")
    print(f"Erased {participant}.")
    if store.is_purge_due:
        print("An export or a backup is reading the store. The old bytes are overwritten once it ends.")
