"""What a buyer pays for a thousand impressions: one price for all, or one for each row of a breakdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.base.errors import HeedlabError
from core.base.names import loosely
from core.results.attentive import BREAKDOWNS, row_names
from core.results.data import Data
from core.results.measures import focus

HIGHEST_PRICE = 1e9  # per thousand impressions, in any currency


@dataclass(frozen=True)
class Prices:
    """Prices per thousand impressions. Each belongs to its impressions, however they are then grouped."""

    usual: float | None = None  # of whatever has no price of its own
    by: str = "format"  # the column of the slots whose values have prices of their own
    own: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        for price in (self.usual, *dict(self.own).values()):
            if price is None:
                continue
            if not (isinstance(price, int | float | np.number) and 0 < price <= HIGHEST_PRICE):
                raise HeedlabError(
                    f"A price must be a number above 0 and at most {HIGHEST_PRICE:,.0f}, not {price!r}."
                )

    def __bool__(self) -> bool:
        return self.usual is not None or bool(self.own)

    def of(self, rows: pd.DataFrame) -> pd.Series:
        """Each impression's price, or NaN if it has none."""
        if not self.own:
            return pd.Series(self.usual, rows.index, float)
        own = row_names(rows, self.by).map(dict(self.own)).astype(float)
        return own if self.usual is None else own.fillna(self.usual)


NO_PRICES = Prices()


def checked_prices(data: Data, usual: float | None, own: Mapping[str, float]) -> Prices:
    """Prices as someone typed them. The names in `own` must all be formats, or all slots, and so on.

    A name may say which it is, as in `page:shoes`. It must if, say, a page and a creative share it.
    """
    if not own:
        return Prices(usual)
    rows = focus(data)[0]
    names = {column: sorted(row_names(rows, column).unique()) for column in BREAKDOWNS}
    readings = []
    for column, word in BREAKDOWNS.items():
        spellings = {loosely(text): name for name in names[column] for text in (name, f"{word}:{name}")}
        meant = [typed if typed in names[column] else spellings.get(loosely(typed)) for typed in own]
        if found := [(name, price) for name, price in zip(meant, own.values(), strict=True) if name]:
            readings.append(Prices(usual, column, tuple(found)))
    whole = [reading for reading in readings if len(reading.own) == len(own)]
    if len(whole) > 1:
        first, second = (BREAKDOWNS[reading.by] for reading in whole[:2])
        name = next(iter(own))
        raise HeedlabError(f"'{name}' is both a {first} and a {second}. Write which, as in '{first}:{name}'.")
    if not whole:
        has = "; ".join(f"{word}s: {', '.join(names[column])[:200]}" for column, word in BREAKDOWNS.items())
        raise HeedlabError(
            f"Prices must all be for formats, or all for slots, creatives, pages or devices, unlike those "
            f"for {', '.join(map(repr, own))[:200]}. '{data.study.name}' has {has}."
        )
    if len(dict(whole[0].own)) < len(own):
        raise HeedlabError(f"Two of the prices are for the same {BREAKDOWNS[whole[0].by]}.")
    return whole[0]


def parse_prices(texts: Sequence[str]) -> tuple[float | None, dict[str, float]]:
    """The usual price and those of single rows, from texts such as `5` and `Native ad=8`."""
    prices: dict[str, float] = {}
    for text in texts:
        name, _, number = (part.strip() for part in text.rpartition("="))
        if name in prices:
            raise HeedlabError(f"There are two prices for {repr(name) if name else 'all impressions'}.")
        try:
            prices[name] = float(number)
        except ValueError:
            raise HeedlabError(
                f"A price is a number such as 4.50, or NAME=4.50; not '{text[:80]}'."
            ) from None
    return prices.pop("", None), prices
