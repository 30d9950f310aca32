"""Counts of participants, by status and by condition."""

import pandas as pd
import streamlit as st

from core.store.studies import current_design
from core.studies.quality import mark_bots
from core.studies.study import Study
from core.studies.visitors import VIEW_PREFIX, VISITOR_PREFIX
from core.workflows.balance import group_table, trial_table
from core.workflows.payments import STATUSES
from core.workflows.standing import standing_of
from dashboard import context, navigation, widgets
from dashboard.links import posted_link
from dashboard.standing import badge
from dashboard.views.study.payments import show_payments

TILE_WIDTH_PX = 124  # the least in which every label fits
MEANINGS = {
    "finished": "Reached the end of the study.",
    "active": "Have consented, and have neither finished nor been silent for long.",
    "abandoned": "Fell silent before the end. Their places are free again.",
    "screened_out": "Had no mouse, too small a window or an ad blocker.",
}
ABOUT_VISITORS = "Seen on your own site. They take no place in a quota."
ABOUT_BOTS = "All their recordings are excluded as made by a program. They take no place in a quota."


def show_arrivals(study: Study, people: pd.DataFrame) -> None:
    design, standing = current_design(context.store(), study), standing_of(context.store(), study)
    recordings = context.recordings_table(study)
    people = mark_bots(people, recordings)
    is_site = bool(design and design.origins and not design.tasks)
    if design and not study.simulated:
        st.markdown(f"{badge(standing)} &nbsp; {standing.meaning}")
        if not is_site:
            st.code(posted_link(study), language=None, wrap_lines=True)
        elif context.role() is context.Role.RESEARCHER:
            st.page_link(navigation.page("connect"), label="Get the script tag for your site")
    statuses = people.status
    if design:  # only a study with a design has a script tag
        is_from_site = people.participant.str.startswith((VISITOR_PREFIX, VIEW_PREFIX))
        statuses = statuses.mask(is_from_site & (statuses == "finished"), "visitor")
    _tiles(study, statuses.value_counts(), is_site)
    if standing.quota:
        st.progress(min(standing.finished / standing.quota, 1.0), standing.progress)
    if people.empty:
        st.info("Nobody has arrived yet. These counts follow by themselves.")
        return

    groups = group_table(context.store(), study, people)
    if len(groups):
        st.subheader("By condition", anchor=False)
        widgets.table(groups, "conditions", simulated=study.simulated)
    if design and design.is_counterbalanced:
        st.subheader("Trials that count, by page and condition", anchor=False)
        st.dataframe(trial_table(context.store(), study, recordings))
    show_payments(study)


def _tiles(study: Study, counts: pd.Series, is_site: bool) -> None:
    tiles = []
    if is_site or "visitor" in counts:
        tiles.append(("Site visitors", counts.get("visitor", 0), ABOUT_VISITORS))
    if not is_site:
        tiles += [(STATUSES[status], counts.get(status, 0), meaning) for status, meaning in MEANINGS.items()]
        tiles.append(("Declined", study.declined, "Times that consent was refused. Only this count is kept."))
    if "bot" in counts:
        tiles.append(("Bots", counts["bot"], ABOUT_BOTS))
    tiles.append(("Withdrew", study.withdrawn, "Withdrew or were erased. Only this count is kept."))
    with st.grid(len(tiles), min_column_width=TILE_WIDTH_PX):
        for label, number, meaning in tiles:
            st.metric(label, f"{number:,}", help=meaning, border=True)
