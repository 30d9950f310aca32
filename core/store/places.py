"""Which of a live study's places are held, and whether a newcomer can have one."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, select

from core.base.chunks import CHUNK
from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.kept import remembered_until_erased
from core.store.revisions import touch_lightly
from core.store.schema import participants, recordings, studies, turns
from core.studies.assignment import NO_ROW, Taken, has_same_rows
from core.studies.design import Design
from core.studies.quality import INVALID
from core.studies.study import Study

# These are made once, because making an alias takes longer than running the queries that use it.
_flagged, _theirs = recordings.alias(), recordings.alias()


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
    # Those who closed the page sort first, and then those who were last heard from longest ago.
    presence = {row: (not away, max(turned, sent_event or 0)) for row, away, turned, sent_event in active}
    too_many = len(active) + 1 - places_left  # with the newcomer
    return sorted(presence, key=presence.__getitem__)[:too_many]


class _Held(NamedTuple):
    """The place that one participant holds."""

    design_id: int
    group: str
    sequence: int
    pages: tuple[str, ...]


@dataclass
class Finishers:
    """The places of those who have finished. They are kept, so that no arrival has to count them all."""

    revision: int = -1  # of the study, when this was last brought up to date
    by_person: dict[int, _Held] = field(default_factory=dict)
    sequences: Counter[tuple[int, str, int]] = field(default_factory=Counter)  # by design, group and sequence
    pages: Counter[tuple[str, str]] = field(default_factory=Counter)  # by group and stimulus

    def bring_up_to_date(self, connection: Connection, study: Study) -> None:
        """Count again the places of those who have changed, or of everyone if many have.

        Call this after `touch_lightly`, which locks the study, and before changing any participant.
        """
        now = connection.execute(select(*studies.c["revision", "rewritten_at"]).filter_by(id=study.id)).one()
        has_changed = (participants.c.study_id == study.id) & (participants.c.revision > self.revision)
        changed = list(connection.scalars(select(participants.c.id).where(has_changed).limit(CHUNK)))
        if now.rewritten_at > self.revision or len(changed) == CHUNK:
            changed, finished = list(self.by_person), _held_by(connection, _finished(study))
        else:
            finished = _held_by(connection, participants.c.id.in_(changed), _finished(study))
        for person in changed:
            if held := self.by_person.pop(person, None):
                self._count(held, -1)
        for held in finished.values():
            self._count(held, 1)
        self.by_person |= finished
        self.revision = now.revision - 1  # this transaction may be undone, and its revision given to another

    def _count(self, held: _Held, change: int) -> None:
        self.sequences[held.design_id, held.group, held.sequence] += change
        for page in held.pages:
            self.pages[held.group, page] += change


def finishers_of(store: Store, study: Study) -> Finishers:
    """The study's finishers, as this process keeps them.

    They are kept under the study's quality rules, because those decide who is a bot and so holds no place.
    """
    return remembered_until_erased(store, study, Finishers, study.rules, Finishers, most=1)


def taken_places(
    connection: Connection,
    study: Study,
    design: Design,
    finishers: Finishers,
    replaced: list[int],
    earlier: Mapping[int, Design],
) -> Taken:
    """What the finished and the active participants hold, apart from those who are being replaced.

    `earlier` has the designs that they began under, by id. Those who had another plan count in their group,
    but hold no row of this plan.
    """
    finishers.bring_up_to_date(connection, study)
    sequences = +finishers.sequences  # a copy, without the counts that have fallen to 0
    taken = Taken()
    active = _active(study, design) & participants.c.id.not_in(replaced)
    place = participants.c.design_id, participants.c.condition, participants.c.sequence
    for design_id, name, sequence, people in connection.execute(
        select(*place, func.count()).where(active).group_by(*place)
    ):
        sequences[design_id, name, sequence] += people
    is_same_plan = cache(lambda design_id, name: has_same_rows(earlier.get(design_id, design), design, name))
    for (design_id, name, sequence), people in sequences.items():
        taken.sequences[name, sequence if is_same_plan(design_id, name) else NO_ROW] += people
    if not design.is_counterbalanced:
        taken.pages += finishers.pages
        page = participants.c.condition, turns.c.stimulus
        by_page = select(*page, func.count()).join_from(participants, turns).where(active).group_by(*page)
        for name, stimulus, times in connection.execute(by_page):
            taken.pages[name, stimulus] += times
    return taken


def _held_by(connection: Connection, *who: ColumnElement[bool]) -> dict[int, _Held]:
    """The place of each participant who meets these conditions, by their id."""
    their = participants.c
    query = select(their.id, their.design_id, their.condition, their.sequence, turns.c.stimulus)
    found: dict[int, _Held] = {}
    for person, design_id, group, sequence, page in connection.execute(
        query.outerjoin_from(participants, turns).where(*who)
    ):
        pages = found[person].pages if person in found else ()
        found[person] = _Held(design_id, group, sequence, pages if page is None else (*pages, page))
    return found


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
    heard = exists().where(_theirs.c.participant_id == participants.c.id, _theirs.c.touched_at >= since)
    return (participants.c.status == "active") & (participants.c.seen_at < since) & ~heard


def _finished(study: Study) -> ColumnElement[bool]:
    return _counted(study.id, "finished") & participants.c.id.not_in(_bots(study))


def _bots(study: Study) -> Select[tuple[int]]:
    """A query for the participants whose scored recordings are all excluded as made by no person."""
    suspects = select(_flagged.c.participant_id).where(
        _flagged.c.study_id == study.id, _flagged.c.invalid.in_(INVALID)
    )
    by_rule = _theirs.c.invalid.in_(study.rules.exclude) & (_theirs.c.decision != "keep")
    by_no_person = _theirs.c.invalid.in_(INVALID) & (by_rule | (_theirs.c.decision == "exclude"))
    return (
        select(_theirs.c.participant_id)
        .where(_theirs.c.participant_id.in_(suspects), _theirs.c.model.is_not(None))
        .group_by(_theirs.c.participant_id)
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
