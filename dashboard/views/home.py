"""The front page: what Heedlab is, and what to do next."""

import secrets

import streamlit as st

from core.base.plurals import counted
from core.store.studies import current_design, recording_counts
from core.studies.samples import READING, SEARCH
from core.studies.study import Study
from dashboard import context
from dashboard.context import Role
from dashboard.navigation import page
from dashboard.widgets import heading, plain

REFRESH_S = 3
INVITATIONS = {SEARCH: "Take the sample study", READING: "Take the reading study"}


def show() -> None:
    heading("See what people notice, with an ordinary mouse")
    st.markdown(
        "Heedlab records the cursor while people search or read in their own browsers, estimates which ads "
        "they noticed and which words mattered, and shows what paying for attention would cost."
    )
    studies, counts = context.studies(), recording_counts(context.store())
    first, second, third = st.columns(3, border=True)
    with first:
        st.subheader("1. Be a participant", anchor=False)
        st.write("Do a search task or read a short text, and then see what your cursor gave away.")
        samples = [s for name in INVITATIONS for s in studies if s.name == name and s.state == "open"]
        if context.role() is Role.RESEARCHER and samples:
            st.fragment(_invitations, run_every=REFRESH_S)(samples, counts)
            st.page_link(page("try"), label="Or try it here, storing nothing")
        elif st.button("Try it here, storing nothing", type="primary"):
            st.switch_page(page("try"))
        else:
            st.page_link(page("try"), label="Or read a text", query_params={"task": "Read a text"})
    with second:
        st.subheader("2. See what was noticed", anchor=False)
        st.write("Compare ad formats, look at maps of the page, and replay any visit.")
        st.page_link(page("results"), label="Results")
        st.page_link(page("recordings"), label="Recordings")
        st.page_link(page("keywords"), label="Keywords from reading")
    with third:
        if context.role() is Role.RESEARCHER:
            st.subheader("3. Run your own study", anchor=False)
            st.write("Use your own pages or texts and post one link, or bring logs that you already have.")
            st.page_link(page("build"), label="Build a study", query_params={"new": "1"})
            st.page_link(page("data"), label="Import recordings")
        else:
            st.subheader("3. Put a price on it", anchor=False)
            st.write("See when paying per attention earns more than paying per click or impression.")
            st.page_link(page("models"), label="How good the estimates are")
        st.page_link(page("auctions"), label="Simulate auctions")

    if studies:
        st.subheader("Studies", anchor=False)
    if context.role() is Role.VISITOR:
        st.caption("This is a demo with simulated studies. Install Heedlab to run or import your own.")
    for study in studies:
        _study_row(study, counts.get(study.name, 0))


def _invitations(samples: list[Study], counts: dict[str, int]) -> None:
    """A study opens in another tab, so this keeps looking for new recordings."""
    counts_now = recording_counts(context.store())
    for sample in samples:
        if counts_now.get(sample.name, 0) > counts.get(sample.name, 0):
            context.select_study(sample.name)
            st.rerun()
        _invitation(sample, counts.get(sample.name, 0), is_first=sample is samples[0])


def _invitation(sample: Study, recordings: int, is_first: bool) -> None:
    design = current_design(context.store(), sample)
    # A person takes part once, so each click comes as someone new.
    who = f"{design.recruitment.participant}=sample-{secrets.token_hex(4)}" if design else ""
    link = f"{context.study_link(sample)}?{who}"
    st.link_button(INVITATIONS[sample.name], link, type="primary" if is_first else "secondary")
    if recordings and sample.name == READING:
        st.page_link(page("keywords"), label="**See the keywords**", query_params={"study": sample.name})
    elif recordings:
        label = "**See your recording**" if recordings == 1 else "**See the newest recording**"
        st.page_link(page("recordings"), label=label, query_params={"study": sample.name})


def _study_row(study: Study, recordings: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(horizontal=True, vertical_alignment="center", width="stretch"):
            st.markdown(f"**{plain(study.name)}**", width="content")
            if study.simulated:
                st.badge("simulated", color="orange")
            elif study.design_id is None:
                st.badge("imported", color="violet")
            else:
                st.badge(study.state, color="green" if study.state == "open" else "gray")
            st.caption(
                counted(recordings, "recording") if recordings else "No recordings yet", width="content"
            )
        for path in ("study", "recordings", "results"):
            st.page_link(page(path), query_params={"study": study.name})
