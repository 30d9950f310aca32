"""A page as participants see it, in one of the study's conditions and on a computer or a phone."""

import streamlit as st

from core.studies.design_data import stimulus_from
from core.studies.stimuli import Stimulus, render
from dashboard.views.builder import viewer
from dashboard.views.builder.draft import Data, identity, without_notes
from dashboard.views.builder.fields import Fields

PHONE_WIDTH_PX = 390


def current(page: Data) -> Stimulus:
    """The page as it stands in the draft, saved or not."""
    return stimulus_from(without_notes(page))


def show(fields: Fields, width: int = viewer.WIDTH, extra_html: str = "") -> None:
    design, stimulus = fields.draft.design, current(fields.part)
    condition = ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if stimulus.takes_ads and design.all_factors:
            condition = st.selectbox("Show the page in", list(design.cells), key="preview-cell", width=320)
        device = st.segmented_control(
            "Device",
            ["Computer", "Phone"],
            default="Computer",
            required=True,
            key="preview-device",
            label_visibility="collapsed",
        )
    html = render(stimulus, design.variant(condition), fields.draft.read_file, design.words) + extra_html
    viewer.show(html, f"preview-{identity(fields.part)}", PHONE_WIDTH_PX if device == "Phone" else width)


def folded(fields: Fields) -> None:
    """The preview in an expander, below an editor that shows the page already."""
    expander = st.expander("As participants see it", key=f"seen-{identity(fields.part)}", on_change="rerun")
    if expander.open:
        with expander:
            show(fields)
