import pytest

from core.studies.wording import RefusedError
from dashboard.server.arrivals import ArrivalLimit


def test_a_crowd_is_admitted_and_a_flood_is_not():
    limit = ArrivalLimit()
    for _ in range(limit.BURST - 1):
        limit.admit(1)
    with pytest.raises(RefusedError, match="Too many people") as refusal:
        for _ in range(100_000):
            limit.admit(1)
    assert refusal.value.status == 429
    limit.admit(2)
