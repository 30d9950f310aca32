"""Training a model on the chosen study."""

from typing import Any

import streamlit as st

from core.attention.models.families import MODULES, get_family, parse_settings, settings_for
from core.attention.training.recipes import Recipe, spell
from core.attention.training.splits import SPLITS
from core.workflows.jobs import Request
from core.workflows.library import free_name
from dashboard import context
from dashboard.views.models.jobs import ended_jobs, show_curves, show_outcome, start
from dashboard.views.models.labelled import can_train, conditions_of, labelled_study, pick_label, pick_slots
from dashboard.widgets import plain

SPLIT_HELP = "Figures come from people whom the model did not learn from. Nobody is on both sides of a split."
RECENT = 3


def show_training() -> None:
    study, kinds = labelled_study()
    recent = st.container()  # always there, so that the form keeps its place and what is being typed
    for job in ended_jobs(study, grids=False)[:RECENT]:
        with recent.container(border=True):
            if job.status.state == "done":
                st.success(
                    f"{plain(job.status.step)}. Its card is under Models, where you can put it to use."
                )
                with st.expander("Training curves"):
                    show_curves(job, job.folder.name)
            show_outcome(job)

    st.markdown(f"Fit a model to the labels of **{plain(study.name)}**. Excluded recordings are left out.")
    first, second, third = st.columns(3)
    family = first.selectbox("Kind of model", list(MODULES), format_func=lambda name: get_family(name).title)
    preset = second.selectbox(
        "Preset", list(get_family(family).presets), help="A set of settings. Each paper has its own."
    )
    name = third.text_input("Name", key="train-name", placeholder=free_name(context.store(), family))
    st.caption(f"It reads: {plain(get_family(family).inputs)}")
    first, second, third = st.columns(3)
    with first:
        label = pick_label(kinds, "train-label")
    with second:
        slots = pick_slots("train-slots")
    condition = third.selectbox(
        "Ad condition", ["", *conditions_of(study)], format_func=lambda c: c or "All, pooled"
    )
    with st.expander("Settings"):
        left, right = st.columns([2, 1])
        split = left.selectbox(
            "Held out",
            list(SPLITS),
            format_func=lambda key: SPLITS[key].title.capitalize(),
            help=SPLIT_HELP,
        )
        seed = right.number_input("Seed", 0, 2**24, help="The same seed and data give the same model.")
        changes = _changes(family, preset or "")
    if (settings_for(family, preset or "") | changes).get("weights") == "imagenet":
        st.caption("This downloads ImageNet weights the first time, and can take hours without a GPU.")
    if st.button("Start training", type="primary", disabled=not can_train([family])):
        recipe = Recipe(
            family=family,
            preset=preset or "",
            changes=changes,
            label=label,
            slots=slots,
            condition=condition,
            split=split,
            seed=seed,
        )
        start(Request(study.name, recipe, name.strip() or free_name(context.store(), family)))


def _changes(family: str, preset: str) -> dict[str, Any]:
    columns, typed = st.columns(3), []
    for index, (key, value) in enumerate(settings_for(family, preset).items()):
        text = columns[index % 3].text_input(
            key.replace("_", " ").capitalize(),
            spell(value),
            key=f"setting-{family}-{preset}-{key}",
            help="A list, such as [16,32], is searched." if isinstance(value, list) else None,
        )
        if text.strip() not in ("", spell(value)):
            typed.append(f"{key}={text}")
    return parse_settings(typed)
