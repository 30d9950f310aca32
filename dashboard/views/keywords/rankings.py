"""The methods' rankings side by side, and the controls that they share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from core.base.plurals import counted
from core.keywords.document import Unit
from core.keywords.methods import METHODS
from core.keywords.ranking import Keyword
from core.recordings.words import PARKED_MS
from dashboard import state, widgets
from dashboard.charts import keywords as charts

LEAST_TOLD_S = 0.05  # less than this would be shown as 0.0 s
NO_TERMS = "The text has only stop words and numbers, so it has no keywords."
METHODS_HELP = "\n\n".join(f"**{method.title}.** {method.about}" for method in METHODS.values())


class Listing(NamedTuple):
    """What readers' own lists of important words say of the keywords that are shown."""

    lists: int  # how many there are
    times: Mapping[str, int]  # for each term, how many of them have it


NO_LISTS = Listing(0, {})


def unit_and_top() -> tuple[Unit, int]:
    unit = state.choice(st.segmented_control, "Keywords are", ["Words", "Phrases"], "unit", any_study=True)
    top = state.choice(st.selectbox, "How many", [5, 10, 20, 50], "top", 10, any_study=True, width=90)
    return "phrase" if unit == "Phrases" else "word", top


def show_capped(words: Sequence[str], parked_s: np.ndarray) -> None:
    """Say so if long stays were capped. `parked_s` has the seconds that were left out for each word."""
    if parked_s.sum() < LEAST_TOLD_S:
        return
    longest = f"“{words[int(parked_s.argmax())]}”"
    others = int(np.count_nonzero(parked_s)) - 1
    where = f"{longest} and {counted(others, 'other word')}" if others else longest
    st.caption(
        widgets.plain(
            f"The pointer stayed long on {where}. A stay counts for {PARKED_MS // 1000} seconds at most, "
            f"so {parked_s.sum():,.1f} s beyond that are left out."
        )
    )


def show_rankings(
    ranked: Mapping[str, Sequence[Keyword]],
    name: str,
    listing: Listing = NO_LISTS,
    simulated: bool = False,
    weights: bool = True,
    matched: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Each method's keywords in a column, and a download called `name`.

    A keyword is marked if it is on a reader's list, or among the method's `matched` keywords.
    """
    lists, counts = listing

    def mark(method: str, keyword: Keyword) -> str:
        if matched:
            return "✓" if keyword.text in matched[method] else ""
        if not counts.get(keyword.term):
            return ""
        return "✓" if lists == 1 else f"✓ {counts[keyword.term]:,}"

    columns = {
        method: (METHODS[method].title, METHODS[method].about, [(k.text, mark(method, k)) for k in keywords])
        for method, keywords in ranked.items()
    }
    st.html(charts.rankings(columns))
    if matched:
        st.caption("✓ On your list.")
    if lists:
        whose = "the reader’s own list" if lists == 1 else f"this many of the {lists:,} readers’ lists"
        st.caption(f"✓ On {whose} of important words. A phrase is marked if all its words are.")
    rows = [
        {"method": method, "rank": rank, "keyword": keyword.text}
        | ({"weight": keyword.weight} if weights else {})
        | ({"listed_by": counts[keyword.term]} if lists else {})
        for method, keywords in ranked.items()
        for rank, keyword in enumerate(keywords, 1)
    ]
    widgets.download(
        pd.DataFrame(rows, columns=None if rows else ["method", "rank", "keyword"]), name, simulated
    )
