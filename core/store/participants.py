"""Who takes part in a live study: admitting and finding them."""

import random
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from core.store.bulk import insert_all
from core.store.database import Store
from core.store.places import NoPlaceError, finishers_of, holders_to_replace, taken_places
from core.store.renaming import designs_in_use
from core.store.revisions import revision_of, touch, touch_lightly
from core.store.schema import participants, studies, turns
from core.store.studies import current_design, get_design
from core.studies.assignment import Place, Turn, assign, preview_place
from core.studies.design import Design
from core.studies.study import Study

PREVIEW_LIFE_S = 24 * 3600  # an older preview is deleted when the next one begins


@dataclass(frozen=True)
class Participant:
    """A row of the table `participants`, whose columns `core.store.schema` explains, with their turns."""

    id: int
    study_id: int
    name: str
    token: str
    external_id: str | None
    parameters: Mapping[str, str]
    design_id: int
    status: str
    reason: str
    screen: int
    away: bool
    preview: bool
    turns: tuple[Turn, ...]


def find_participant(store: Store, study: Study, **by: str) -> Participant | None:
    """Find someone by `token` or by `external_id`."""
    with store.read() as connection:
        return _find(connection, study, by)


def admit(
    store: Store,
    study: Study,
    token: str,
    external_id: str | None = None,
    parameters: Mapping[str, str] | None = None,
    screened_out: str = "",
) -> Participant:
    """Record someone who has consented, and give them a place. A second call finds the same person."""
    design = _design(store, study)
    earlier = _designs_in_use(store, study) if design.is_counterbalanced else {}
    finishers = finishers_of(store, study)
    with store.write() as connection:
        touch_lightly(connection, study.id)  # arrivals queue here, on every server
        by_id = _find(connection, study, {"external_id": external_id}) if external_id else None
        if known := by_id or _find(connection, study, {"token": token}):
            return known
        replaced = holders_to_replace(connection, study, design, has_id=bool(external_id))
        about = {"external_id": external_id, "parameters": dict(parameters or {})}
        if screened_out:
            return _insert(
                connection, study, token, None, status="screened_out", reason=screened_out, **about
            )
        taken = taken_places(connection, study, design, finishers, replaced, earlier)
        place = assign(design, taken, random.Random())
        return _insert(connection, study, token, place, status="active", **about)


def admit_preview(store: Store, study: Study, token: str, condition: str, stimulus: str) -> Participant:
    """Admit someone who never counts, starting in the given condition and on the given page, if any."""
    place = preview_place(_design(store, study), condition, stimulus)
    with store.write() as connection:
        stale = participants.c.started_at < time.time() - PREVIEW_LIFE_S
        connection.execute(
            delete(participants).where(participants.c.study_id == study.id, participants.c.preview, stale)
        )
        known = _find(connection, study, {"token": token})
        return known or _insert(connection, study, token, place, status="active", preview=True)


def count_decline(store: Store, study: Study) -> None:
    """Count someone who did not consent. Nothing else is kept of them."""
    with store.write() as connection:
        touch_lightly(connection, study.id, declined=studies.c.declined + 1)


def put_under_design(store: Store, study: Study) -> None:
    """Say that the study's added recordings were made on the pages of its design."""
    with store.write() as connection:
        touch(connection, study.id)
        connection.execute(
            update(participants).filter_by(study_id=study.id).values(design_id=study.design_id)
        )


def new_name(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(5)}"


def _design(store: Store, study: Study) -> Design:
    design = current_design(store, study)
    if design is None:
        raise NoPlaceError("closed")
    return design


def _designs_in_use(store: Store, study: Study) -> dict[int, Design]:
    with store.read() as connection:
        ids = designs_in_use(connection, study.id)
    return {design_id: get_design(store, design_id) for design_id in ids}


def _insert(
    connection: Connection, study: Study, token: str, place: Place | None, **columns: Any
) -> Participant:
    now = time.time()
    if place:
        columns |= {"condition": place.group, "sequence": place.sequence}
    added = insert(participants).values(
        study_id=study.id,
        name=new_name("p"),
        token=token,
        design_id=study.design_id,
        started_at=now,
        seen_at=now,
        revision=revision_of(study.id),
        **columns,
    )
    row = connection.execute(added.returning(*_COLUMNS)).mappings().one()
    planned = place.turns if place else ()
    turn_rows = [
        vars(turn) | {"participant_id": row["id"], "number": number, "hidden": ""}
        for number, turn in enumerate(planned)
    ]
    insert_all(connection, turns, turn_rows)
    return Participant(**row, turns=planned)


def _find(connection: Connection, study: Study, by: Mapping[str, str]) -> Participant | None:
    """The participant whose columns have these values. Their turns are read in the same query."""
    query = select(*_COLUMNS, *turns.c["stimulus", "condition", "levels", "practice", "hidden"])
    query = query.outerjoin_from(participants, turns).order_by(turns.c.number)
    query = query.where(participants.c.study_id == study.id, participants.c.token.is_not(None))
    rows = connection.execute(query.where(*(participants.c[key] == value for key, value in by.items()))).all()
    if not rows:
        return None
    planned = tuple(
        Turn(row.stimulus, row.condition, row.levels, row.practice, tuple(row.hidden.split()))
        for row in rows
        if row.stimulus is not None
    )
    return Participant(**{column.name: rows[0]._mapping[column] for column in _COLUMNS}, turns=planned)


_COLUMNS = [participants.c[name] for name in Participant.__dataclass_fields__ if name != "turns"]
