"""Studies and their designs.

The code of designs takes a fifth of a second to import, so it loads only when one is read or written.
"""

import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
from sqlalchemy import Connection, Select, delete, func, insert, literal, select, update

from core.base.errors import HeedlabError
from core.base.names import NAME_PATTERN
from core.store.database import Store
from core.store.files import SCREENSHOTS
from core.store.kept import forget_rewritten
from core.store.revisions import note_edit, touch
from core.store.schema import designs, files, participants, recordings, studies
from core.studies.quality import Rules
from core.studies.study import State, Study

if TYPE_CHECKING:
    from core.studies.design import Design

HIDDEN_PREFIX = "."  # begins the name of a study in which an import is being built; see core.store.staging
_VISIBLE = ~studies.c.name.startswith(HIDDEN_PREFIX)


def list_studies(store: Store) -> list[Study]:
    with store.read() as connection:
        return _studies(connection, _QUERY.where(_VISIBLE).order_by(studies.c.id))


def find_study(store: Store, name: str) -> Study | None:
    with store.read() as connection:
        return next(iter(_studies(connection, _QUERY.where(_VISIBLE, studies.c.name == name))), None)


def get_study(store: Store, name: str) -> Study:
    if study := find_study(store, name):
        return study
    names = ", ".join(study.name for study in list_studies(store)) or "none"
    raise HeedlabError(f"There is no study called '{name}' in {store.folder}. Studies there: {names}.")


def hidden_study(store: Store, name: str) -> Study:
    """The study in which an import is being built, which `get_study` does not find."""
    with store.read() as connection:
        return _studies(connection, _QUERY.where(studies.c.name == name))[0]


def busiest_study(store: Store) -> str:
    """The name of the study with most scored recordings, a real one before a simulated one."""
    scored = select(studies.c.name).join(recordings).where(_VISIBLE, recordings.c.model.is_not(None))
    ranked = scored.group_by(studies.c.id).order_by(studies.c.simulated, func.count().desc(), studies.c.id)
    with store.read() as connection:
        return connection.scalar(ranked) or ""


def recording_counts(store: Store) -> dict[str, int]:
    """How many scored recordings each study has, by name, for those with any. Previews are left out."""
    joined = studies.join(participants).join(recordings, recordings.c.participant_id == participants.c.id)
    scored = select(studies.c.name, func.count()).select_from(joined)
    scored = scored.where(_VISIBLE, recordings.c.model.is_not(None), ~participants.c.preview)
    with store.read() as connection:
        return {row[0]: row[1] for row in connection.execute(scored.group_by(studies.c.name))}


def check_study_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise HeedlabError(
            f"'{name}' cannot name a study: it goes into a link, so use up to 64 letters, digits, - and _. "
            "Begin with a letter or a digit."
        )


def create_study(store: Store, name: str, design: "Design | None" = None, **columns: Any) -> Study:
    """Make a study: a draft if it has a design, and else a closed study to import into.

    `columns` sets further columns of the table `studies`.
    """
    check_study_name(name)
    with store.write() as connection:
        if connection.scalar(select(studies.c.id).where(studies.c.name == name)):
            raise HeedlabError(f"There is already a study called '{name}'.")
        values = {"name": name, "state": "draft" if design else "closed", "created_at": time.time()} | columns
        study_id = connection.scalar(insert(studies).values(values).returning(studies.c.id))
        if design:
            connection.execute(insert(designs).values(study_id=study_id, body=_encode(design)))
    return get_study(store, name)


def copy_study(store: Store, study: Study, name: str) -> Study:
    """Make a draft with the same design, files and rules as this study, and no participants."""
    design = current_design(store, study)
    if design is None:
        raise HeedlabError(f"'{study.name}' was imported, so it has no design to copy.")
    rules = msgspec.to_builtins(study.rules)
    copy = create_study(store, name, design, rules=rules, model=study.model, slot_names=study.slot_names)
    its_files = select(literal(copy.id), files.c.name, files.c.body).where(files.c.study_id == study.id)
    its_files = its_files.where(~files.c.name.startswith(SCREENSHOTS))  # those are participants' data
    with store.write() as connection:
        connection.execute(insert(files).from_select(["study_id", "name", "body"], its_files))
    return copy


def delete_study(store: Store, study: Study) -> None:
    with store.write() as connection:
        connection.execute(delete(studies).where(studies.c.id == study.id))
    forget_rewritten(store)
    store.purge()


def set_state(store: Store, study: Study, state: State) -> None:
    if study.design_id is None and state != "closed":
        raise HeedlabError(f"'{study.name}' was imported, so it has no design to run.")
    if study.simulated and state != "closed":
        raise HeedlabError(f"'{study.name}' is simulated. Copy it to run its design with real people.")
    with store.write() as connection:
        note_edit(connection, study.id, state=state)


def set_rules(store: Store, study: Study, rules: Rules) -> None:
    with store.write() as connection:
        note_edit(connection, study.id, rules=msgspec.to_builtins(rules))


def set_slot_names(store: Store, study: Study, names: dict[str, str]) -> None:
    with store.write() as connection:
        note_edit(connection, study.id, slot_names=names)


def save_design(store: Store, study: Study, design: "Design") -> None:
    """Make this the design for new participants. Those who have begun keep theirs.

    If it renames a page, a factor or a level, everything that was collected takes the new name too.
    """
    from core.store.renaming import designs_in_use, rename_rows
    from core.studies.renaming import renaming

    body = _encode(design)
    before = current_design(store, get_study(store, study.name))
    if design == before:
        return
    names = renaming(before, design) if before else None
    with store.write() as connection:
        touch(connection, study.id)
        if names:
            # Servers cache designs, so none is changed. Those who began under one move to a renamed copy.
            for design_id in designs_in_use(connection, study.id):
                old = _read_design(connection, design_id)
                new = names.of_design(old)
                rename_rows(connection, design_id, old, new, names)
                theirs = update(participants).where(participants.c.design_id == design_id)
                connection.execute(theirs.values(design_id=_add_design(connection, study, _encode(new))))
        _add_design(connection, study, body)


def _add_design(connection: Connection, study: Study, body: str) -> int:
    added = insert(designs).values(study_id=study.id, body=body).returning(designs.c.id)
    return connection.execute(added).scalar_one()


def current_design(store: Store, study: Study) -> "Design | None":
    """The design that a newcomer would get, or None if the study was imported."""
    return None if study.design_id is None else get_design(store, study.design_id)


@lru_cache(maxsize=64)
def get_design(store: Store, design_id: int) -> "Design":
    with store.read() as connection:
        return _read_design(connection, design_id)


def design_title(store: Store, design_id: int) -> str:
    """A design's title, without loading the design."""
    with store.read() as connection:
        return msgspec.json.decode(_body(connection, design_id))["title"]


def _read_design(connection: Connection, design_id: int) -> "Design":
    return _decode(_body(connection, design_id))


def _body(connection: Connection, design_id: int) -> str:
    return connection.execute(select(designs.c.body).where(designs.c.id == design_id)).scalar_one()


def _decode(body: str | bytes) -> "Design":
    from core.studies.design import Design

    return msgspec.json.decode(body, type=Design)


def _encode(design: "Design") -> str:
    """Turn a design into JSON, and refuse one that could not be read back.

    A design's constraints are checked only when it is decoded.
    """
    body = msgspec.json.encode(design)
    try:
        _decode(body)
    except msgspec.ValidationError as error:
        raise HeedlabError(f"The design cannot be saved: {error}") from error
    return body.decode()


_NEWEST_DESIGN = select(func.max(designs.c.id)).where(designs.c.study_id == studies.c.id).scalar_subquery()
_COLUMNS = [column for column in studies.c if column is not studies.c.rewritten_at]
_QUERY = select(*_COLUMNS, _NEWEST_DESIGN.label("design_id"))


def _studies(connection: Connection, query: Select[Any]) -> list[Study]:
    rows = connection.execute(query).mappings()
    return [Study(**{**row, "rules": msgspec.convert(row["rules"], Rules)}) for row in rows]
