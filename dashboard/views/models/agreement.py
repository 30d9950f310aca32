"""How well the study's model agrees with the study's own labels, and recalibration."""

import streamlit as st

from core.attention.evaluation.checks import beside_baselines
from core.attention.inference.cards import Result
from core.recordings.labels import SOURCES
from core.workflows import calibration, library
from dashboard import context
from dashboard.filters import Selection, unfiltered, until_changed
from dashboard.views.models.card import show_rescoring
from dashboard.views.models.labelled import labelled_study, pick_label
from dashboard.views.models.results import pick_group, show_figures, show_results
from dashboard.widgets import plain


def show_agreement() -> None:
    study, kinds = labelled_study()
    name, card = library.name_for(study), library.model_for(context.store(), study).card
    if st.session_state.get("recalibrated") == (study.id, name):
        st.success(
            f"**{plain(name)}** now scores this study, and predicts this label, "
            f"{SOURCES[card.label].meaning}. "
            "Its card is under Models."
        )
        show_rescoring(study)
    left, right = st.columns([1, 2])
    with left:
        label = pick_label(study, sorted(kinds, key=lambda kind: kind != card.label), "agreement-label")
    with st.spinner("Comparing estimates with labels…"):
        obstacle, left_out, found = _measured(unfiltered(study), label)
    if obstacle:
        st.info(obstacle)
        return
    with right:
        results = pick_group(found, "agreement")
    own = results[0]
    if own.figures:
        st.markdown(
            f"On {own.slots:,} {own.group} of **{plain(study.name)}**, the model **{plain(name)}** estimates "
            f"that **{own.figures['mean'].value:.0%}** were noticed. The labels say "
            f"**{own.noticed / own.slots:.0%}**."
        )
    if sentence := beside_baselines(results):
        st.markdown(plain(sentence))
    if label != card.label:
        st.caption(
            f"The model predicts another label, {SOURCES[card.label].meaning}. "
            "Expect a gap until you recalibrate it."
        )
    if left_out:
        st.caption(f"Left out: {left_out:,} recordings by people on whom the model was fitted or calibrated.")
    show_figures(own)
    if st.button(
        "Recalibrate to these labels",
        type="primary",
        help="Rescales the estimates to match these labels, keeps that as a new model, and uses it for this "
        "study. The order of slots stays the same. With an eye tracker, the seconds are corrected too.",
    ):
        with st.spinner("Recalibrating…"):
            new = calibration.recalibrate(context.store(), study, label)
        st.session_state["recalibrated"] = (study.id, new)
        st.rerun()
    show_results(results, name, "agreement", study.simulated)


@until_changed(most=8)
def _measured(selection: Selection, label: str) -> tuple[str, int, list[Result]]:
    store, study = selection.store, selection.study
    found = calibration.agreement(store, study, library.model_for(store, study), label)
    return found.obstacle, found.left_out, [] if found.obstacle else found.results(library.name_for(study))
