"""Quality flags, their rules, and keeping or excluding recordings by hand."""

from itertools import compress

import pandas as pd
import streamlit as st

from core.base.plurals import counted
from core.store.recordings import set_decision
from core.store.studies import set_rules
from core.studies.quality import FLAGS, Rules, describe
from core.studies.study import Study
from dashboard import context, widgets
from dashboard.context import Role
from dashboard.views.study.ticks import clear_ticks, ticked_in

SHOWN = 1000  # recordings in the table
NAMED = 10  # ticked recordings that are named below it
DECISIONS = {"exclude": "Exclude selected", "keep": "Keep selected", "": "Follow the rules"}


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
    listed = found[["recording", "participant", "excluded", "decision", *FLAGS, "duration_s", "positions"]]
    if may_change:
        st.caption("Tick rows at their left edge, then keep or exclude them whatever the rules say.")
    names = ticked_in(_in_words(listed).set_index("Recording", drop=False), (study.id, search), SHOWN)
    if names:
        more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
        st.caption(widgets.plain(f"Selected: {', '.join(names[:NAMED])}{more}."))
    if len(listed) > SHOWN:
        st.caption(f"The first {SHOWN:,} are shown. The download has all {len(listed):,}.")
    with st.container(horizontal=True):
        for decision, label in DECISIONS.items() if may_change else ():
            st.button(label, disabled=not names, on_click=_decide, args=(study, names, decision))
        widgets.download(listed, "recordings", study.simulated)


def _decide(study: Study, names: list[str], decision: str) -> None:
    set_decision(context.store(), study, names, decision)
    clear_ticks()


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
