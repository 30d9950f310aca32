"""Small studies for tests."""

import secrets

from msgspec.structs import replace

from core.store.studies import create_study
from core.studies.samples import SEARCH, sample_design

SAMPLE = sample_design(SEARCH)


def open_study(store, **changes):
    """A new, open copy of the sample search study."""
    return create_study(store, f"study-{secrets.token_hex(4)}", replace(SAMPLE, **changes), state="open")
