"""Who may take part, how many, and how each of them leaves."""

from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from core.base.errors import HeedlabError
from core.studies.origins import origin_of
from core.studies.plan import balanced_quota
from dashboard.views.builder.draft import Draft, redraw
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
    if draft.design.origins and not draft.design.tasks:  # it recruits nobody
        _sites(study)
        return
    numbers, screening = st.columns(2, gap="large")
    with numbers:
        _numbers(study)
    with screening:
        st.subheader("Who may take part", anchor=False)
        rules = Fields(draft, draft.data["screening"])
        rules.tick("mouse", "Only with a mouse or touchpad")
        rules.tick(
            "phones",
            "Phones and tablets too",
            help="They are admitted at any size. They have no cursor, so only scrolling and taps are seen.",
        )
        rules.tick("ads_visible", "Only without an ad blocker")
    st.subheader("Endings", anchor=False)
    st.caption(
        "Prolific gives a code and a redirect for each way of leaving. Paste them here. "
        "A change reaches those who are under way too."
    )
    _endings(draft, USUAL_ENDINGS)
    with st.expander("Other ways of leaving"):
        st.caption("With nothing here, people are asked to go back and return the study.")
        _endings(draft, RARER_ENDINGS)
    with st.expander("Windows, idle participants and the link's parameters"):
        _rarer_settings(study)
    with st.expander("Your own sites", expanded=bool(draft.design.origins)):
        _sites(study)


def _numbers(study: Fields) -> None:
    design = study.draft.design
    st.subheader("How many", anchor=False)
    study.whole(
        "quota",
        "Quota",
        placeholder="No limit",
        help="The study closes when this many have finished. Bots do not count.",
    )
    if design.quota and (balanced := balanced_quota(design, design.quota)) != design.quota:
        st.caption(f"The next number that keeps conditions and pages balanced is {balanced:,}.")


def _rarer_settings(study: Fields) -> None:
    windows, idle, link = st.columns(3, gap="large")
    with windows:
        rules = Fields(study.draft, study.draft.data["screening"])
        rules.whole("min_width", "Least window width (px)", 0)
        rules.whole("min_height", "Least window height (px)", 0)
    with idle:
        _freeing_places(study)
    with link:
        names = Fields(study.draft, study.draft.data["recruitment"])
        names.text("participant", "The participant's ID", help="A person with the same ID takes part once.")
        names.lines("others", "Other parameters to keep, one a line")
        names.tick("required", "Refuse a link with no ID")


def _sites(study: Fields) -> None:
    def tidy(before: list[str]) -> None:
        for number, typed in enumerate(study.part["origins"]):
            with suppress(HeedlabError):  # it then waits, and the foot of the page says why
                study.part["origins"][number] = origin_of(typed)
        redraw(study.part)

    study.lines(
        "origins",
        "Your own sites that may record into this study, one a line",
        placeholder="https://example.org",
        help="Only needed if you put the tracker on a site of your own. See Site and API.",
        then=tidy,
    )


def _freeing_places(study: Fields) -> None:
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
