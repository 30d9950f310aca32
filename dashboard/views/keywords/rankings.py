"""The methods' rankings side by side, and the controls that they share."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from core.keywords.document import Unit
from core.keywords.lists import times_listed
from core.keywords.methods import METHODS
from core.keywords.ranking import Keyword
from dashboard import widgets
from dashboard.charts import keywords as charts

METHODS_HELP = "\n\n".join(f"**{method.title}.** {method.about}" for method in METHODS.values())


def unit_and_top() -> tuple[Unit, int]:
    unit = st.segmented_control(
        "Keywords are", ["Words", "Phrases"], default="Words", required=True, key="unit"
    )
    top = st.selectbox("How many", [5, 10, 20, 50], index=1, key="top", width=90)
    return "phrase" if unit == "Phrases" else "word", top


def show_rankings(
    ranked: Mapping[str, Sequence[Keyword]],
    name: str,
    lists: Sequence[frozenset[str]] = (),
    simulated: bool = False,
    weights: bool = True,
) -> None:
    """`lists` are the readers' own, whose matches are marked. `name` is the download's."""
    counts = times_listed({keyword.term for keywords in ranked.values() for keyword in keywords}, lists)

    def marked(keyword: Keyword) -> tuple[str, str]:
        times = counts[keyword.term]
        return keyword.text, "" if not times else "✓" if len(lists) == 1 else f"✓ {times:,}"

    columns = {
        m: (METHODS[m].title, METHODS[m].about, list(map(marked, found))) for m, found in ranked.items()
    }
    st.html(charts.rankings(columns))
    if lists:
        whose = (
            "the reader’s own list" if len(lists) == 1 else f"this many of the {len(lists):,} readers’ lists"
        )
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
