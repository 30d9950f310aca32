"""Rerunning the papers' experiments on the chosen study, and training the winner."""

import time

import streamlit as st

from core.attention.evaluation.reports import PAPERS_METRICS, best, read_report, tests_table
from core.attention.models.families import MODULES, get_family, parse_axes
from core.attention.training.papers import PAPERS, GridPlan, entries
from core.attention.training.splits import SPLITS
from core.studies.study import Study
from core.workflows.jobs import Job, Request
from core.workflows.library import free_name
from dashboard import context
from dashboard.views.models.jobs import ended_jobs, show_outcome, start
from dashboard.views.models.labelled import can_train, conditions_of, labelled_study, pick_label, pick_slots
from dashboard.views.models.results import pick_group, show_published, show_results, show_table
from dashboard.views.models.train import SPLIT_HELP
from dashboard.widgets import plain, table

TEST_COLUMNS = {
    "p": st.column_config.Column(
        help="Below 0.05, chance is an unlikely cause. Pairs have Holm's correction."
    ),
    "statistic": st.column_config.NumberColumn(format="%.2f"),
    "effect": st.column_config.NumberColumn(
        format="%.2f", help="The size of the difference: Kendall's W, rank-biserial r, or phi."
    ),
}


def show_grid() -> None:
    study, kinds = labelled_study()
    ended = {job.folder.name: job for job in ended_jobs(study, grids=True)}
    with st.expander("New comparison", expanded=not ended):
        _form(study, kinds)
    if ended:
        started = st.selectbox(
            "Comparison",
            list(ended),
            format_func=lambda ns: time.strftime("Started %d %b %Y, %H:%M:%S", time.localtime(int(ns) / 1e9)),
            key=f"comparison-{next(iter(ended))}",
            width=420,
        )
        if ended[started].status.state == "done":
            _report(study, ended[started])
        show_outcome(ended[started])


def _form(study: Study, kinds: list[str]) -> None:
    paper = st.selectbox("Paper", list(PAPERS)[::-1], format_func=lambda key: PAPERS[key].title)
    families = st.multiselect(
        "Models", list(MODULES), PAPERS[paper].families, format_func=lambda name: get_family(name).title
    )
    first, second, third = st.columns([1, 1, 2])
    with first:
        label = pick_label(kinds, "grid-label")
    with second:
        slots = pick_slots("grid-slots")
    split = third.selectbox(
        "Held out",
        list(SPLITS),
        list(SPLITS).index(PAPERS[paper].split),
        format_func=lambda key: SPLITS[key].title.capitalize(),
        help=SPLIT_HELP,
    )
    conditions = conditions_of(study)
    apart = len(conditions) > 1 and st.toggle("Each ad condition on its own, as in the papers", True)
    typed = st.text_input(
        "Changes to the paper's settings",
        placeholder="epochs=5 box=false,true encoding=heatmap",
        help="Put spaces between settings, and commas between values. `lstm.epochs=5` changes one model.",
    )
    if not families:
        st.caption("Choose at least one model.")
        return
    plan = GridPlan(
        papers=[paper],
        families=families,
        changes=parse_axes(typed.split()),
        label=label,
        slots=slots,
        pooled=not apart,
        split=split,
    )
    count = len(entries(plan)) * (len(conditions) if apart else 1)
    st.caption(
        f"{count} model{'' if count == 1 else 's'} to fit in each split. You can cancel, and resume later."
    )
    if any("weights" in preset for name in families for preset in get_family(name).presets.values()):
        st.caption(
            "The image models download ImageNet weights the first time, and can take days without a GPU."
        )
    if st.button("Start comparing", type="primary", disabled=not can_train(families)):
        start(Request(study.name, plan=plan))


def _report(study: Study, job: Job) -> None:
    report = read_report(job.folder)
    results = pick_group(report.results, f"grid-{job.folder.name}")
    group, winner = results[0].group, best(results)
    st.caption(plain(f"{report.data}. Held out: {report.method}."))
    if winner:
        st.markdown(
            f"**{plain(winner.predictor)}** has the highest AUC, {winner.figures['auc'].value:.3f}. "
            "The best of several is a little flattered by luck, so see whether the intervals overlap."
        )
        if st.button("Train it for use", key=f"train-{job.folder.name}", type="primary"):
            recipe = report.recipes[group][winner.predictor]
            start(Request(study.name, recipe, free_name(context.store(), recipe.family)))
    show_results(results, winner.predictor if winner else "", "grid", study.simulated, PAPERS_METRICS)
    if parts := [part for part in report.breakdowns if part.group.startswith(f"{group}; ")]:
        st.subheader("The best model by condition, gender and age", anchor=False)
        rows = [part.group.removeprefix(f"{group}; ") for part in parts]
        show_table(parts, "breakdowns", PAPERS_METRICS, study.simulated, rows)
    if tests := [test for test in report.tests if test.group in (group, "")]:
        st.subheader(
            "Are the differences real?",
            anchor=False,
            help="Friedman's test or a chi-squared test of all together; then, if they differ, each pair.",
        )
        table(tests_table(tests).drop(columns="group"), "significance-tests", TEST_COLUMNS, study.simulated)
    show_published("grid")
