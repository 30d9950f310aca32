"""What Build keeps of a study between visits: changes that are not complete yet, and those to undo."""

from sqlalchemy import select

from core.store.database import Store, upsert
from core.store.schema import drafts
from core.studies.study import Study


def draft_version(store: Store, study: Study) -> int:
    """How many times the study's draft has been written."""
    with store.read() as connection:
        return connection.scalar(select(drafts.c.version).filter_by(study_id=study.id)) or 0


def read_draft(store: Store, study: Study) -> tuple[int, str]:
    """The draft's version and its body, which is empty if the study has never been edited on Build."""
    with store.read() as connection:
        row = connection.execute(select(*drafts.c["version", "body"]).filter_by(study_id=study.id)).first()
    return (row.version, row.body) if row else (0, "")


def write_draft(store: Store, study: Study, body: str) -> int:
    """Keep the draft, and give its new version."""
    with store.write() as connection:
        first = upsert(connection, drafts).values(study_id=study.id, version=1, body=body)
        written = first.on_conflict_do_update(
            index_elements=["study_id"], set_={"version": drafts.c.version + 1, "body": body}
        )
        return connection.execute(written.returning(drafts.c.version)).scalar_one()
