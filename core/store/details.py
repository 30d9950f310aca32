"""Reading and writing the details of many recordings: who made them, their labels and their answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Table, bindparam, select, update

from core.base.errors import HeedlabError
from core.recordings.merging import Details
from core.store.bulk import insert_tuples, pairs
from core.store.database import Store
from core.store.labels import add_labels, given_labels
from core.store.schema import answers, participants, recordings
from core.studies.study import Study

_ANSWER_COLUMNS = ("participant_id", "recording_id", "question", "value")


@dataclass(frozen=True)
class Stored:
    """A recording that a study has."""

    id: int
    details: Details
    is_collected: bool  # it came from a tracker, and not from a file
    is_under_way: bool  # its participant may still answer
    decision: str = field(compare=False)


def stored_details(connection: Connection, study_id: int, names: Iterable[str]) -> dict[str, Stored]:
    """Those of the named recordings that the study has."""
    query = select(
        *recordings.c["id", "participant_id", "name", "stimulus", "condition", "size", "decision"],
        participants.c.name.label("participant"),
        participants.c.status,
    ).join_from(recordings, participants)
    rows: Sequence[Any] = connection.execute(
        query.where(recordings.c.study_id == study_id, recordings.c.name.in_(names))
    ).all()
    if not rows:
        return {}
    ids = [row.id for row in rows]
    labels = given_labels(connection, ids)
    said = pairs(connection, answers.c["recording_id", "question", "value"], ids)
    traits = traits_by_id(connection, {row.participant_id for row in rows})
    found = {}
    for row_id, person_id, name, stimulus, condition, size, decision, person, status in rows:
        details = Details(name, person, stimulus, condition, labels[row_id], said[row_id], traits[person_id])
        found[name] = Stored(row_id, details, size > 0, status == "active", decision)
    return found


def spellings_in(store: Store, study: Study | None) -> dict[str, list[str]]:
    """The names that a study's recordings have under `stimulus` and under `condition`."""
    if study is None:
        return {}
    with store.read() as connection:
        queries = {
            name: select(recordings.c[name]).distinct().filter_by(study_id=study.id)
            for name in ("stimulus", "condition")
        }
        return {name: sorted(connection.scalars(query)) for name, query in queries.items()}


def traits_by_id(connection: Connection, people: Iterable[int]) -> Mapping[int, dict[str, str]]:
    """Each participant's answers that are about them and not about a recording, such as their age."""
    columns = answers.c["participant_id", "question", "value"]
    return pairs(connection, columns, people, answers.c.recording_id.is_(None))


def ids_by_name(connection: Connection, table: Table, study_id: int, names: Iterable[str]) -> dict[str, int]:
    """The row ids of the study's participants or recordings of these names."""
    query = select(table.c.name, table.c.id).where(table.c.study_id == study_id, table.c.name.in_(names))
    return dict(connection.execute(query).all())


def add_people(connection: Connection, study_id: int, details: Sequence[Details]) -> dict[str, int]:
    """Add the participants and traits that the study lacks. Returns each participant's id, by name."""
    conditions = {one.participant: one.condition for one in details}
    ids = ids_by_name(connection, participants, study_id, list(conditions))
    newcomers = {name: condition for name, condition in conditions.items() if name not in ids}
    columns = ("name", "condition")
    insert_tuples(
        connection, participants, columns, list(newcomers.items()), study_id=study_id, status="finished"
    )
    ids |= ids_by_name(connection, participants, study_id, list(newcomers))
    add_traits(connection, ids, [(one.participant, one.traits) for one in details if one.traits])
    return ids


def add_traits(
    connection: Connection, ids: Mapping[str, int], traits: Sequence[tuple[str, Mapping[str, str]]]
) -> None:
    """Give each named participant the traits that they lack. One that contradicts theirs is an error."""
    if not traits:
        return
    known = traits_by_id(connection, {ids[name] for name, _ in traits})
    rows = []
    for name, given in traits:
        theirs = known[ids[name]]
        for trait, value in given.items():
            if trait not in theirs:
                theirs[trait] = value
                rows.append((ids[name], None, trait, value))
            elif theirs[trait] != value:
                raise HeedlabError(
                    f"The participant '{name}' has two values of '{trait}': '{theirs[trait]}' and '{value}'. "
                    "Nothing was imported. Correct one, or give each person a name of their own."
                )
    insert_tuples(connection, answers, _ANSWER_COLUMNS, rows)


def add_labels_and_answers(
    connection: Connection, details: Mapping[int, Details], people: Mapping[str, int]
) -> None:
    """Store recordings' labels and answers. `details` are by recording id, and `people` are ids by name."""
    add_labels(connection, {row: one.labels for row, one in details.items()})
    said = [
        (people[one.participant], row, question, value)
        for row, one in details.items()
        for question, value in one.answers.items()
    ]
    insert_tuples(connection, answers, _ANSWER_COLUMNS, said)


def complete(connection: Connection, study_id: int, changes: Sequence[tuple[Stored, Details]]) -> None:
    """Bring each stored recording up to its fuller details. Its events and estimates stay as they are."""
    people = add_people(connection, study_id, [fuller for _, fuller in changes])
    rows = [
        {
            "row": old.id,
            "participant_id": people[new.participant],
            "stimulus": new.stimulus,
            "condition": new.condition,
        }
        for old, new in changes
        if _placing(old.details) != _placing(new)
    ]
    if rows:
        connection.execute(update(recordings).where(recordings.c.id == bindparam("row")), rows)
        whose = [{"row": row["row"], "participant_id": row["participant_id"]} for row in rows]
        connection.execute(update(answers).where(answers.c.recording_id == bindparam("row")), whose)
    add_labels_and_answers(connection, {old.id: _gain(old.details, new) for old, new in changes}, people)


def _placing(details: Details) -> tuple[str, str, str]:
    return details.participant, details.stimulus, details.condition


def _gain(old: Details, new: Details) -> Details:
    """`new`, with only the labels and answers that `old` lacks."""
    labels = {
        source: {slot: label for slot, label in slots.items() if slot not in old.labels.get(source, {})}
        for source, slots in new.labels.items()
    }
    said = {question: value for question, value in new.answers.items() if question not in old.answers}
    return replace(new, labels=labels, answers=said)
