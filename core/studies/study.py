"""A study as the store lists it: its name, state and settings, without its data."""

from dataclasses import dataclass, field, replace
from typing import Literal

from core.studies.quality import Rules

State = Literal["draft", "open", "paused", "closed"]


@dataclass(frozen=True)
class Study:
    """A row of the table `studies`, whose columns `core.store.schema` explains."""

    id: int
    name: str
    state: State
    simulated: bool
    credit: str
    model: str
    rules: Rules
    withdrawn: int
    revision: int
    created_at: float
    design_id: int | None  # the newest; none for imported data
    declined: int = 0
    edited_at: int = 0  # the revision of the last change that was not a participant's own doing
    slot_names: dict[str, str] = field(default_factory=dict, hash=False)  # the researcher's, by slot

    @property
    def may_grow(self) -> bool:
        """Whether more people may yet take part."""
        return self.state != "closed"

    def differs_only_by_arrivals(self, other: "Study") -> bool:
        """Whether nothing but participants' own doings can lie between these two readings of one study."""
        return replace(other, revision=self.revision, declined=self.declined) == self
