"""Simulated studies of any size, and what is measured on them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np
import psutil
from msgspec import structs
from sqlalchemy import func, insert, select, update

from core.recordings.recording import Events, Kind, Recording
from core.simulation.readers import readers
from core.simulation.searchers import searchers
from core.store.adding import add_recordings
from core.store.database import Store
from core.store.participants import put_under_design
from core.store.revisions import touch
from core.store.schema import participants, recordings, turns
from core.store.studies import create_study
from core.studies.design import Design
from core.studies.factors import SEPARATOR, Factor, Level
from core.studies.samples import READING, SEARCH, sample_design
from core.workflows.scoring import score_pending

People = Callable[[Design, int], Iterator[Recording]]

DISTINCT = 360  # are simulated, and then repeated under new names
LONG_EVERY = 101
LONG_MS = 600_000
TRIALS_EACH = 15  # in the experiment
LENGTHS = (Level(name="long"), Level(name="short"))


class Timing(NamedTuple):
    name: str
    seconds: float
    cpu_s: float
    peak_mb: float = 0


def cpu_seconds(pid: int) -> float:
    """The CPU time of a server, with that of its child processes."""
    server = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in (server, *server.children(recursive=True)))


def _experiment() -> Design:
    """The search sample as a design of three formats by two lengths, both within participants."""
    search = sample_design(SEARCH)
    levels = {"format": search.conditions, "length": LENGTHS}
    factors = tuple(Factor(name=name, within=True, levels=its) for name, its in levels.items())
    # Everyone needs a page for each of the six conditions, and the sample has five.
    stimuli = (*search.stimuli, structs.replace(search.stimuli[0], name="sixth"))
    steps = tuple(structs.replace(task, count=len(stimuli)) for task in search.steps)
    return structs.replace(search, conditions=(), factors=factors, stimuli=stimuli, steps=steps)


def _trials(design: Design, seed: int) -> Iterator[Recording]:
    """Searchers' recordings, dealt out as the experiment's trials. Its second factor changes nothing."""
    for number, recording in enumerate(searchers(sample_design(SEARCH), seed)):
        condition = SEPARATOR.join([recording.condition, LENGTHS[number % len(LENGTHS)].name])
        person = f"simulated-{seed}-{number // TRIALS_EACH}"
        yield replace(
            recording, name=f"{person}-{number}", participant=person, condition=condition, traits={}
        )


STUDIES: dict[str, tuple[Callable[[], Design], People]] = {
    "search": (partial(sample_design, SEARCH), searchers),
    "reading": (partial(sample_design, READING), readers),
    "experiment": (_experiment, _trials),
}


def add_study(store: Store, name: str, size: int) -> None:
    """One of `STUDIES`: scored, open, and with a place taken by each of its participants."""
    make_design, people = STUDIES[name]
    design = make_design()
    study = create_study(store, name, design, state="open", simulated=True)
    add_recordings(store, study, islice(_crowd(design, people), size))
    put_under_design(store, study)
    # Each recording becomes a turn, so that admitting a newcomer has that many places to count.
    number = func.row_number().over(partition_by=recordings.c.participant_id, order_by=recordings.c.id) - 1
    taken = select(number, *recordings.c["participant_id", "stimulus", "condition"]).filter_by(
        study_id=study.id
    )
    with store.write() as connection:
        touch(connection, study.id)
        connection.execute(
            insert(turns).from_select(["number", "participant_id", "stimulus", "condition"], taken)
        )
        connection.execute(update(participants).filter_by(study_id=study.id).values(sequence=0))
    score_pending(store, study)


def _crowd(design: Design, people: People) -> Iterator[Recording]:
    rounds = [[*people(design, seed)] for seed in range(DISTINCT // len([*people(design, 0)]))]
    everyone = chain.from_iterable(
        (replace(r, name=f"{r.name}-{turn}", participant=f"{r.participant}-{turn}") for r in some)
        for turn, some in enumerate(cycle(rounds))
    )
    for number, recording in enumerate(everyone, 1):
        yield recording if number % LONG_EVERY else _lengthened(recording)


def _lengthened(recording: Recording) -> Recording:
    """The same movements, over and over for ten minutes."""
    events, period = recording.events, recording.duration + 1
    rows = np.tile(np.flatnonzero(events.kind != Kind.END), LONG_MS // period + 1)
    t = events.t[rows] + period * np.cumsum(np.diff(rows, prepend=0) < 0)
    rows, t = rows[t <= LONG_MS], t[t <= LONG_MS]
    return replace(recording, events=Events.of(t, events.kind[rows], events.x[rows], events.y[rows]))
