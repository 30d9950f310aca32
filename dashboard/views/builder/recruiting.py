"""Who may take part, how many, and how each of them leaves."""

from collections.abc import Mapping

import streamlit as st

from core.studies.plan import balanced_size
from dashboard.views.builder.draft import Draft
from dashboard.views.builder.fields import Fields

USUAL_ENDINGS = {"finished": "Finished", "declined": "Did not consent", "screened_out": "Screened out"}
RARER_ENDINGS = {
    "withdrawn": "Withdrew",
    "full": "Found it full",
    "paused": "Found it paused",
    "closed": "Found it closed",
}


def show(draft: Draft) -> None:
    study = Fields(draft, draft.data)
    numbers, screening, link = st.columns(3, gap="large")
    with numbers:
        _numbers(study)
    with screening:
        st.subheader("Who may take part", anchor=False)
        rules = Fields(draft, draft.data["screening"])
        rules.whole("min_width", "Least window width (px)", 0)
        rules.whole("min_height", "Least window height (px)", 0)
        rules.tick("mouse", "Only with a mouse or touchpad")
        rules.tick(
            "phones",
            "Phones and tablets too",
            help="They are admitted at any size. They have no cursor, so only scrolling and taps are seen.",
        )
        rules.tick("ads_visible", "Only without an ad blocker")
    with link:
        st.subheader("The link's parameters", anchor=False)
        names = Fields(draft, draft.data["recruitment"])
        names.text("participant", "The participant's ID", help="A person with the same ID takes part once.")
        names.lines("others", "Others to keep, one a line")
        names.tick("required", "Refuse a link with no ID")
    st.subheader("Endings", anchor=False)
    st.caption(
        "Prolific gives a code and a redirect for each way of leaving. Paste them here. "
        "A change reaches those who are under way too."
    )
    _endings(draft, USUAL_ENDINGS)
    with st.expander("Other ways of leaving"):
        st.caption("With nothing here, people are asked to go back and return the study.")
        _endings(draft, RARER_ENDINGS)
    study.lines(
        "origins",
        "Your own sites that may record into this study, one a line",
        placeholder="https://example.org",
        help="Only needed if you put the tracker on a site of your own. See Site and API.",
    )


def _numbers(study: Fields) -> None:
    design = study.draft.design
    st.subheader("How many", anchor=False)
    study.whole(
        "quota", "Quota", placeholder="No limit", help="The study closes when this many have finished."
    )
    cells = len(design.cells)
    if (design.quota or 0) % cells:
        st.caption(f"The {cells} conditions are balanced only with a multiple of {cells}.")
    elif design.quota and (size := balanced_size(design)) and design.quota % size:
        st.caption(f"For each page to fall equally often in each condition, use a multiple of {size}.")
    study.whole(
        "abandon_after_s",
        "Seconds of silence that free a place",
        help="Someone idle for this long counts as gone, and a newcomer takes their place.",
    )
    Fields(study.draft, study.draft.data["recruitment"]).tick(
        "replaces",
        "Let the platform's replacements in",
        help="Prolific sends someone new as soon as a participant gives up. If every place is held, a "
        "newcomer with an ID takes that of someone who closed the page, or who has been silent for longest.",
    )


def _endings(draft: Draft, titles: Mapping[str, str]) -> None:
    for column, (name, title) in zip(st.columns(len(titles), border=True), titles.items(), strict=True):
        with column, st.container(key=f"ending-{name}"):
            st.markdown(f"**{title}**")
            ending = Fields(draft, draft.data[name])
            ending.text("code", "Code")
            ending.text("redirect", "Redirect", placeholder="https://")
            ending.paragraphs("text", "Message", 80)
