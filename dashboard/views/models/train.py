"""Training a model on the chosen study."""

import streamlit as st

from core.attention.models.families import MODULES, get_family, settings_for
from core.attention.models.settings import parse_settings
from core.attention.training.recipes import Recipe, spell
from core.base.errors import HeedlabError
from core.studies.study import Study
from core.workflows.jobs import Request
from core.workflows.library import free_name
from dashboard import context
from dashboard.views.models.jobs import ended_jobs, show_actions, show_curves, show_outcome, start
from dashboard.views.models.labelled import (
    can_train,
    conditions_of,
    kept,
    labelled_study,
    pick_label,
    pick_slots,
    pick_split,
)
from dashboard.widgets import plain

RECENT_JOBS = 3
LARGEST_SEED = 2**24


def show_training() -> None:
    study, kinds = labelled_study()
    with st.container():  # always there, so that the form keeps its place and what is being typed
        _show_recent(study)
    st.markdown(f"Fit a model to the labels of **{plain(study.name)}**. Excluded recordings are left out.")
    _form(study, kinds)


def _show_recent(study: Study) -> None:
    for job in ended_jobs(study, grids=False)[:RECENT_JOBS]:
        with st.container(border=True):
            show_outcome(job)
            if job.request.recipe and (changes := job.request.recipe.changed_settings()):
                st.caption(plain(f"Changed settings: {changes}"))
            if job.status.state == "done" and len(job.status.curves) > 1:
                with st.expander("Training curves"):
                    show_curves(job, job.folder.name)
            show_actions(job)


def _form(study: Study, kinds: list[str]) -> None:
    store = context.store()
    first, second, third = st.columns(3)
    family = first.selectbox(
        "Kind of model",
        list(MODULES),
        format_func=lambda name: get_family(name).title,
        **kept(study, "train-family"),
    )
    preset = second.selectbox(
        "Preset",
        list(get_family(family).presets),
        help="A set of settings. Each paper has its own.",
        **kept(study, f"train-preset-{family}"),
    )
    name = third.text_input("Name", placeholder=free_name(store, family), **kept(study, "train-name"))
    st.caption(f"It reads: {plain(get_family(family).inputs)}")
    first, second, third = st.columns(3)
    with first:
        label = pick_label(study, kinds, "train-label")
    with second:
        slots = pick_slots(study, "train-slots")
    condition = third.selectbox(
        "Ad condition",
        ["", *conditions_of(study)],
        format_func=lambda condition: condition or "All, pooled",
        **kept(study, "train-condition"),
    )
    with st.expander("Settings"):
        left, right = st.columns([2, 1])
        with left:
            split = pick_split(study, "train-split", "folds")
        seed = right.number_input(
            "Seed",
            0,
            LARGEST_SEED,
            help="The same seed and data give the same model.",
            **kept(study, "train-seed"),
        )
        typed = _typed_settings(study, family, preset)
    changes = parse_settings(typed)
    recipe = Recipe(
        family=family,
        preset=preset,
        changes=changes,
        label=label,
        slots=slots,
        condition=condition,
        split=split,
        seed=seed,
    )
    with st.container():  # always there, so that the button keeps its place and a click on it
        is_possible = can_train([family])
        settings_are_right = _check_settings(recipe)
    pressed = st.button("Start training", type="primary", disabled=not is_possible)
    if pressed and settings_are_right:
        start(Request(study.name, recipe, name.strip() or free_name(store, family)))


def _typed_settings(study: Study, family: str, preset: str) -> list[str]:
    """A field for each setting. Gives those that were changed, each as `name=value`."""
    columns, typed = st.columns(3), []
    for index, (key, value) in enumerate(settings_for(family, preset).items()):
        text = columns[index % len(columns)].text_input(
            key.replace("_", " ").capitalize(),
            spell(value),
            help="A list, such as [16,32], is searched." if isinstance(value, list) else None,
            **kept(study, f"setting-{family}-{preset}-{key}"),
        )
        if text.strip() not in ("", spell(value)):
            typed.append(f"{key}={text}")
    return typed


def _check_settings(recipe: Recipe) -> bool:
    """Say which settings were changed, as their fields may be folded away, or what is wrong with one."""
    try:
        settings = settings_for(recipe.family, recipe.preset, recipe.changes)
    except HeedlabError as error:
        st.error(plain(str(error)))
        return False
    if recipe.changes:
        st.caption(plain(f"Changed settings: {recipe.changed_settings()}"))
    if settings.get("weights") == "imagenet":
        st.caption("This downloads ImageNet weights the first time, and can take hours without a GPU.")
    return True
