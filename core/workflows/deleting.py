"""Deleting a study, with all that is kept about it outside the database."""

from core.store.database import Store
from core.store.studies import delete_study
from core.studies.study import Study
from core.workflows.jobs import remove_jobs_of


def delete_study_and_jobs(store: Store, study: Study) -> None:
    """Delete a study, and end and remove its comparisons and trainings. Models that it trained stay."""
    delete_study(store, study)
    remove_jobs_of(store, study)
