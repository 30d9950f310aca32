"""The list of models, one model's card, and choosing it for the study."""

import streamlit as st

from core.attention.inference.card_words import describe, measured_on
from core.attention.inference.cards import Card, Result, encode_card
from core.attention.inference.model import CARD_FILE, GRAPH_FILE
from core.attention.training.recipes import spell
from core.base.plurals import counted
from core.store.scores import mark_pending, pending_ids
from core.store.studies import get_study
from core.studies.study import Study
from core.workflows import library
from core.workflows.scoring import IDLE_S
from dashboard import context, state
from dashboard.context import Role
from dashboard.views.models.results import (
    pick_group,
    show_figures,
    show_placebo,
    show_published,
    show_results,
)
from dashboard.widgets import plain, table


def show_library() -> None:
    store, study = context.store(), context.chosen_study()
    cards = library.list_cards(store)
    in_use = study.model if study and study.model in cards else library.SHIPPED_NAME
    with st.container(horizontal=True):
        name = state.choice(st.selectbox, "Model", cards, "model", in_use, resets=["card-group"], width=300)
        card = cards[name]
        results = pick_group(card.results, "card") if card.results else []
    if study and context.role() is Role.RESEARCHER:
        _choice(study, name)
    if card.simulated:
        st.warning(describe(card)["Warning"], icon=":material/science:")
    if results:
        _answer(results[0], card)
        show_results(results, results[0].predictor, "card", card.simulated)
    show_placebo(card.placebo, card.simulated, recalibrated=bool(card.calibration))
    _card(name, card)
    show_published("card")
    if len(cards) > 1:
        st.subheader("All models", anchor=False)
        table(library.library_table(store), "models")
        for number, (data, accuracy) in enumerate(library.accuracy_tables(store).items(), 1):
            st.caption(plain(f"Measured on {data}"))
            table(accuracy, f"accuracy-{number}")


def show_rescoring(study: Study) -> None:
    """Offer to replace estimates that another model gave."""
    store, scored = context.store(), context.recordings_table(study)
    earlier = int((scored.model != library.model_for(store, study).version).sum())
    asked = (study.id, study.model)
    if earlier and st.session_state.get("rescoring") == asked:
        _rescoring(study.name)
    elif earlier and st.button(
        f"Score its {counted(earlier, 'earlier recording')} again",
        help="They keep the estimates of the model that first scored them until a recording is added.",
    ):
        mark_pending(store, study)
        st.session_state["rescoring"] = asked
        st.rerun()


@st.fragment(run_every=1)
def _rescoring(name: str) -> None:
    store = context.store()
    if waiting := len(pending_ids(store, get_study(store, name), IDLE_S)):
        st.caption(f"Scoring in the background: {waiting:,} recordings to go.")
    else:
        st.session_state.pop("rescoring", None)
        st.rerun()


def _choice(study: Study, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if name == library.name_for(study):
            st.markdown(
                f":material/check_circle: This model scores **{plain(study.name)}**.", width="content"
            )
            show_rescoring(study)
            return
        if st.button(
            f"Use for {plain(study.name)}",
            key=f"use-{name}",
            type="primary",
            help="It scores the study's new recordings.",
        ):
            library.choose_model(context.store(), study, name)
            st.rerun()
        if name != library.SHIPPED_NAME:
            with st.popover("Remove", key=f"remove-{name}"):
                if st.button("Delete this model for good", key=f"delete-{name}"):
                    state.announce(library.remove_model(context.store(), name))
                    state.put(**dict.fromkeys(["model", "card-group"]))
                    st.rerun()


def _answer(own: Result, card: Card) -> None:
    if "auc" in own.figures:
        share = own.figures["auc"].value
        st.header(
            f"This model ranks a noticed slot above an unnoticed one {share:.0%} of the time.",
            anchor=False,
            help="A slot is a named box on the page: an ad or a result. Given one that was noticed and one "
            "that was not, this is how often the noticed one gets the higher estimate. Chance is 50%.",
        )
        st.markdown(
            f"That was measured on **{plain(measured_on(card))}**: {own.slots:,} {plain(own.group)} of "
            f"{own.participants:,} people, each left out of the fit that scored them."
        )
        show_figures(own)


def _card(name: str, card: Card) -> None:
    st.subheader("The model's card", anchor=False)
    lines = describe(card)
    command = lines.pop("Command", "")
    st.markdown("\n".join(f"- **{heading}:** {plain(words)}" for heading, words in lines.items()))
    if command:
        st.caption("To make it again:")
        st.code(command, language=None)
    fold = st.expander("Settings", key="fold-settings", on_change="rerun")
    if fold.open:
        settings = "\n".join(f"{key}={spell(value)}" for key, value in card.settings.items())
        fold.code(settings or "None", language=None)
    store = context.store()
    with st.container(horizontal=True):
        files = {
            GRAPH_FILE: lambda: library.get_model(store, name).onnx,
            CARD_FILE: lambda: encode_card(card),
        }
        for file, body in files.items():
            st.download_button(
                file, body, file, icon=":material/download:", type="tertiary", on_click="ignore"
            )
