"""Limiting how fast newcomers are admitted to a study."""

import time

from core.studies.wording import RefusedError


class ArrivalLimit:
    """Admits BURST people to a study at once, and then PER_SECOND more each second.

    Each server counts for itself. It knows no addresses, so a classroom behind one address is not held back.
    """

    BURST = 3000
    PER_SECOND = 50

    def __init__(self) -> None:
        self._clear_at: dict[int, float] = {}  # by study: when a whole burst can be admitted again

    def admit(self, study_id: int) -> None:
        now = time.monotonic()
        clear_at = max(self._clear_at.get(study_id, now), now) + 1 / self.PER_SECOND
        if clear_at - now > self.BURST / self.PER_SECOND:
            raise RefusedError(429, "crowded")
        self._clear_at[study_id] = clear_at
