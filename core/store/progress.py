"""A participant's way through a live study: page loads, answers and the ending."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Update, select, update

from core.recordings.recording import Labels
from core.store.bulk import insert_all
from core.store.database import Store, upsert
from core.store.labels import add_labels
from core.store.participants import Participant
from core.store.revisions import revision_of, touch_lightly
from core.store.schema import answers, participants, recordings, turns


@dataclass(frozen=True)
class PageLoad:
    """What a tracker needs in order to write to a recording."""

    recording: str
    key: str
    stream: int
    ended: bool
    started_at: float


def load_page(store: Store, participant: Participant, turn: int) -> PageLoad:
    """Open the recording of this turn's stimulus, or a further stream of it after a reload."""
    its = participant.turns[turn]
    trials_so_far = sum(not each.practice for each in participant.turns[: turn + 1])
    with store.write() as connection:
        return _load(
            connection,
            study_id=participant.study_id,
            participant_id=participant.id,
            name=_recording_name(participant, turn),
            stimulus=its.stimulus,
            condition=its.condition,
            levels=its.levels,
            practice=its.practice,
            trial=None if its.practice else trials_so_far,
        )


def advance(store: Store, participant: Participant) -> None:
    """Move the participant on to their next screen."""
    with _leaving(store, participant):
        pass


def set_away(store: Store, participant: Participant, away: bool) -> None:
    """Note that the participant has closed their screen, or is back at it."""
    if away != participant.away:
        with store.write() as connection:
            connection.execute(_change_if_still_there(participant).values(away=away))


def choose(store: Store, participant: Participant, turn: int, stimulus: str) -> None:
    """Keep the page that the participant chose for a turn, and move on."""
    with _leaving(store, participant) as connection:
        if connection:
            connection.execute(_change_turn(participant, turn).values(stimulus=stimulus))


def end_task(
    store: Store, participant: Participant, turn: int, screened_out: str = "", hidden: Sequence[str] = ()
) -> None:
    """End the turn's recording. `hidden` has the ads that the page's own styles hid."""
    ending = {"status": "screened_out", "reason": screened_out} if screened_out else {}
    with _leaving(store, participant, **ending) as connection:
        if connection:
            if hidden:
                connection.execute(_change_turn(participant, turn).values(hidden=" ".join(hidden)))
            unended = update(recordings).where(*_of_turn(participant, turn), ~recordings.c.ended)
            connection.execute(unended.values(ended=True, pending=True))


def answer(
    store: Store,
    participant: Participant,
    given: Mapping[int | None, Mapping[str, str]],
    labels: Mapping[int, Labels],
    failed_checks: int,
) -> None:
    """Keep a screen's answers and labels, and move on.

    Both are by the turn that they are about. Answers under None are about the participant.
    """
    with _leaving(
        store, participant, failed_checks=participants.c.failed_checks + failed_checks
    ) as connection:
        if not connection:
            return
        for turn, values in given.items():
            about = None
            if turn is not None:
                about = connection.scalar(select(recordings.c.id).where(*_of_turn(participant, turn)))
                add_labels(connection, {about: labels.get(turn, {})} if about else {})
            whose = {"participant_id": participant.id, "recording_id": about}
            rows = [whose | {"question": question, "value": value} for question, value in values.items()]
            insert_all(connection, answers, rows)


def finish(store: Store, participant: Participant) -> None:
    with _leaving(store, participant, status="finished", finished_at=time.time()):
        pass


@contextmanager
def _leaving(store: Store, participant: Participant, **columns: Any) -> Iterator[Connection | None]:
    """Move on one screen. Yields None if another request, such as a second tab's, already has."""
    with store.write() as connection:
        touch_lightly(connection, participant.study_id)
        onward: dict[str, Any] = {"screen": participant.screen + 1, "seen_at": time.time(), "away": False}
        onward["revision"] = revision_of(participant.study_id)
        moved = connection.execute(_change_if_still_there(participant).values(**onward, **columns))
        yield connection if moved.rowcount else None


def _change_if_still_there(participant: Participant) -> Update:
    return update(participants).filter_by(id=participant.id, screen=participant.screen)


def _change_turn(participant: Participant, turn: int) -> Update:
    return update(turns).where(turns.c.participant_id == participant.id, turns.c.number == turn)


def _recording_name(participant: Participant, turn: int) -> str:
    return f"{participant.name}-{turn + 1}"


def _of_turn(participant: Participant, turn: int) -> tuple[Any, ...]:
    """The SQL conditions for the recording of one turn."""
    name = _recording_name(participant, turn)
    return recordings.c.participant_id == participant.id, recordings.c.name == name


def _load(connection: Connection, **columns: Any) -> PageLoad:
    now = time.time()
    fresh = {"key": secrets.token_urlsafe(16), "streams": 1, "ended": False, "pending": False}
    opened = (
        upsert(connection, recordings)
        .values(**columns, **fresh, started_at=now, touched_at=now)
        .on_conflict_do_update(
            index_elements=["study_id", "name"], set_={"streams": recordings.c.streams + 1, "touched_at": now}
        )
        .returning(*recordings.c["name", "key", "streams", "ended", "started_at"])
    )
    return PageLoad(*connection.execute(opened).one())
