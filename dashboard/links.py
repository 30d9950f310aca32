"""The links that lead into a study and to its results, wherever the dashboard shows them."""

import secrets

from core.store.studies import current_design
from core.studies.links import link_query
from core.studies.stimuli.text import TextPage
from core.studies.study import Study
from dashboard import context


def posted_link(study: Study) -> str:
    design = current_design(context.store(), study)
    address = context.study_link(study)
    return f"{address}?{link_query(design.recruitment)}" if design else address


def own_link(study: Study) -> str:
    """A link by which the researcher takes part. A person takes part once, so each comes as someone new."""
    design = current_design(context.store(), study)
    who = f"{design.recruitment.participant}=yourself-{secrets.token_hex(4)}" if design else ""
    return f"{context.study_link(study)}?{who}"


def results_page(study: Study) -> str:
    """The path of the page that answers the study's question: Keywords if people only read texts in it."""
    design = current_design(context.store(), study)
    is_reading = design and design.stimuli and all(isinstance(page, TextPage) for page in design.stimuli)
    return "keywords" if is_reading else "results"
