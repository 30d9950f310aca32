"""Labels from whether the participant later recognised the creative that filled a slot."""

from core.recordings.labels.source import LabelSource

RECOGNISED = LabelSource(
    name="recognised",
    title="Recognition",
    adjective="recognition-tested",
    rule="the participant later said that they had seen the slot's creative",
    witness="what people recognised",
    says="Recognition says",
    export_column="recognised",
    caveat="The two need not agree: people forget and guess, and a creative that someone met several times "
    "has the same label each time.",
)
