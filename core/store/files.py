"""A study's files: saved pages and screenshots. A file is never changed once it is stored."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import select

from core.store.database import Store, upsert
from core.store.schema import files
from core.studies.study import Study

SCREENSHOTS = "screenshots/"  # how the names of the files that belong to one recording begin


def screenshot_name(recording: str) -> str:
    """The name of a recording's own screenshot, which shows its whole page at the width of its window."""
    return f"{SCREENSHOTS}{recording}.png"


def pictured_recordings(store: Store, study: Study) -> list[str]:
    """The names of the recordings that have such a file."""
    names = [
        name for name in list_files(store, study) if name.startswith(SCREENSHOTS) and name.endswith(".png")
    ]
    return [name.removeprefix(SCREENSHOTS).removesuffix(".png") for name in names]


def add_file(store: Store, study: Study, name: str, body: bytes) -> None:
    """Keep a file, unless the name is taken. Put a digest in the name of anything that may be edited."""
    with store.write() as connection:
        row = {"study_id": study.id, "name": name, "body": body}
        connection.execute(upsert(connection, files).values(row).on_conflict_do_nothing())


def read_file(store: Store, study: Study, name: str) -> bytes | None:
    with store.read() as connection:
        return connection.scalar(
            select(files.c.body).where(files.c.study_id == study.id, files.c.name == name)
        )


def files_of(store: Store, study: Study) -> Callable[[str], bytes | None]:
    """A function that reads the study's files by name."""
    return partial(read_file, store, study)


def list_files(store: Store, study: Study) -> list[str]:
    with store.read() as connection:
        names = select(files.c.name).where(files.c.study_id == study.id).order_by(files.c.name)
        return list(connection.scalars(names))
