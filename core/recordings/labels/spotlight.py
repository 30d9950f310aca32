"""Labels from what the participant chose to make sharp on a blurred page."""

from core.recordings.labels.source import LabelSource, LookingTime
from core.recordings.spotlight import spotlight_measures

SPOTLIGHT = LabelSource(
    name="spotlight",
    title="Spotlight",
    adjective="spotlight-measured",
    rule="the participant made the slot sharp for half a second in all, on a page that was otherwise blurred",
    witness="the spotlight",
    says="The spotlight says",
    export_column="revealed",
    needs_view=True,
    measure=LookingTime(lambda recording: spotlight_measures(recording).sharp_s, "sharp_s"),
)
