"""Giving a new store its sample studies, and their simulated twins."""

import secrets

from core.simulation.readers import readers
from core.simulation.searchers import searchers
from core.store.adding import add_recordings
from core.store.database import Store
from core.store.participants import put_under_design
from core.store.settings import settle
from core.store.studies import create_study, find_study
from core.studies.samples import READING, SAMPLES, SEARCH, sample_design

SEED = 1
TWINS = {"simulated-serp": (SEARCH, searchers), "simulated-reading": (READING, readers)}


def add_samples(store: Store) -> None:
    """Add the sample studies, open for real people, and their simulated twins.

    This happens only once for a store, so that a deleted sample stays deleted.
    """
    claim = secrets.token_hex(8)  # of several processes that start at once, only the first gets its own back
    if settle(store, "samples", claim) != claim:
        return

    for name in SAMPLES:
        if not find_study(store, name):
            create_study(store, name, sample_design(name), state="open")
    add_simulated(store)


def add_simulated(store: Store) -> None:
    """Add the simulated twins, unscored. Real people's data never goes into them."""
    for name, (sample, people) in TWINS.items():
        if not find_study(store, name):
            design = sample_design(sample)
            study = create_study(store, name, design, state="closed", simulated=True)
            add_recordings(store, study, people(design, SEED))
            put_under_design(store, study)
