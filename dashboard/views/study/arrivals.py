"""Counts of participants, by status and by condition."""

import pandas as pd
import streamlit as st

from core.store.studies import current_design
from core.studies.study import Study
from dashboard import context, widgets

STATUSES = {
    "finished": ("Finished", "Reached the end of the study."),
    "active": ("Under way", "Have consented and are still at it. Each holds a place."),
    "abandoned": ("Dropped out", "Fell silent before the end. Their places are free again."),
    "screened_out": ("Screened out", "Had no mouse, too small a window or an ad blocker."),
}
NEWEST = 1000


def show_arrivals(study: Study, people: pd.DataFrame) -> None:
    counts = people.status.value_counts()
    *tiles, last = st.columns(len(STATUSES) + 1, border=True)
    for tile, (status, (label, meaning)) in zip(tiles, STATUSES.items(), strict=True):
        tile.metric(label, f"{counts.get(status, 0):,}", help=meaning)
    last.metric("Withdrew", f"{study.withdrawn:,}", help="Withdrew or were erased. Only this count is kept.")

    design = current_design(context.store(), study)
    if design and design.quota:
        done = int(counts.get("finished", 0))
        st.progress(min(done / design.quota, 1.0), f"{done:,} of a quota of {design.quota:,} have finished")
    if people.empty:
        st.info("Nobody has arrived yet. Open the link above, or post it; these counts follow by themselves.")
        return

    labels = {status: label for status, (label, _) in STATUSES.items()}
    placed = people[people.condition != ""]
    if len(placed):
        st.subheader("By condition", anchor=False)
        cells = pd.crosstab(placed.condition, placed.status).reindex(columns=list(labels)[:3], fill_value=0)
        by_condition = cells.rename(columns=labels).rename_axis(index="Condition", columns=None).reset_index()
        widgets.table(by_condition, "conditions", simulated=study.simulated)

    with st.expander("Everyone, newest first"):
        listed = pd.DataFrame(
            {
                "Participant": people.participant,
                "Platform ID": people.external_id,
                "Status": people.status.map(labels),
                "Reason": people.reason,
                "Condition": people.condition,
                "Started (UTC)": pd.to_datetime(people.started_at.round(), unit="s"),
                "Minutes": ((people.finished_at - people.started_at) / 60).round(1),
            }
        )[::-1]
        st.dataframe(listed.head(NEWEST), hide_index=True, placeholder="")
        if len(listed) > NEWEST:
            st.caption(f"The newest {NEWEST:,} are shown. The download has all {len(listed):,}.")
        widgets.download(listed, "participants", study.simulated)
