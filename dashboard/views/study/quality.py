"""Quality flags, their rules, and keeping or excluding recordings by hand."""

from itertools import compress

import pandas as pd
import streamlit as st

from core.results.words import count
from core.store.recordings import set_decision
from core.store.studies import set_rules
from core.studies.quality import FLAGS, Rules, describe
from core.studies.study import Study
from dashboard import context, widgets
from dashboard.context import Role

SHOWN = 1000
DECISIONS = {"exclude": "Exclude selected", "keep": "Keep selected", "": "Follow the rules"}


def show_quality(study: Study) -> None:
    st.subheader("Quality", anchor=False)
    recordings = context.recordings_table(study)
    if recordings.empty:
        st.info("No recording has ended yet.")
        return
    excluded, kept = int(recordings.excluded.sum()), int((~recordings.excluded).sum())
    st.markdown(
        f"**{kept:,} of {count(len(recordings), 'recording')} count{'s' * (kept == 1)}** in the results; "
        f"{excluded:,} excluded. Exclusion deletes nothing and can be undone."
    )
    rules = describe(study.rules)
    flags = pd.DataFrame(
        {
            "Flag": FLAGS.values(),
            "Rule": [rules[flag] for flag in FLAGS],
            "Recordings": [int(recordings[flag].sum()) for flag in FLAGS],
            "Effect": ["Excluded" if flag in study.rules.exclude else "Flagged only" for flag in FLAGS],
        }
    )
    widgets.table(flags, "flags", simulated=study.simulated)
    may_change = context.role() is Role.RESEARCHER
    if may_change:
        _rules(study)
    with st.expander("Recordings and their flags"):
        _recordings(study, recordings, may_change)


def _rules(study: Study) -> None:
    now = study.rules
    with st.expander("Change the rules"), st.form(f"rules-{study.id}", border=False):
        left, middle, right = st.columns(3)
        rules = Rules(
            min_positions=left.number_input("Fewest cursor positions", 0, value=now.min_positions),
            min_duration_s=middle.number_input(
                "Shortest time (seconds)", 0.0, value=now.min_duration_s, step=1.0
            ),
            min_focus_share=right.number_input(
                "Least time in focus (%)", 0, 100, round(now.min_focus_share * 100)
            )
            / 100,
            exclude=tuple(st.multiselect("Flags that exclude", list(FLAGS), now.exclude, FLAGS.__getitem__)),
        )
        if st.form_submit_button("Apply the rules"):
            set_rules(context.store(), study, rules)
            st.rerun()


def _recordings(study: Study, recordings: pd.DataFrame, may_change: bool) -> None:
    search = st.text_input("Find a recording or participant", placeholder="Part of a name").strip()
    found = recordings[
        (recordings.recording + " " + recordings.participant).str.contains(search, regex=False)
    ]
    # Oldest first, so that arrivals do not shift the rows under a selection.
    listed = found[["recording", "participant", "excluded", "decision", *FLAGS, "duration_s", "positions"]]
    shown = _in_words(listed.head(SHOWN))
    if may_change:
        st.caption("Tick rows at their left edge, then keep or exclude them whatever the rules say.")
    # The selection is read against the rows that were on screen when it was made.
    before = st.session_state.get("quality-rows", [])
    st.session_state["quality-rows"] = shown.Recording.tolist()
    picked = st.dataframe(shown, hide_index=True, on_select="rerun", key=f"quality-{study.id}-{search}")
    names = [before[row] for row in picked["selection"]["rows"] if row < len(before)]
    if len(listed) > SHOWN:
        st.caption(f"The first {SHOWN:,} are shown. The download has all {len(listed):,}.")
    with st.container(horizontal=True):
        for decision, label in DECISIONS.items() if may_change else ():
            st.button(
                label,
                disabled=not names,
                on_click=set_decision,
                args=(context.store(), study, names, decision),
            )
        widgets.download(listed, "recordings", study.simulated)


def _in_words(rows: pd.DataFrame) -> pd.DataFrame:
    verdicts = zip(rows.excluded, rows.decision, strict=True)
    flags = rows[list(FLAGS)].to_numpy()
    return pd.DataFrame(
        {
            "Recording": rows.recording,
            "Participant": rows.participant,
            "Verdict": [("Excluded" if out else "Kept") + " by you" * bool(own) for out, own in verdicts],
            "Flags": ["; ".join(compress(FLAGS.values(), raised)) for raised in flags],
            "Length (s)": rows.duration_s.round(1),
            "Cursor positions": rows.positions,
        }
    )
