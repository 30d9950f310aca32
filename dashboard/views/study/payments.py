"""The list of whom to pay."""

import streamlit as st

from core.base.plurals import counted
from core.studies.study import Study
from core.workflows.payments import CHECK_FIRST, PAY, find_people, ids_to_approve, payment_table
from dashboard import context, state, widgets

MOST_SHOWN = 1000  # people in the table


def show_payments(study: Study) -> None:
    is_recruited = study.design_id is not None and not study.simulated
    title = "Whom to pay" if is_recruited else "Everyone"
    listing = st.expander(title, key=f"payments-{study.id}", on_change="rerun")
    if not listing.open:
        return
    everyone = payment_table(context.store(), study)
    with listing:
        if is_recruited:
            doubtful = int((everyone.Verdict == CHECK_FIRST).sum())
            st.markdown(
                f"**{int((everyone.Verdict == PAY).sum()):,} to pay**, and {doubtful:,} to check first, "
                "who finished but failed an attention check or have an excluded recording."
            )
        search = st.text_input(
            "Find someone",
            placeholder="Part of an ID or a name",
            key=f"find-person-{study.id}",
            persist_state="session",
        )
        found = find_people(everyone, search)
        st.dataframe(found.head(MOST_SHOWN), hide_index=True, placeholder="")
        if len(found) > MOST_SHOWN:
            st.caption(f"The newest {MOST_SHOWN:,} are shown. The download has all {len(found):,}.")
        widgets.download(found, "participants", study.simulated)
        if not is_recruited or everyone["Platform ID"].isna().all():
            return
        ids = ids_to_approve(
            everyone, state.switch(st.checkbox, "Approve those to check first too", "approve_all")
        )
        st.caption(f"{counted(len(ids), 'ID')} to paste into Prolific's bulk approval:")
        st.code(",".join(ids), None, wrap_lines=True)
