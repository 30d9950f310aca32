"""The one link that a study's participants are given, wherever the dashboard shows it."""

from core.store.studies import current_design
from core.studies.links import link_query
from core.studies.study import Study
from dashboard import context


def posted_link(study: Study) -> str:
    design = current_design(context.store(), study)
    address = context.study_link(study)
    return f"{address}?{link_query(design.recruitment)}" if design else address
