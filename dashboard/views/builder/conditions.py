"""The study's conditions: which ad each group of participants sees."""

from functools import partial

import streamlit as st

from core.recordings.recording import slot_kind
from core.studies.design_data import data_of
from core.studies.factors import Level
from core.studies.stimuli import possible_ads
from core.workflows.templates import free_name
from dashboard.views.builder.draft import Draft, identity
from dashboard.views.builder.fields import Fields
from dashboard.views.builder.viewer import KINDS


def show(draft: Draft) -> None:
    st.caption(
        "Each participant is put in one condition, so that the groups end up equal. "
        "A condition can keep one ad on the page and remove the others."
    )
    conditions = draft.data["conditions"]
    slots = sorted({slot for stimulus in draft.design.stimuli for slot in possible_ads(stimulus)})
    titles = {"": "Every ad"} | {slot: f"Only {slot} ({KINDS[slot_kind(slot)].lower()})" for slot in slots}
    if not conditions:
        st.info("There are no conditions, so everyone sees the pages as they are.")
    for condition in conditions:
        fields = Fields(draft, condition)
        with st.container(horizontal=True, vertical_alignment="bottom", key=f"row-{identity(condition)}"):
            fields.text("name", "Name", width=260)
            fields.choice("show", "Shows", titles, blank=None, width=380)
            fields.button("Remove", "delete", partial(conditions.remove, condition), type="tertiary")

    def add() -> None:
        name = free_name("condition", [condition["name"] for condition in conditions])
        unused = (slot for slot in slots if all(slot != condition["show"] for condition in conditions))
        conditions.append(data_of(Level(name=name, show=next(unused, None)), defaults=True))

    Fields(draft, draft.data).button("Add a condition", "add", add)
