"""What is known of one recording's slots, in a table and in words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.base.plurals import counted
from core.recordings.basis import CURSOR, EXPOSURE, count_estimates, limit_notes
from core.recordings.labels import SOURCES
from core.recordings.recording import Recording, is_ad
from core.recordings.spotlight import spotlight_measures
from core.results.estimates import in_parts
from core.results.words import percent, slot_title
from core.studies.stimuli.image import WHOLE_PICTURE

PROBABLE, IMPROBABLE = 0.65, 0.35  # chances of having been noticed


def slot_table(
    recording: Recording, estimates: pd.DataFrame, slot_names: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A row for each slot, the ads first. A column of labels or reasons is there only if a slot has one."""
    rows = _labelled(recording, estimates)
    noticed, yes = {1.0: "Noticed", 0.0: "Not noticed"}, {1.0: "Yes", 0.0: "No"}
    estimate = {"Estimated chance noticed (%)": (rows.p_noticed * 100).round(1)}
    optional = {
        **({} if recording.spotlight else {"Why no estimate": rows.reason.str.capitalize()}),
        **{source.title: rows[name].map(noticed).fillna("") for name, source in SOURCES.items()},
    }
    return pd.DataFrame(
        {
            "Slot": rows.slot.map(lambda slot: slot_title(slot, slot_names)),
            **(_looks(rows) if recording.spotlight else estimate),
            **_from_exposure(rows),
            **{title: column for title, column in optional.items() if (column != "").any()},
            "Viewable": rows.viewable.map(yes).fillna("Not known"),
            "In view (s)": rows.in_view_s.round(1),
            "Hover (s)": rows.hover_s.round(1),
            "Closest (px)": rows.closest_px.round(),
            "Clicked": rows.clicked.map(yes).fillna("Not known"),
            **({"Estimated look (s)": rows.attention_s.round(1)} if rows.attention_s.notna().any() else {}),
            "Name": rows.slot,
        }
    )


def finding(
    recording: Recording, estimates: pd.DataFrame, slot_names: Mapping[str, str] | None = None
) -> list[str]:
    """The ad that was most probably noticed (with no ads, the slot), and what else is known of it."""
    rows = _labelled(recording, estimates)
    if rows.empty and recording.words:
        return [f"The participant read this text for {counted(recording.duration / 1000, 'second')}."]
    if rows.empty:
        return ["This page has no slots, so there is nothing to estimate."]
    rows = rows[rows.is_ad] if rows.is_ad.any() else rows
    top = rows.sort_values(["p_noticed", "sharp_s"], ascending=False, kind="stable").iloc[0]
    title = slot_title(top.slot, slot_names)
    if top.sharp_s > 0:
        sentences = [
            f"{title} was sharp for {top.sharp_s:.1f} seconds, in {counted(top.looks, 'look')}.",
            f"The first began after {top.first_look_s:.1f} seconds.",
        ]
    elif top.sharp_s == 0:
        sentences = [f"The spotlight never rested on {'an ad' if top.is_ad else 'a slot'}."]
    elif np.isnan(top.p_noticed):
        sentences = [f"{title} has no estimate: {top.reason}."]
    else:
        sentences = [f"{title} {_verdict(top.p_noticed)}: an estimated {percent(top.p_noticed)} chance."]
        if (estimated := rows.p_noticed.count()) > 1:
            sentences.append(f"That is the highest of the {estimated} {'ads' if top.is_ad else 'slots'}.")
        if top.basis == CURSOR and not np.isnan(top.p_exposure):
            sentences.append(in_parts([top.p_exposure], [top.p_noticed]))
        sentences += limit_notes(count_estimates(rows))
    for name, source in SOURCES.items():
        if not np.isnan(top[name]):
            sentences.append(f"{source.says} that it was {'noticed' if top[name] else 'not noticed'}.")
    return sentences


def _verdict(chance: float) -> str:
    if chance >= PROBABLE:
        return "was probably noticed"
    return "was probably not noticed" if chance <= IMPROBABLE else "may have been noticed"


def _looks(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """What a spotlight measured, which stands in the place of the estimate."""
    return {
        "Sharp (s)": rows.sharp_s.round(2),
        "First look (s)": rows.first_look_s.round(2),
        "Looks": rows.looks,
    }


def _from_exposure(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """The two parts of estimates that used the cursor, which add up to them as they are rounded."""
    if rows.p_exposure.isna().all() or (rows.basis == EXPOSURE).any():
        return {}
    exposure, estimate = ((chances * 100).round(1) for chances in (rows.p_exposure, rows.p_noticed))
    return {"From exposure alone (%)": exposure, "The cursor adds (points)": (estimate - exposure).round(1)}


def _labelled(recording: Recording, estimates: pd.DataFrame) -> pd.DataFrame:
    labels = pd.DataFrame(
        {name: source.labels(recording) for name, source in SOURCES.items()}
        | vars(spotlight_measures(recording)),
        pd.Index(recording.slots.names, dtype="str"),
    )
    rows = (
        estimates[estimates.slot != WHOLE_PICTURE]
        .drop(columns=list(labels), errors="ignore")  # rows from the store have their labels already
        .join(labels, on="slot")
    )
    rows["is_ad"] = np.array([is_ad(slot) for slot in rows.slot], bool)
    return rows.sort_values("is_ad", ascending=False, kind="stable", ignore_index=True)
