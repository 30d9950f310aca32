"""Who takes part in a live study: admitting and finding them."""

import random
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.schema import participants, recordings, studies
from core.store.studies import get_design, touch
from core.studies.assignment import Place, assign
from core.studies.design import Design
from core.studies.study import Study

PREVIEW_LIFE_S = 86_400


class NoPlaceError(HeedlabError):
    """The study takes nobody new. The message is for the participant."""


@dataclass(frozen=True)
class Participant:
    id: int
    study_id: int
    name: str
    token: str
    external_id: str | None
    design_id: int
    condition: str
    stimuli: tuple[str, ...]
    status: str
    reason: str
    screen: int
    preview: bool


def find_participant(store: Store, study: Study, **by: str) -> Participant | None:
    """By `token` or by `external_id`."""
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
    with store.write() as connection:
        touch(connection, study.id)  # arrivals queue here, on every server
        known = external_id and _find(connection, study, {"external_id": external_id})
        if known := known or _find(connection, study, {"token": token}):
            return known
        taken = _require_place(connection, study, design)
        return _insert(
            connection,
            study,
            token,
            Place("", ()) if screened_out else assign(design, taken, random.Random()),
            external_id=external_id,
            parameters=dict(parameters or {}),
            status="screened_out" if screened_out else "active",
            reason=screened_out,
        )


def admit_preview(store: Store, study: Study, token: str, condition: str, stimulus: str) -> Participant:
    """Someone who never counts, in the given condition and starting with the given stimulus, if any."""
    design = _design(store, study)
    others = [(Place(other.name, ()), 1) for other in design.conditions if other.name != condition]
    seen = [(Place(condition, (other.name,)), 1) for other in design.stimuli if other.name != stimulus]
    wanted = assign(design, others, random.Random()).condition
    stimuli = assign(design, seen, random.Random()).stimuli
    with store.write() as connection:
        stale = participants.c.started_at < time.time() - PREVIEW_LIFE_S
        connection.execute(
            delete(participants).where(participants.c.study_id == study.id, participants.c.preview, stale)
        )
        return _find(connection, study, {"token": token}) or _insert(
            connection, study, token, Place(wanted, stimuli), status="active", preview=True
        )


def require_place(store: Store, study: Study) -> None:
    """Raise NoPlaceError if a newcomer would be turned away."""
    with store.read() as connection:
        _require_place(connection, study, _design(store, study))


def put_under_design(store: Store, study: Study) -> None:
    """Say that the study's added recordings were made on the pages of its design."""
    with store.write() as connection:
        touch(connection, study.id)
        connection.execute(
            update(participants).filter_by(study_id=study.id).values(design_id=study.design_id)
        )


def is_silent(since: float) -> ColumnElement[bool]:
    """An active participant who has turned no page and sent no event since then."""
    theirs = recordings.alias()
    heard = exists().where(theirs.c.participant_id == participants.c.id, theirs.c.touched_at >= since)
    return (participants.c.status == "active") & (participants.c.seen_at < since) & ~heard


def counted(study_id: int, status: str) -> ColumnElement[bool]:
    """Those of this status who hold a place: not previews, imported people or a site's visitors."""
    placed = (participants.c.preview == False) & (participants.c.stimuli != "")  # noqa: E712 (uses the index)
    return (participants.c.study_id == study_id) & (participants.c.status == status) & placed


def new_name(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(5)}"


def join_stimuli(stimuli: tuple[str, ...]) -> str:
    """As the `stimuli` column holds them: with `?` for one that is yet to be chosen."""
    return ",".join(name or "?" for name in stimuli)


def _split_stimuli(joined: str) -> tuple[str, ...]:
    return tuple(name.strip("?") for name in joined.split(",")) if joined else ()


def _design(store: Store, study: Study) -> Design:
    if study.design_id is None:
        raise NoPlaceError("This study is closed.")
    return get_design(store, study.design_id)


def _require_place(connection: Connection, study: Study, design: Design) -> list[tuple[Place, int]]:
    state = connection.scalar(select(studies.c.state).where(studies.c.id == study.id))
    if state != "open":
        waiting = state in ("draft", "paused")
        raise NoPlaceError("This study is not open at the moment." if waiting else "This study is closed.")
    cell = participants.c.condition, participants.c.stimuli
    active = counted(study.id, "active") & ~is_silent(time.time() - design.abandon_after_s)
    taken = [
        (Place(condition, _split_stimuli(stimuli)), count)
        for who in (counted(study.id, "finished"), active)
        for condition, stimuli, count in connection.execute(
            select(*cell, func.count()).where(who).group_by(*cell)
        )
    ]
    if design.quota and sum(count for _, count in taken) >= design.quota:
        raise NoPlaceError("Every place in this study is taken at the moment. One may come free later.")
    return taken


def _insert(connection: Connection, study: Study, token: str, place: Place, **columns: Any) -> Participant:
    now = time.time()
    row = insert(participants).values(
        study_id=study.id,
        name=new_name("p"),
        token=token,
        design_id=study.design_id,
        condition=place.condition,
        stimuli=join_stimuli(place.stimuli),
        started_at=now,
        seen_at=now,
        **columns,
    )
    return _participant(connection.execute(row.returning(*_COLUMNS)).mappings().one())


def _find(connection: Connection, study: Study, by: Mapping[str, str]) -> Participant | None:
    query = select(*_COLUMNS).filter_by(study_id=study.id, **by).where(participants.c.token.is_not(None))
    row = connection.execute(query).mappings().first()
    return _participant(row) if row else None


def _participant(row: Mapping[Any, Any]) -> Participant:
    return Participant(**{**row, "stimuli": _split_stimuli(row["stimuli"])})


_COLUMNS = [participants.c[name] for name in Participant.__dataclass_fields__]
