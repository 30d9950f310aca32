"""The screenshots that a researcher has added for live pages. Each is one of the study's files."""

from contextlib import suppress
from typing import Annotated

import msgspec
from sqlalchemy import ColumnElement, delete, insert

from core.store.database import Store
from core.store.files import list_files
from core.store.revisions import note_edit, touch
from core.store.schema import files
from core.studies.study import Study

FOLDER = "page-screenshots/"  # how the names of their files begin


class Screenshot(msgspec.Struct, frozen=True, order=True, array_like=True):
    """What a screenshot shows. A page has at most one for each condition and width."""

    page: str
    condition: str  # "" if it stands for every condition
    width: Annotated[int, msgspec.Meta(ge=1)]  # how much of the page it spans, in CSS pixels

    @property
    def file(self) -> str:
        return FOLDER + msgspec.json.encode(self).decode()


def list_screenshots(store: Store, study: Study) -> list[Screenshot]:
    found = []
    for name in list_files(store, study):
        if name.startswith(FOLDER):
            with suppress(msgspec.DecodeError):  # a design may bring a file with any name
                found.append(msgspec.json.decode(name.removeprefix(FOLDER), type=Screenshot))
    return sorted(found)


def save_screenshot(store: Store, study: Study, screenshot: Screenshot, body: bytes) -> None:
    """Keep the picture, in place of any that shows the same."""
    with store.write() as connection:
        note_edit(connection, study.id)
        connection.execute(delete(files).where(_is_file_of(study, screenshot)))
        connection.execute(insert(files).values(study_id=study.id, name=screenshot.file, body=body))


def remove_screenshot(store: Store, study: Study, screenshot: Screenshot) -> None:
    with store.write() as connection:
        touch(connection, study.id)
        connection.execute(delete(files).where(_is_file_of(study, screenshot)))
    store.purge()  # it may have been removed because it showed something private


def _is_file_of(study: Study, screenshot: Screenshot) -> ColumnElement[bool]:
    return (files.c.study_id == study.id) & (files.c.name == screenshot.file)
