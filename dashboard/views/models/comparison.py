"""One comparison of the papers' models: what was tried, what came of it, and training the winner."""

import time
from collections.abc import Sequence

import streamlit as st

from core.attention.evaluation.reports import REPORT_FILE, Report, read_report
from core.attention.evaluation.tables import PAPERS_METRICS, tests_table
from core.attention.evaluation.winners import about_the_winner, best, failed, winner
from core.attention.inference.cards import Result
from core.attention.models.families import get_family
from core.attention.training.papers import PAPERS, GridPlan
from core.base.plurals import counted
from core.studies.study import Study
from core.workflows.jobs import Job, Request, model_is_kept
from core.workflows.library import free_name
from dashboard import context
from dashboard.views.models.jobs import jobs_of, offer_again, show_actions, show_outcome, start
from dashboard.views.models.results import pick_group, show_published, show_results, show_table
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


def comparison_title(job: Job) -> str:
    """When it was started, and with which changes, so that two in a list can be told apart."""
    started = time.strftime("%d %b %Y, %H:%M:%S", time.localtime(job.started_at))
    changes = (job.request.plan or GridPlan()).changed_settings()
    return f"{started}, with {changes}" if changes else started


def show_comparison(study: Study, job: Job) -> None:
    """Show an ended comparison. One whose retry was cancelled still has its earlier figures."""
    _show_plan(job.request.plan or GridPlan())
    show_outcome(job)
    show_actions(job)
    if (job.folder / REPORT_FILE).is_file():
        _show_report(study, job, read_report(job.folder))


def _show_plan(plan: GridPlan) -> None:
    papers = "; ".join(PAPERS[paper].title for paper in plan.papers or PAPERS)
    models = ", ".join(get_family(name).title for name in plan.families) or "All of the paper's"
    lines = {"Paper": papers, "Models": models, "Changed settings": plan.changed_settings() or "None"}
    st.markdown("\n".join(f"- **{heading}:** {plain(words)}" for heading, words in lines.items()))


def _show_report(study: Study, job: Job, report: Report) -> None:
    _show_failures(job, failed(report.results))
    results = pick_group(report.results, "comparison")
    group, leader = results[0].group, winner(results)
    st.caption(plain(f"{report.data}. Held out: {report.method}."))
    if leader:
        st.markdown(plain(about_the_winner(results)))
        _offer_training(study, job, report, leader)
    elif best(results):
        st.info("No model that was fitted did better than chance here, so none is worth training.")
    show_results(results, leader.predictor if leader else "", "grid", study.simulated, PAPERS_METRICS)
    if leader and (parts := [part for part in report.breakdowns if part.group.startswith(f"{group}; ")]):
        st.subheader("The best model by condition, gender and age", anchor=False)
        rows = [part.group.removeprefix(f"{group}; ") for part in parts]
        show_table(parts, "breakdowns", PAPERS_METRICS, study.simulated, rows)
    if tests := [test for test in report.tests if test.group in (group, "")]:
        st.subheader(
            "Are the differences real?",
            anchor=False,
            help="Friedman's test or a chi-squared test of all together; then, if they differ, each pair.",
        )
        frame = tests_table(tests).drop(columns="group")
        table(frame, "significance-tests", TEST_COLUMNS, study.simulated)
    show_published("grid")


def _show_failures(job: Job, failures: Sequence[Result]) -> None:
    if not failures:
        return
    names = {result.predictor for result in failures}
    by_reason: dict[str, dict[str, None]] = {}
    for result in failures:
        by_reason.setdefault(result.note, {})[result.predictor] = None
    st.warning(
        f"**{counted(len(names), 'model')} could not be fitted.**\n\n"
        + "\n".join(f"- {plain('; '.join(who))}: {plain(reason)}" for reason, who in by_reason.items())
    )
    if job.status.state == "done":
        hint = "The fits that worked are kept, unless the study's labelled recordings have changed since."
        offer_again(job, "Try the failed fits again", hint)


def _offer_training(study: Study, job: Job, report: Report, winner: Result) -> None:
    """A button that trains the winner, and what came of it when it was last pressed."""
    store, recipe = context.store(), report.recipes[winner.group][winner.predictor]
    asked = (job.folder.name, recipe)
    last = next(
        (one for one in jobs_of(study) if (one.request.comparison, one.request.recipe) == asked), None
    )
    if last and last.status.state == "running":
        st.info(f"It is being trained as {plain(last.request.name)}: see the top of the page.")
        return
    if last:
        show_outcome(last)
        if model_is_kept(store, last):
            return
    if st.button("Train it for use", key=f"train-{job.folder.name}", type="primary"):
        start(Request(study.name, recipe, free_name(store, recipe.family), comparison=job.folder.name))
