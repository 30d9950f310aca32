"""The public demo's store: simulated studies in a temporary folder, which no page writes to."""

import atexit
import shutil
import tempfile
from pathlib import Path

import streamlit as st

from core.store.database import Store
from core.store.studies import list_studies
from core.workflows.samples import add_simulated
from core.workflows.scoring import score_pending


@st.cache_resource(show_spinner="Simulating participants…")
def demo_store() -> Store:
    folder = tempfile.mkdtemp(prefix="heedlab-demo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    store = Store(Path(folder))
    add_simulated(store)
    for study in list_studies(store):
        score_pending(store, study)
    return store
