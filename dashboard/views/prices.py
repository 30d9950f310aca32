"""The prices on the Results page. They are kept in the address, and never stored with the study."""

from contextlib import suppress

import streamlit as st

from core.results.attentive import BREAKDOWNS, breakdowns_of, row_names
from core.results.data import Data
from core.results.measures import focus
from core.results.prices import HIGHEST_PRICE, Prices
from core.results.privacy import SERVED
from dashboard import state
from dashboard.widgets import plain

# What the address calls the usual price, the breakdown with prices of its own, and each of those.
USUAL, BY, OWN_PREFIX = "price", "price_by", "price_of_"
COLUMNS = {word: column for column, word in BREAKDOWNS.items()}
MOST_FIELDS = 30  # the rows with most impressions get a field


def chosen_prices() -> Prices:
    """The prices in the address. One that is no price is left out, and its field says so."""
    given = {}
    for key, texts in state.address.read().items():
        with suppress(ValueError):
            if (key == USUAL or key.startswith(OWN_PREFIX)) and 0 < float(texts[-1]) <= HIGHEST_PRICE:
                given[key] = float(texts[-1])
    usual = given.pop(USUAL, None)
    column = COLUMNS.get((state.address.get(BY) or "").lower())
    if column is None:
        return Prices(usual)
    return Prices(usual, column, tuple((key.removeprefix(OWN_PREFIX), price) for key, price in given.items()))


def price_menu(data: Data) -> None:
    """A button that opens the fields for prices. `data` is the whole study, whatever the filters."""
    rows, prices = focus(data)[0], chosen_prices()
    columns = [column for column in breakdowns_of(rows) if data.may_show(SERVED, column)]
    with st.popover("Change the prices" if prices else "Add a price", icon=":material/sell:", key="prices"):
        _field("Price per thousand impressions (CPM)", USUAL, "In any currency. At 0, there is no price.")
        word = state.choice(
            st.selectbox,
            "Other prices for",
            ["", *(BREAKDOWNS[column] for column in columns)],
            BY,
            format_func=lambda word: f"Each {word}" if word else "Nothing: one price for all",
            resets=[key for key in state.address.read() if key.startswith(OWN_PREFIX)],
            in_menu=True,
        )
        if not word:
            return
        names = row_names(rows, COLUMNS[word]).value_counts().index
        for name in sorted({*names[:MOST_FIELDS], *dict(prices.own)}):
            _field(plain(name), OWN_PREFIX + name, "At 0, it has the price above.")
        if len(names) > MOST_FIELDS:
            st.caption(f"These {MOST_FIELDS} have most impressions. The others have the price above.")


def _field(label: str, key: str, meaning: str) -> None:
    state.number(
        st.number_input,
        label,
        key,
        0.0,
        0.0,
        HIGHEST_PRICE,
        step=0.5,
        format="%g",
        help=meaning,
        in_menu=True,
    )
