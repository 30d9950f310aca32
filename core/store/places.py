"""Which of a live study's places are held, and whether a newcomer can have one."""

import time
from collections.abc import Mapping
from functools import cache

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, select

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.schema import participants, recordings, studies, turns
from core.store.studies import touch_lightly
from core.studies.assignment import NO_ROW, Taken, has_same_rows
from core.studies.design import Design
from core.studies.quality import INVALID
from core.studies.study import Study


class NoPlaceError(HeedlabError):
    """The study takes nobody new."""

    def __init__(self, way: str) -> None:
        super().__init__(f"The study is {way}.")
        self.way = way  # full, paused or closed


def require_place(store: Store, study: Study, design: Design, has_id: bool) -> None:
    """Raise NoPlaceError if a newcomer would be turned away. `has_id` says that a platform sent them."""
    with store.read() as connection:
        holders_to_replace(connection, study, design, has_id)


def holders_to_replace(connection: Connection, study: Study, design: Design, has_id: bool) -> list[int]:
    """The participants whose places count as free for this newcomer. Raises NoPlaceError if none can be.

    A platform that keeps count sends one person too many only when another has given up, and does not say
    who. So those who closed the page are taken to have gone, and then those who have been silent for longest.
    Without a quota there is no telling when one is too many, so only the closing of the page counts.
    """
    state = connection.scalar(select(studies.c.state).where(studies.c.id == study.id))
    if state != "open":
        raise NoPlaceError("paused" if state in ("draft", "paused") else "closed")
    if not design.quota:
        return list(
            connection.scalars(select(participants.c.id).where(_active(study, design), participants.c.away))
        )
    places_left = design.quota - count_finished(connection, study)
    last_event = select(func.max(recordings.c.touched_at)).where(
        recordings.c.participant_id == participants.c.id
    )
    query = select(
        participants.c.id, participants.c.away, participants.c.seen_at, last_event.scalar_subquery()
    )
    active = connection.execute(query.where(_active(study, design))).all()
    if len(active) < places_left:
        return []
    if places_left <= 0 or not (has_id and design.recruitment.replaces):
        raise NoPlaceError("full")
    presence = {row: (not away, max(turned, sent_event or 0)) for row, away, turned, sent_event in active}
    return sorted(presence, key=presence.__getitem__)[: len(active) - places_left + 1]


def taken_places(
    connection: Connection, study: Study, design: Design, replaced: list[int], earlier: Mapping[int, Design]
) -> Taken:
    """What the finished and the active participants hold, apart from those who are being replaced.

    `earlier` has the designs that they began under, by id. Those who had another plan count in their group,
    but hold no row of this plan.
    """
    is_same_plan = cache(lambda design_id, name: has_same_rows(earlier.get(design_id, design), design, name))
    taken, group = Taken(), participants.c.condition
    for who in (_finished(study), _active(study, design) & participants.c.id.not_in(replaced)):
        under, row = participants.c.design_id, participants.c.sequence
        by_sequence = select(under, group, row, func.count()).where(who).group_by(under, group, row)
        for design_id, name, sequence, people in connection.execute(by_sequence):
            taken.sequences[name, sequence if is_same_plan(design_id, name) else NO_ROW] += people
        if not design.is_counterbalanced:
            by_page = select(group, turns.c.stimulus, func.count()).join_from(participants, turns).where(who)
            for name, stimulus, times in connection.execute(by_page.group_by(group, turns.c.stimulus)):
                taken.pages[name, stimulus] += times
    return taken


def count_finished(connection: Connection, study: Study) -> int:
    """How many have finished and count towards the quota."""
    return connection.execute(select(func.count()).where(_finished(study))).scalar_one()


def close_if_filled(store: Store, study: Study, quota: int) -> None:
    """Close the study if as many have finished as its quota asks for."""
    with store.write() as connection:
        touch_lightly(connection, study.id)
        if count_finished(connection, study) >= quota:
            touch_lightly(connection, study.id, state="closed")


def is_silent(since: float) -> ColumnElement[bool]:
    """The SQL condition for an active participant who has turned no page and sent no event since then."""
    theirs = recordings.alias()
    heard = exists().where(theirs.c.participant_id == participants.c.id, theirs.c.touched_at >= since)
    return (participants.c.status == "active") & (participants.c.seen_at < since) & ~heard


def _finished(study: Study) -> ColumnElement[bool]:
    return _counted(study.id, "finished") & participants.c.id.not_in(_bots(study))


def _bots(study: Study) -> Select[tuple[int]]:
    """Those whose scored recordings are all excluded as made by no person. They hold no place."""
    flagged, theirs = recordings.alias(), recordings.alias()
    suspects = select(flagged.c.participant_id).where(
        flagged.c.study_id == study.id, flagged.c.invalid.in_(INVALID)
    )
    by_rule = theirs.c.invalid.in_(study.rules.exclude) & (theirs.c.decision != "keep")
    by_no_person = theirs.c.invalid.in_(INVALID) & (by_rule | (theirs.c.decision == "exclude"))
    return (
        select(theirs.c.participant_id)
        .where(theirs.c.participant_id.in_(suspects), theirs.c.model.is_not(None))
        .group_by(theirs.c.participant_id)
        .having(func.min(case((by_no_person, 1), else_=0)) == 1)
    )


def _active(study: Study, design: Design) -> ColumnElement[bool]:
    return _counted(study.id, "active") & ~is_silent(time.time() - design.abandon_after_s)


def _counted(study_id: int, status: str) -> ColumnElement[bool]:
    """The SQL condition for the participants of this status who hold a place in the plan.

    Previews, imported people and a site's visitors hold none.
    """
    is_real = participants.c.preview == False  # noqa: E712 (only a comparison uses the index)
    is_placed = participants.c.sequence.is_not(None)
    return (participants.c.study_id == study_id) & (participants.c.status == status) & is_real & is_placed
