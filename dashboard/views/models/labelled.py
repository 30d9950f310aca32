"""The chosen study and its labels, which three tabs need before they can do anything."""

from typing import Any

import streamlit as st

from core.attention.models.families import get_family, has_torch
from core.attention.training.dataset import SLOT_CHOICES
from core.attention.training.splits import SPLITS
from core.base.extras import how_to_add
from core.recordings.labels import SOURCES
from core.store.labels import sources_in
from core.studies.study import Study
from dashboard import context
from dashboard.views.models.results import VIEWABLE
from dashboard.widgets import plain, simulated_notice

SLOT_TITLES = dict(zip(SLOT_CHOICES, ("All slots", "Viewable slots", "Ads", "Viewable ads"), strict=True))


def labelled_study() -> tuple[Study, list[str]]:
    """Give the chosen study and its sources of labels. If it has none, the page says so and stops."""
    study = context.study()
    kinds = sources_in(context.store(), study)
    if not kinds:
        st.info(
            f"**{plain(study.name)}** has no labels yet. Labels say what was really noticed: participants' "
            "answers to the question on attention, or an eye tracker's fixations. Collect some, import a "
            "labelled dataset, or choose another study in the sidebar."
        )
        st.stop()
    simulated_notice(study)
    return study, kinds


def kept(study: Study, name: str) -> dict[str, Any]:
    """The arguments with which a field keeps its value for this study through a change of tab or page."""
    return {"key": f"{name}-{study.id}", "persist_state": "session"}


def pick_label(study: Study, kinds: list[str], name: str) -> str:
    meanings = " ".join(f"{source.meaning.capitalize()}." for source in SOURCES.values())
    return st.selectbox(
        "Labels",
        kinds,
        format_func=lambda kind: SOURCES[kind].adjective.capitalize(),
        help=meanings,
        **kept(study, name),
    )


def pick_slots(study: Study, name: str) -> str:
    return st.selectbox(
        "Slots", SLOT_CHOICES, format_func=SLOT_TITLES.__getitem__, help=VIEWABLE, **kept(study, name)
    )


def pick_split(study: Study, name: str, usual: str) -> str:
    return st.selectbox(
        "Held out",
        list(SPLITS),
        list(SPLITS).index(usual),
        format_func=lambda key: SPLITS[key].title.capitalize(),
        help="Figures come from people whom the model did not learn from. Nobody is on both sides.",
        **kept(study, name),
    )


def conditions_of(study: Study) -> list[str]:
    return sorted(set(context.recordings_table(study).condition) - {""})


def can_train(families: list[str]) -> bool:
    """Tell whether these families can be trained here. If PyTorch is missing, the page says how to get it."""
    lacking = [
        get_family(name).title for name in families if get_family(name).needs_torch and not has_torch()
    ]
    if lacking:
        st.info(
            f"{', '.join(lacking)} cannot be trained without PyTorch. "
            f"{how_to_add('train')} and then start Heedlab again."
        )
    return not lacking
