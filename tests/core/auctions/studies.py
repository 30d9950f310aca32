"""A made-up study whose estimates are known."""

import numpy as np
from sqlalchemy import bindparam, select, update

from core.recordings.recording import Events, Kind, Recording, Slots
from core.store.adding import add_recordings
from core.store.revisions import touch
from core.store.schema import recordings, slots
from core.store.studies import create_study, get_study
from core.workflows.scoring import score_pending

BOXES = {"native_ad:0": (0, 0, 600, 100), "native_ad:1": (0, 120, 600, 220), "result:0": (0, 240, 600, 340)}


def priced_study(store, name="priced", people=40, **columns):
    """The study, and its first ad's estimates. The second ad gets half of those, and every fifth person
    clicks the first. Even people are in the condition `bright`, and the first half are women."""
    study = create_study(store, name, **columns)
    steps = np.arange(30)
    events = Events.of(steps * 100, np.full(30, Kind.MOVE), steps * 10, steps * 10)
    made = (
        Recording(
            f"visit-{n}",
            f"person-{n}",
            events,
            (1280, 800),
            (1280, 800),
            Slots.fixed(BOXES),
            condition="plain" if n % 2 else "bright",
            traits={"gender": "female" if n < people / 2 else "male"},
        )
        for n in range(people)
    )
    add_recordings(store, study, made)
    score_pending(store, study)
    first = np.random.default_rng(0).beta(4, 3, people)
    with store.write() as connection:
        own = select(recordings.c.id).where(recordings.c.study_id == study.id).order_by(recordings.c.id)
        rows = [
            {"row": row, "name": slot, "p_noticed": p * share, "clicked": float(share == 1 and n % 5 == 0)}
            for n, (row, p) in enumerate(zip(connection.scalars(own), first, strict=True))
            for slot, share in zip(BOXES, (1, 0.5, 0.9), strict=True)
        ]
        which = slots.c.recording_id == bindparam("row"), slots.c.slot == bindparam("name")
        connection.execute(update(slots).where(*which), rows)
        touch(connection, study.id)
    return get_study(store, name), first
