"""Where a study stands: whether it takes people, and how much of its quota is filled."""

from contextlib import suppress
from dataclasses import dataclass

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.places import close_if_filled, count_finished
from core.store.studies import current_design
from core.studies.study import Study

MEANINGS = {
    "draft": "Only you can see it.",
    "open": "Anyone with the link can take part.",
    "recording": "Page views on your site are recorded.",
    "paused": "Nobody new can begin. Those who have begun can finish.",
    "full": "Its quota is filled, so nobody new can begin.",
    "closed": "Newcomers are told that it is over.",
    "simulated": "A program made its participants.",
    "imported": "Its recordings were imported.",
}


@dataclass(frozen=True)
class Standing:
    """Where a study stands, in the words that pages and commands show."""

    word: str  # one of MEANINGS
    finished: int = 0  # those who count towards the quota, which bots and a site's visitors do not
    quota: int | None = None

    @property
    def meaning(self) -> str:
        return MEANINGS[self.word]

    @property
    def progress(self) -> str:
        """How far the quota is filled, as a sentence. It is empty if there is no quota."""
        if self.quota is None:
            return ""
        if self.finished > self.quota:
            return f"{self.finished:,} have finished, which is more than the quota of {self.quota:,}."
        verb = "has" if self.finished == 1 else "have"
        return f"{self.finished:,} of a quota of {self.quota:,} {verb} finished."

    @property
    def no_room(self) -> str:
        """Why opening the study would let nobody in, or "" if it would."""
        if self.word != "full":
            return ""
        return f"The quota of {self.quota:,} is filled. To let more people in, raise the quota or remove it."


def standing_of(store: Store, study: Study) -> Standing:
    """Where the study stands now. One whose quota is filled is full, whatever its state."""
    design = current_design(store, study)
    if study.simulated and study.state == "closed":
        return Standing("simulated")
    if design is None:
        return Standing("imported")
    if design.origins and not design.tasks:
        return Standing("recording" if study.state == "open" else study.state)
    with store.read() as connection:
        finished = count_finished(connection, study)
    is_full = design.quota is not None and finished >= design.quota
    return Standing("full" if is_full else study.state, finished, design.quota)


def close_if_full(store: Store, study: Study, quota: int | None) -> None:
    """Close the study if its quota is filled by people.

    Only scoring tells a bot, so the recordings that still wait for it are scored first.
    """
    with store.read() as connection:
        if quota is None or count_finished(connection, study) < quota:
            return
    from core.workflows.scoring import score_pending  # it loads ONNX Runtime, which nothing else here needs

    with suppress(HeedlabError):  # a model that cannot be loaded must not keep someone from their ending
        score_pending(store, study)
    close_if_filled(store, study, quota)
