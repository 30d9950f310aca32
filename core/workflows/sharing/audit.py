"""Trying one figure after another against everything that has been published of a study."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import fields

import msgspec
import numpy as np
import pandas as pd

from core.base.columns import is_among, places_among
from core.results.ledger import Ledger
from core.results.privacy import set_name
from core.studies.visitors import UNLINKED_NAME

EVENTS = ["duration_s", "positions", "missing_batches"]  # these change whenever a recording's events do


class Pseudonyms:
    """Numbers that stand for people and their data. Erasing someone deletes the secret behind theirs."""

    def __init__(self, secrets: Mapping[str, str]) -> None:
        self._secrets = pd.Series(secrets, dtype="str")
        # Page views that cannot be tied to a visitor may all be one person's, so they count as one.
        unlinked = self._secrets.index.astype("str").str.fullmatch(UNLINKED_NAME)
        self._people = pd.Series(numbers(self._secrets.mask(unlinked, "").to_frame()), self._secrets.index)

    def knows(self, rows: pd.DataFrame) -> pd.Series:
        return is_among(rows.participant, self._secrets.index)

    def label(self, rows: pd.DataFrame, name: str = "recording") -> pd.DataFrame:
        """The rows with a number for their `person`, and a `key` for what the column `name` names."""
        place = places_among(rows.participant, self._secrets.index)
        salted = self._secrets.iloc[place].reset_index(drop=True) + rows[name].reset_index(drop=True)
        return rows.assign(person=self._people.to_numpy()[place], key=numbers(salted.to_frame()))


def numbers(rows: pd.DataFrame) -> np.ndarray:
    """A 64-bit digest of each row's values."""
    return pd.util.hash_pandas_object(rows, index=False).to_numpy()


class Audit:
    """The ledgers of a study, one for each quantity, and what they have admitted for one snapshot."""

    def __init__(self, stored: bytes | None) -> None:
        self._ledgers = _decode(stored) if stored else {}
        self.groupings: set[tuple[str, frozenset[str]]] = set()
        self.sets: set[str] = set()
        self.room = 1.0  # as in `Ledger.admit`, for the figures that are tried next
        # Quantities with a main figure that more people may yet clear. They admit nothing new, because a
        # lesser figure could block that one for good.
        self.reserved: set[str] = set()

    def admit(self, quantity: str, rows: pd.DataFrame, values: Sequence[str], by: Sequence[str] = ()) -> bool:
        """Whether a quantity may be published for these rows, in groups. If so, it counts as published.

        The rows come from `Pseudonyms.label`. With their `key`, the columns `values` tell one fact from
        another, so a value that has changed is a new fact of the same person.

        Results keep recordings with a spotlight apart from those without, so each kind is a group of its own.
        """
        by = [*by, "under_spotlight"] if "under_spotlight" in rows else by
        ledger = self._ledgers.get(quantity, Ledger())
        facts = numbers(rows[["key", *values]])
        room = 0 if quantity in self.reserved else self.room
        admitted = ledger.admit(facts, rows.person.to_numpy(), _groups(rows, by), room)
        if admitted:
            self._ledgers[quantity] = admitted
        return admitted is not None

    def admit_grouping(
        self, quantity: str, rows: pd.DataFrame, values: Sequence[str], by: Sequence[str]
    ) -> bool:
        """Like `admit`, for a figure that is looked up by its quantity and the columns that group it."""
        admitted = self.admit(quantity, rows, values, by)
        if admitted:
            self.groupings.add((quantity, frozenset(by)))
        return admitted

    def admit_set(
        self,
        purpose: str,
        rows: pd.DataFrame,
        values: Sequence[str],
        by: Sequence[str] = (),
        quantity: str = "",
    ) -> bool:
        """Like `admit`, for a figure that is looked up by the recordings that it is made of."""
        admitted = self.admit(quantity or purpose, rows, values, by)
        if admitted:
            self.sets.add(set_name(purpose, rows.recording))
        return admitted

    def encode(self) -> bytes:
        arrays = {
            f"{field.name}-{number}": getattr(ledger, field.name)
            for number, ledger in enumerate(self._ledgers.values())
            for field in fields(Ledger)
        }
        file = io.BytesIO()
        np.savez_compressed(file, **arrays)
        return msgspec.msgpack.encode((list(self._ledgers), file.getvalue()))


def _groups(rows: pd.DataFrame, by: Sequence[str]) -> np.ndarray:
    """For each row, a number that it shares with just those that have the same values in these columns."""
    groups = np.zeros(len(rows), np.int64)
    for column in by:
        codes, values = pd.factorize(rows[column])  # a missing value has the code -1
        groups = pd.factorize(groups * (len(values) + 1) + codes + 1)[0]
    return groups


def _decode(stored: bytes) -> dict[str, Ledger]:
    quantities, body = msgspec.msgpack.decode(stored, type=tuple[list[str], bytes])
    with np.load(io.BytesIO(body)) as arrays:
        return {
            quantity: Ledger(*(arrays[f"{field.name}-{number}"] for field in fields(Ledger)))
            for number, quantity in enumerate(quantities)
        }
