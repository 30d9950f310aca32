"""Page views on a researcher's own site."""

import secrets
import time
from dataclasses import dataclass, field

from sqlalchemy import exists, func, insert, select

from core.store.database import Store, upsert
from core.store.revisions import revision_of, touch_lightly
from core.store.schema import participants, recordings
from core.studies.study import Study
from core.studies.visitors import VIEW_PREFIX, VISITOR_PREFIX, participant_name, view_name

_theirs = recordings.alias("theirs")
_has_events = (_theirs.c.size > 0) | (_theirs.c.streams == 0)  # sent, or imported
# A visitor whose page views have sent no event yet. They are not counted until one does.
IS_EMPTY_VISIT = (
    participants.c.name.startswith(VIEW_PREFIX) | participants.c.name.startswith(VISITOR_PREFIX)
) & ~exists().where(_theirs.c.participant_id == participants.c.id, _has_events)


@dataclass(frozen=True)
class Visit:
    """One page view, as the browser describes it."""

    stimulus: str
    condition: str = ""
    visitor: str = ""  # the visitor's secret; empty if the browser cannot remember one
    key: str = field(default_factory=lambda: secrets.token_hex(16))  # lets a tracker write to the recording

    @property
    def recording(self) -> str:
        return view_name(self.key)

    @property
    def participant(self) -> str:
        return participant_name(self.key, self.visitor)


def has_started(store: Store, visit: Visit) -> bool:
    """Whether the page view already has its recording."""
    with store.read() as connection:
        return connection.scalar(select(recordings.c.id).filter_by(key=visit.key)) is not None


def start_visit(store: Store, study: Study, visit: Visit) -> Visit:
    """Open the page view's recording, under its visitor. A second call changes nothing."""
    now = time.time()
    with store.write() as connection:
        touch_lightly(connection, study.id)  # two requests for one page view queue here, on every server
        if connection.scalar(select(recordings.c.id).filter_by(key=visit.key)):
            return visit
        visitor = upsert(connection, participants).values(
            study_id=study.id,
            name=visit.participant,
            condition=visit.condition,
            status="finished",
            revision=revision_of(study.id),
            started_at=now,
        )
        returned = visitor.on_conflict_do_update(index_elements=["study_id", "name"], set_={"seen_at": now})
        connection.execute(
            insert(recordings).values(
                study_id=study.id,
                participant_id=connection.scalar(returned.returning(participants.c.id)),
                name=visit.recording,
                key=visit.key,
                stimulus=visit.stimulus,
                condition=visit.condition,
                streams=1,
                ended=False,
                pending=False,
                started_at=now,
                touched_at=now,
            )
        )
    return visit


def visits_so_far(store: Store, study: Study) -> tuple[int, float | None]:
    """How many page views have sent events, and when the last of them arrived, in seconds since 1970."""
    query = select(func.count(), func.max(recordings.c.started_at)).where(
        recordings.c.study_id == study.id, recordings.c.name.startswith(VIEW_PREFIX), recordings.c.size > 0
    )
    with store.read() as connection:
        count, latest = connection.execute(query).one()
    return count, latest
