"""Trying the reading task: your keywords beside those of the text alone."""

import pandas as pd
import streamlit as st

from core.attention.inference.estimates import COLUMNS
from core.keywords.reading_ranking import rank, readings_of
from core.recordings.recording import Recording
from core.results.words import listed
from core.studies.samples import READING, sample_design
from core.studies.stimuli import render
from core.studies.stimuli.text import TextPage
from dashboard import widgets
from dashboard.views.keywords.rankings import METHODS_HELP, show_capped, show_rankings
from dashboard.views.recording_display import show_replay
from dashboard.views.try_it.task import launcher

HEADLINE_KEYWORDS = 3
COMPARED = ("heedlab", "paper", "tfidf", "textrank")


def show_reading() -> None:
    pages = [page for page in sample_design(READING).stimuli if isinstance(page, TextPage)]
    turn, recording = st.session_state.get("tried-reading", (0, None))

    def keep(made: Recording) -> None:
        st.session_state["tried-reading"] = turn + 1, made

    with st.container(border=True):
        task = "Read a short abstract, with the pointer on the text if you like, and press Finish."
        st.write("Your result is below. You can have another go, with another text." if recording else task)
        html = render(pages[turn % len(pages)], None, lambda name: None)
        launcher("Read another" if recording else "Start reading", html, "reading-task", keep)
    if recording:
        _show_outcome(recording, pages[(turn - 1) % len(pages)])


def _show_outcome(recording: Recording, page: TextPage) -> None:
    text = page.prepared()
    readings = readings_of(text, [recording], page.language)
    ranked = {name: rank(readings, name, reader=0) for name in COMPARED}
    best = listed([f"“{keyword.text}”" for keyword in ranked["heedlab"][:HEADLINE_KEYWORDS]])
    st.header(widgets.plain(f"Your top keywords are {best}"), anchor=False)
    if readings.moved[0]:
        st.write("Heedlab ranks from the text and from your pointer. TF-IDF and TextRank see only the text.")
    elif readings.parked_s.any():
        st.write("Your pointer rested on one word and met no other, so Heedlab ranks from the text alone.")
    else:
        st.write("You hardly moved the pointer over the text, so Heedlab ranks from the text alone.")
    show_capped(text.words, readings.parked_s[0])
    with st.card("Keywords by each method", help=METHODS_HELP, height="content"):
        show_rankings(ranked, "your-keywords")
    st.subheader("Your path", anchor=False)
    show_replay(recording, pd.DataFrame(columns=COLUMNS), render(page, None, lambda name: None))
