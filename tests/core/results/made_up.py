"""Made-up recordings whose results are known."""

import numpy as np
from sqlalchemy import update

from core.recordings.recording import Events, Kind, Recording, Slots
from core.store.adding import add_recordings
from core.store.schema import participants
from core.store.studies import create_study, get_study
from core.workflows.results import load_data
from core.workflows.scoring import score_pending


def visit(name, ad="dd_top:0", noticed=True, width=1200, clicks=True, scroll=0, **about):
    """Four seconds on a page whose column is centred. The cursor rests in the middle of the ad."""
    left = (width - 600) / 2
    boxes = {ad: (left, 100, left + 600, 300), "organic_result:0": (left, 400, left + 600, 500)}
    rows = [(160 * step, Kind.MOVE, left + 290 + step, 200) for step in range(11)]
    rows += [(3000, Kind.CLICK, left + 300, 200)] * clicks
    rows += [(3990, Kind.SCROLL, 0, scroll), (4000, Kind.END, 0, 0)]
    fields = {"participant": f"who-{name}", "slots": Slots.fixed(boxes), "stimulus": "shoes"}
    fields["labels"] = {} if noticed is None else {"reported": {ad: noticed}}
    events = Events.of(*np.array(rows, float).T)
    return Recording(
        f"rec-{name}", events=events, viewport=(width, 800), page=(width, 2000), **fields | about
    )


def two_formats(people=20, **about):
    """Four in five say that they noticed the top ad, and one in five the right one."""
    return [
        visit(
            f"{condition}-{n}",
            ad,
            noticed=(n % 5 > 0) == (condition == "top"),
            width=(1100, 1280, 1900)[n % 3],
            clicks=n % 4 == 0,
            condition=condition,
            **{"traits": {"gender": ("female", "male")[n % 2]}} | about,
        )
        for condition, ad in (("top", "dd_top:0"), ("right", "dd_right:0"))
        for n in range(people)
    ]


def fill(store, recordings, name="made-up", design=None, **columns):
    """The data of a new study that holds these recordings, scored by the shipped model."""
    study = create_study(store, name, design, **columns)
    add_recordings(store, study, recordings)
    with store.write() as connection:
        theirs = update(participants).where(participants.c.study_id == study.id)
        connection.execute(theirs.values(design_id=study.design_id))
    score_pending(store, study)
    return load_data(store, get_study(store, name))
