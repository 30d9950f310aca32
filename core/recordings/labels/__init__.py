"""The sources of labels: what is known of a slot's attention without a model.

A new source is a file here and an entry in `SOURCES`. Results, exports, training and recalibration then
offer it.
"""

from core.base.errors import HeedlabError
from core.recordings.labels.eye import EYE
from core.recordings.labels.recognised import RECOGNISED
from core.recordings.labels.reported import REPORTED
from core.recordings.labels.source import LabelSource
from core.recordings.labels.spotlight import SPOTLIGHT

# Where a study has several, the first is the one that is used unless the researcher names another.
SOURCES: dict[str, LabelSource] = {source.name: source for source in (EYE, REPORTED, RECOGNISED, SPOTLIGHT)}


def label_source(name: str) -> LabelSource:
    if name not in SOURCES:
        raise HeedlabError(f"'{name}' is not a kind of label. Choose from {', '.join(SOURCES)}.")
    return SOURCES[name]
