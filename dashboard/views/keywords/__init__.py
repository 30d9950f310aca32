"""The Keywords page: a study's texts as they were read, the methods' evaluation, and any pasted text."""

import streamlit as st

from core.keywords.study import StudyTexts
from core.studies.study import Study
from dashboard import context, state, widgets
from dashboard.filter_menu import filter_menu, show_scope
from dashboard.filters import Selection, unfiltered
from dashboard.views.keywords.evaluation import show_evaluation
from dashboard.views.keywords.pasted import show_pasted
from dashboard.views.keywords.reading import show_reading
from dashboard.views.keywords.regions import show_regions
from dashboard.views.keywords.source import reading_study, selected_texts
from dashboard.widgets import plain

ANY_TEXT = "Any text"


def show() -> None:
    chosen = context.chosen_study()
    study = reading_study(chosen)
    lead = "The words that matter in a text, from its wording and from how people read it."
    actions = widgets.heading("Keywords", lead)
    if study is None:
        lack = "This study has no texts to read." if chosen else "There is no study yet."
        st.info(f"{lack} You can try any text below.", icon=":material/menu_book:")
        show_pasted()
        return
    if chosen and chosen.id != study.id:
        _stand_in_notice(chosen, study)
        selection = unfiltered(study, with_slots=False)  # the filters in the address are the chosen study's
    else:
        with actions:
            selection = filter_menu(study, resets=("text", "reader"), with_slots=False)
    if selection.filters or selection.shared:
        show_scope(selection)
    loaded = selected_texts(selection)
    for problem in loaded.problems:
        st.warning(plain(problem), icon=":material/translate:")
    if loaded.unfinished:
        st.caption(
            f":material/hourglass_top: {loaded.unfinished_note} The study’s quality rules decide this."
        )
    if loaded.texts:
        _tabs(selection, loaded)
        return
    if not loaded.problems:
        st.info("No text passes these filters. Clear them, or paste any text below.")
    show_pasted()


def _stand_in_notice(chosen: Study, shown: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":material/menu_book: “{plain(chosen.name)}” has no texts to read, so this page shows the "
            f"reading study **{plain(shown.name)}**.",
            width="content",
        )
        st.button("Switch to it", on_click=context.select_study, args=(shown.name,))


def _tabs(selection: Selection, loaded: StudyTexts) -> None:
    views = {
        "Texts": lambda: show_reading(selection, loaded.texts),
        "Regions": lambda: show_regions(selection, loaded.texts),
        "Evaluation": lambda: show_evaluation(selection, loaded),
        ANY_TEXT: show_pasted,
    }
    if selection.shared:  # other marks and thresholds would give away single readers' times
        del views["Regions"]
    view, tab = state.tab(views)
    with tab:
        if view != ANY_TEXT:  # which shows nothing of the study
            widgets.simulated_notice(selection.study)
        views[view]()
