"""The Recordings page: one participant on one page."""

import pandas as pd
import streamlit as st

from core.base.columns import is_among
from core.recordings.estimator import Estimator
from core.recordings.recording import Recording
from core.results.data import passes
from core.results.one_recording import finding
from core.results.traits import trait_title
from core.store.kept import catch_up
from core.store.recordings import design_id_of, load_recordings
from core.store.studies import get_design
from core.store.tables import slots_table
from core.studies.design import Design, Questions, Task
from core.studies.quality import FLAGS
from core.studies.study import Study
from core.workflows.backdrops import replay_picture, stimulus_html
from core.workflows.estimators import estimator_of
from dashboard import context, navigation, state, widgets
from dashboard.filter_menu import filter_menu
from dashboard.filters import unfiltered
from dashboard.views.recording_display import show_estimates, show_replay
from dashboard.widgets import plain

MOST_LISTED = 2000


def show() -> None:
    if context.role() is context.Role.STAKEHOLDER:
        st.stop()
    study, store = context.study(), context.store()
    lead = "One participant on one page: where the cursor went, and what they probably noticed."
    _catch_up_with_address(study)
    with widgets.heading("Recordings", lead):
        selection = filter_menu(study, resets=("recording",), with_slots=False)
    data = selection.data
    rows = data.scored[passes(data.scored, data.traits, selection.filters)]
    _follow_participant(data.scored)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = _browse(study, rows.recording.tolist(), data.scored)
    if name and not (rows.recording == name).any():
        st.caption("This recording does not pass the filters.")
    recording = next(load_recordings(store, study, [name]), None) if name else None
    if recording is None:
        st.info(
            "No recording passes these filters." if selection.filters else "This study has no recordings yet."
        )
        st.page_link(navigation.page("study"), label="See the study's link and its participants")
        return

    estimates = slots_table(store, study, [recording.name])
    lead, *more = finding(recording, estimates, study.slot_names)
    st.header(plain(lead), anchor=False)
    design_id = design_id_of(store, study, recording.name)
    answers = _answers(recording, get_design(store, design_id) if design_id else None)
    more += [f"Their answer on attention: {answer}." for _, answer, on_ad in answers if on_ad]
    if more:
        st.markdown(plain(" ".join(more)))
    if recording.words:
        st.page_link(navigation.page("keywords"), label="See which words held readers' attention")
    row = data.scored[data.scored.recording == name].iloc[0]
    estimator = estimator_of(store, study, row.model) if estimates.p_noticed.notna().any() else None
    _facts(row, estimator)
    html = stimulus_html(store, study, design_id, recording.stimulus, recording.condition)
    picture = "" if html else replay_picture(store, study, recording)
    show_replay(recording, estimates, html, picture, slot_names=study.slot_names)
    if recording.passage and recording.words:
        st.caption("The file has only the words that the pointer met, so the others are left blank.")
    elif not (html or picture):
        st.caption("The page was not saved with this recording, so it is drawn as a wireframe of its slots.")
    if len(estimates):
        st.subheader("Slots", anchor=False, help="A slot is a named box on the page: an ad or a result.")
        show_estimates(recording, estimates, study.simulated, study.slot_names, estimator)
    if answers:
        st.subheader("The participant's answers", anchor=False)
        table = pd.DataFrame([answer[:2] for answer in answers], columns=["Question", "Answer"])
        widgets.table(table, "answers", simulated=study.simulated)
    gallery = st.expander("What the papers' models see", key="gallery", on_change="rerun")
    if gallery.open:
        from dashboard.views.gallery import show_gallery

        with gallery:
            show_gallery(recording, study.simulated, study.slot_names)
    widgets.credit(study)


def _catch_up_with_address(study: Study) -> None:
    """A link may name someone who arrived after the moment that a large study's pages are showing."""
    shown = unfiltered(study, with_slots=False)
    if shown.study != study:
        asked = {column: state.address.get(column) for column in ("recording", "participant")}
        if any(name and not (shown.data.scored[column] == name).any() for column, name in asked.items()):
            catch_up(shown.store, study)


def _follow_participant(scored: pd.DataFrame) -> None:
    """`?participant=NAME` opens that person's first recording."""
    if (participant := state.address.get("participant")) is None:
        return
    if theirs := scored.recording[scored.participant == participant].tolist():
        _open(theirs[0])
    else:
        state.say_missing("Participant", "participant", [participant], "They have no scored recording yet.")


def _browse(study: Study, names: list[str], scored: pd.DataFrame) -> str | None:
    """The recording in the address, else the newest. Imported and simulated ones begin at the first."""
    asked = state.address.get("recording")
    if asked is not None and asked not in names and (scored.recording == asked).any():
        names = [asked, *names]
    if not names:
        if asked is not None:
            state.say_missing("Recording", "recording", [asked])
        return None
    usual = names[0 if study.design_id is None or study.simulated else -1]
    name = asked if asked is not None and asked in names else usual
    if asked is None:
        state.put(recording=name)  # another may be the newest by the time that a copied link is opened

    first = max(min(names.index(name) - MOST_LISTED // 2, len(names) - MOST_LISTED), 0)
    listed = names[first : first + MOST_LISTED]
    name = state.choice(
        st.selectbox,
        "Recording",
        listed,
        "recording",
        name,
        _labels(scored[is_among(scored.recording, listed)]).__getitem__,
        resets=["participant"],
        accept_new_options=len(names) > MOST_LISTED,
        label_visibility="collapsed",
        width=330,
    )
    at = names.index(name)
    for label, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
        neighbour = names[at + step] if 0 <= at + step < len(names) else None
        st.button(
            label,
            icon=f":material/{icon}:",
            disabled=neighbour is None,
            on_click=_open,
            args=(neighbour,),
        )
    st.caption(f"{at + 1:,} of {len(names):,}", width="content")
    return name


def _labels(rows: pd.DataFrame) -> dict[str, str]:
    columns = (rows[column].tolist() for column in ("recording", "duration_s", "condition", "excluded"))
    return {
        name: " · ".join(filter(None, [name, f"{seconds:.0f} s", condition, "excluded" if excluded else ""]))
        for name, seconds, condition, excluded in zip(*columns, strict=True)
    }


def _open(name: str) -> None:
    state.put(recording=name, participant=None)


def _facts(row: pd.Series, estimator: Estimator | None) -> None:
    facts = [f"Participant {row.participant}", f"{row.duration_s:,.1f} s"]
    facts += [
        f"{title} {row[column]}"
        for column, title in (("stimulus", "page"), ("condition", "condition"))
        if row[column]
    ]
    facts += [f"window {row.viewport_width:.0f} × {row.viewport_height:.0f} px"]
    facts += [f"model {estimator.title}"] if estimator else []
    st.caption(plain(" · ".join(facts)))
    if estimator and estimator.warning:
        st.warning(plain(estimator.warning), icon=":material/science:")
    flags = [title for flag, title in FLAGS.items() if row[flag]]
    if row.excluded or flags:
        verdict = "Excluded from the results" if row.excluded else "Flagged, but counted in the results"
        st.warning(f"{verdict}: {'; '.join(flags).lower() or 'by the researcher'}.", icon=":material/flag:")
    if row.notes:
        st.info(plain(row.notes))


def _answers(recording: Recording, design: Design | None) -> list[tuple[str, str, bool]]:
    """Each question and answer in words, and whether it is about attention to a slot."""
    rows = []
    for kind, given in ((Task, recording.answers), (Questions, recording.traits)):
        steps = [step for step in design.steps if isinstance(step, kind)] if design else []
        asked = {q.id: q for step in steps if isinstance(step, Task | Questions) for q in step.questions}
        for name, value in given.items():
            question = asked.get(name)
            if question and question.type == "likert":
                scale = {
                    str(n): f"{text} ({n} of {len(question.options)})"
                    for n, text in enumerate(question.options, 1)
                }
                value = scale.get(value, value)
            rows.append(
                (question.text if question else trait_title(name), value, bool(question and question.about))
            )
    return rows
