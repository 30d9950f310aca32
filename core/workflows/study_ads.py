"""A study's ads as they are now, for the auctions of the command and of the Python API."""

from typing import NamedTuple

import pandas as pd

from core.results.cautions import about_basis
from core.results.data import Data
from core.results.estimates import model_cautions
from core.store.database import Store
from core.workflows.auctions import by_evidence, impressions
from core.workflows.current_results import current_data


class StudyAds(NamedTuple):
    data: Data  # the part of the study that has the chosen evidence
    ads: pd.DataFrame  # a row for each impression
    cautions: list[str]  # what a reader of any figure about these ads must be told


def study_ads(store: Store, name: str, condition: str, group: str, kind: str, noticed: str) -> StudyAds:
    """Choose a study's ad impressions. An empty choice takes all, or for `noticed` the usual evidence."""
    data = by_evidence(current_data(store, name), noticed)
    ads = impressions(data, condition, group, kind)
    return StudyAds(data, ads, [*model_cautions(data), *about_basis(data, ads)])
