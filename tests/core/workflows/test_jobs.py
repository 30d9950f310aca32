import time

import psutil
import pytest

from core.attention.evaluation.reports import read_report
from core.attention.training.papers import GridPlan
from core.attention.training.recipes import Recipe
from core.base.errors import HeedlabError
from core.store.studies import delete_study, get_study
from core.workflows import jobs, library
from core.workflows.deleting import delete_study_and_jobs
from core.workflows.jobs import Request
from core.workflows.worker import work
from harness.server import wait_for
from tests.core.attention.made import add_study, people


def ended(folder):
    return wait_for(lambda: (job := jobs.read_job(folder)).status.state != "running" and job, 300)


@pytest.fixture(autouse=True)
def study(store):
    yield add_study(store, "s", people(20))
    for job in jobs.list_jobs(store):
        jobs.cancel_job(job)


def test_a_job_runs_alone_and_low_and_can_be_cancelled_and_resumed(store):
    folder = jobs.start_job(store, Request("s", plan=GridPlan(families=["zeror"], pooled=True)))
    assert psutil.Process(int((folder / "pid").read_text())).nice() >= jobs.NICENESS
    with pytest.raises(HeedlabError, match="Another job"):
        jobs.start_job(store, Request("s", Recipe(family="zeror"), "m"))
    jobs.cancel_job(jobs.read_job(folder))
    [job] = jobs.list_jobs(store)
    assert job.status.state == "cancelled"
    jobs.resume_job(store, job)
    assert ended(folder).status.state == "done"
    assert read_report(folder).results[0].figures["auc"].value == 0.5
    jobs.remove_job(job)
    assert jobs.list_jobs(store) == []


def test_a_job_that_dies_or_fails_says_so_and_keeps_no_model(store):
    folder = jobs.start_job(store, Request("s", Recipe(family="zeror", label="eye"), "m"))
    psutil.Process(int((folder / "pid").read_text())).kill()
    job = ended(folder)
    assert "ended without a result" in job.status.step
    jobs.resume_job(store, job)
    why = "These recordings have no labels: no slot has one that is eye-tracked."
    assert ended(folder).status == jobs.Status("failed", 0, why)
    assert list(library.list_cards(store)) == ["shipped"]


def test_a_bad_request_starts_nothing(store):
    for request, cause in (
        (Request("s", Recipe(family="svm"), "m"), "no family"),
        (Request("s", Recipe(), "shipped"), "already a model"),
        (Request("s", Recipe(family="gru", changes={"epochs": 0}), "m"), "`epochs`"),
        (Request("s", Recipe(family="vgg19", changes={"weights": "absent.pth"}), "m"), "no file of weights"),
        (Request("s", plan=GridPlan(changes={"encoding": ["heatmap", "haetmap"]})), "`encoding`"),
    ):
        with pytest.raises(HeedlabError, match=cause):
            jobs.start_job(store, request)
    assert jobs.list_jobs(store) == []


def test_a_job_never_goes_on_with_another_study_of_the_same_name(store):
    folder = jobs.start_job(store, Request("s", Recipe(family="zeror"), "m"))
    jobs.cancel_job(jobs.read_job(folder))
    delete_study(store, get_study(store, "s"))
    add_study(store, "s", people(20))
    work(folder)
    assert "'s' is now another" in jobs.read_job(folder).status.step
    assert list(library.list_cards(store)) == ["shipped"]


def test_a_job_of_an_earlier_release_belongs_to_no_study_made_after_it(store, study):
    job = jobs.Job(store.folder / "jobs" / str(time.time_ns()), Request("s"), jobs.Status("done"))
    assert job.is_about(study)
    delete_study(store, study)
    assert not job.is_about(add_study(store, "s", people(2)))


def test_deleting_a_study_ends_and_removes_its_jobs_and_no_others(store, study):
    add_study(store, "other", people(2))
    other = jobs.start_job(store, Request("other", Recipe(family="zeror"), "m"))
    jobs.cancel_job(jobs.read_job(other))
    folder = jobs.start_job(store, Request("s", Recipe(), "m"))
    process = psutil.Process(int((folder / "pid").read_text()))
    delete_study_and_jobs(store, study)
    assert [job.folder for job in jobs.list_jobs(store)] == [other]
    assert not folder.exists()
    wait_for(lambda: not process.is_running())
