"""Small studies for tests."""

import secrets

from msgspec.structs import replace

from core.store.studies import create_study
from core.studies.design_file import gather
from core.studies.samples import SEARCH, sample_design
from core.workflows import building

SAMPLE = sample_design(SEARCH)


def open_study(store, **changes):
    """A new, open copy of the sample search study."""
    return create_study(store, _new_name(), replace(SAMPLE, **changes), state="open")


def build_and_open(store, design, files):
    """A new study that is checked and opened as a researcher's is. `files` has its pages and pictures."""
    study = building.create(store, _new_name(), gather(design, files.get))
    building.open_study(store, study)
    return study


def _new_name():
    return f"study-{secrets.token_hex(4)}"
