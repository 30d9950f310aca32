"""Quality flags, their rules, and keeping or excluding recordings by hand."""

from itertools import compress
from typing import Any

import pandas as pd
import streamlit as st

from core.base.plurals import counted
from core.store.recordings import set_decision
from core.store.studies import set_rules
from core.studies.quality import FLAGS, Rules, describe
from core.studies.study import Study
from dashboard import context, state, widgets
from dashboard.context import Role
from dashboard.views.study.ticks import clear_ticks, ticked_in

MOST_SHOWN = 1000  # recordings in the table
MOST_NAMED = 10  # ticked recordings that are named below it
DECISIONS = {"exclude": "Exclude selected", "keep": "Keep selected", "": "Follow the rules"}
OUTCOMES = {"exclude": "Excluded", "keep": "Kept", "": "Left to the rules"}


def show_quality(study: Study) -> None:
    st.subheader("Quality", anchor=False)
    recordings = context.recordings_table(study)
    if recordings.empty:
        st.info("No recording has ended yet.")
        return
    excluded, kept = int(recordings.excluded.sum()), int((~recordings.excluded).sum())
    verb = "counts" if kept == 1 else "count"
    st.markdown(
        f"**{kept:,} of {counted(len(recordings), 'recording')} {verb}** in the results; "
        f"{excluded:,} excluded. Exclusion deletes nothing and can be undone."
    )
    rules = describe(study.rules)
    flags = pd.DataFrame(
        {
            "Flag": FLAGS.values(),
            "Recordings": [int(recordings[flag].sum()) for flag in FLAGS],
            "Effect": ["Excluded" if flag in study.rules.exclude else "Flagged only" for flag in FLAGS],
            "Rule": [rules[flag] for flag in FLAGS],  # last, or on a phone it pushes the counts out of sight
        }
    )
    widgets.table(flags, "flags", simulated=study.simulated)
    may_change = context.role() is Role.RESEARCHER
    if may_change:
        _rules(study)
    with st.expander("Recordings and their flags"):
        _recordings(study, recordings, may_change)


def _rules(study: Study) -> None:
    now, keys = study.rules, []

    def kept(name: str) -> dict[str, Any]:
        """A field keeps what was typed until the rules change, here or elsewhere."""
        keys.append(f"rule-{name}-{study.id}-{hash(repr(now))}")
        return {"key": keys[-1], "persist_state": "session"}

    with st.expander("Change the rules"):
        left, middle, right = st.columns(3)
        positions = left.number_input(
            "Fewest cursor positions", 0, value=now.min_positions, **kept("positions")
        )
        duration_s = middle.number_input(
            "Shortest time (seconds)", 0.0, value=now.min_duration_s, step=1.0, **kept("time")
        )
        focus_percent = right.number_input(
            "Least time in focus (%)", 0, 100, round(now.min_focus_share * 100), **kept("focus")
        )
        exclude = st.multiselect(
            "Flags that exclude", list(FLAGS), now.exclude, FLAGS.__getitem__, **kept("flags")
        )
        if st.button("Apply the rules"):
            rules = Rules(
                min_positions=positions,
                min_duration_s=duration_s,
                min_focus_share=focus_percent / 100,
                exclude=tuple(exclude),
            )
            set_rules(context.store(), study, rules)
            for key in keys:
                del st.session_state[key]
            state.announce("The rules are applied to every recording.")
            st.rerun()


def _recordings(study: Study, recordings: pd.DataFrame, may_change: bool) -> None:
    search = st.text_input(
        "Find a recording or participant",
        placeholder="Part of a name",
        key=f"find-recording-{study.id}",
        persist_state="session",
    ).strip()
    found = recordings[
        (recordings.recording + " " + recordings.participant).str.contains(search, regex=False)
    ]
    listed = found[["recording", "participant", "excluded", "decision", *FLAGS, "duration_s", "positions"]]
    if may_change:
        st.caption("Tick rows at their left edge, then keep or exclude them whatever the rules say.")
    names = ticked_in(listed.set_index("recording", drop=False), (study.id, search), MOST_SHOWN, _in_words)
    if names:
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        st.caption(widgets.plain(f"Selected: {', '.join(names[:MOST_NAMED])}{more}."))
    if len(listed) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} are shown. The download has all {len(listed):,}.")
    with st.container(horizontal=True):
        if may_change:
            for decision, label in DECISIONS.items():
                st.button(label, disabled=not names, on_click=_decide, args=(study, names, decision))
        widgets.download(listed, "recordings", study.simulated)


def _decide(study: Study, names: list[str], decision: str) -> None:
    set_decision(context.store(), study, names, decision)
    clear_ticks()
    state.announce(f"{OUTCOMES[decision]}: {counted(len(names), 'recording')}.")


def _in_words(rows: pd.DataFrame) -> pd.DataFrame:
    verdicts = rows.excluded.map({True: "Excluded", False: "Kept"})
    flags = rows[list(FLAGS)].to_numpy()
    return pd.DataFrame(
        {
            "Recording": rows.recording,
            "Participant": rows.participant,
            "Verdict": [
                f"{verdict} by you" if own else verdict
                for verdict, own in zip(verdicts, rows.decision, strict=True)
            ],
            "Flags": ["; ".join(compress(FLAGS.values(), raised)) for raised in flags],
            "Length (s)": rows.duration_s.round(1),
            "Cursor positions": rows.positions,
        }
    )
