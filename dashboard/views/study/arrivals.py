"""Counts of participants, by status and by condition."""

import pandas as pd
import streamlit as st

from core.store.studies import current_design
from core.studies.quality import mark_bots
from core.studies.study import Study
from core.workflows.payments import STATUSES, group_table, trial_table
from dashboard import context, widgets
from dashboard.views.study.payments import show_payments

TILE_WIDTH_PX = 124  # the least in which every label fits
MEANINGS = {
    "finished": "Reached the end of the study.",
    "active": "Have consented, and have neither finished nor been silent for long.",
    "abandoned": "Fell silent before the end. Their places are free again.",
    "screened_out": "Had no mouse, too small a window or an ad blocker.",
}


def show_arrivals(study: Study, people: pd.DataFrame) -> None:
    recordings = context.recordings_table(study)
    places_filled = int((people.status == "finished").sum())  # a bot that finishes takes a place too
    people = mark_bots(people, recordings)
    counts = people.status.value_counts()
    tiles = [(STATUSES[status], counts.get(status, 0), meaning) for status, meaning in MEANINGS.items()]
    if "bot" in counts:
        tiles.append(("Bots", counts["bot"], "All their recordings are excluded as made by a program."))
    tiles.append(("Declined", study.declined, "Times that consent was refused. Only this count is kept."))
    tiles.append(("Withdrew", study.withdrawn, "Withdrew or were erased. Only this count is kept."))
    with st.grid(len(tiles), min_column_width=TILE_WIDTH_PX):
        for label, number, meaning in tiles:
            st.metric(label, f"{number:,}", help=meaning, border=True)

    design = current_design(context.store(), study)
    if design and design.quota:
        filled = f"{places_filled:,} of a quota of {design.quota:,} have finished"
        filled += ", counting bots" if places_filled > counts.get("finished", 0) else ""
        st.progress(min(places_filled / design.quota, 1.0), filled)
    if people.empty:
        st.info("Nobody has arrived yet. Open the link above, or post it; these counts follow by themselves.")
        return

    groups = group_table(context.store(), study, people)
    if len(groups):
        st.subheader("By condition", anchor=False)
        widgets.table(groups, "conditions", simulated=study.simulated)
    if design and design.is_counterbalanced:
        st.subheader("Trials that count, by page and condition", anchor=False)
        st.dataframe(trial_table(context.store(), study, recordings))
    show_payments(study)
