"""The study whose ads the Auctions page uses, and the choice among them."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from core.base.errors import HeedlabError
from core.results.cautions import about_basis, few_people
from core.results.data import Data
from core.results.estimates import model_cautions, model_named
from core.results.scope import why_no_snapshot
from core.results.words import kind_title
from core.studies.study import Study
from core.workflows.auctions import by_evidence, choices, impressions, known_evidence
from core.workflows.sharing.auctions import require_estimates
from dashboard import context, state, widgets
from dashboard.filter_menu import filter_menu, show_scope
from dashboard.filters import Selection, unfiltered, until_changed
from dashboard.widgets import plain


class NoAdsError(HeedlabError):
    """The study has nothing to price. That is an empty state, and nobody's mistake."""


@dataclass(frozen=True)
class AuctionSource:
    study: Study
    ads: pd.DataFrame
    data: Data  # what `ads` are taken from, which knows what a share link may show of them


def choose_source() -> AuctionSource:
    study = context.chosen_study()
    if study is None:
        raise NoAdsError("There is no study yet. Build one or import recordings to use their attention.")
    widgets.simulated_notice(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        selection = filter_menu(study)
        kind = _kind(choices(unfiltered(study).data)["kind"])
        noticed = _evidence(known_evidence(unfiltered(study).data))
        show_scope(selection)
    try:
        data, ads = _priced(selection, noticed, kind)
    except HeedlabError:
        raise NoAdsError(_why_none(selection, kind)) from None
    require_estimates(data, by_slot=False)
    if caution := few_people(ads.participant[ads.p_noticed.notna()].nunique()):
        st.warning(caution, icon=":material/group:")
    for caution in model_cautions(data):
        st.warning(caution, icon=":material/science:")
    st.caption(plain(" ".join([*model_named(data), *about_basis(data, ads)])))
    return AuctionSource(study, ads, data)


@until_changed(most=4)
def _priced(selection: Selection, noticed: str, kind: str) -> tuple[Data, pd.DataFrame]:
    """The part of the study that has this evidence, and its impressions of this kind of ad."""
    data = by_evidence(selection.data, noticed)
    return data, impressions(data, kind=kind)


def _evidence(known: list[str]) -> str:
    """Only a study that has tasks with and without a spotlight has a choice."""
    if len(known) < 2:
        return ""
    titles = {name: f"By the {name}" for name in known}
    return state.choice(
        st.selectbox,
        "Priced by",
        known,
        "priced_by",
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=190,
    )


def _kind(kinds: list[str]) -> str:
    def title(kind: str) -> str:
        return kind_title(kind) or "Every kind of ad"

    label, options = "Kind of ad", ["", *kinds]
    if len(kinds) < 2:
        return state.chosen(label, options, "kind", format_func=title)
    return state.choice(
        st.selectbox, label, options, "kind", format_func=title, label_visibility="collapsed", width=190
    )


def _why_none(selection: Selection, kind: str) -> str:
    if selection.filters or kind:
        return "No ad with an attention estimate passes these filters. Clear one of them."
    if selection.shared and selection.data.recordings.empty:
        return " ".join(why_no_snapshot(selection.data))
    step = "" if selection.shared else " Choose a search study with recordings in the sidebar."
    return (
        f"“{selection.study.name}” has no ad with an attention estimate, so there is nothing to price.{step}"
    )
