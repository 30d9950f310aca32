"""Labels from the participant's own answer to the papers' question on attention."""

from core.recordings.labels.source import LabelSource


def label_of_rating(rating: int) -> bool | None:
    """The papers' five-point answer as a label: 4 and 5 are noticed, 1 and 2 are not, 3 is left out."""
    return None if rating == 3 else rating > 3


REPORTED = LabelSource(
    name="reported",
    title="Self-reported",
    adjective="self-reported",
    rule="the participant rated their attention 4 or 5, against 1 or 2",
    witness="what people said",
    says="Self-report says",
    export_column="reported",
    caveat="The two need not agree: people forget what they saw, and report what they did not.",
)
