"""Whom to pay."""

import re
from itertools import compress

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from core.store.database import Store
from core.store.tables import participants_table, recordings_table
from core.studies.links import is_placeholder
from core.studies.quality import FLAGS
from core.studies.study import Study

PAY, CHECK_FIRST = "Pay", "Check first"
STATUSES = {
    "finished": "Finished",
    "active": "Under way",
    "abandoned": "Dropped out",
    "screened_out": "Screened out",
}
# A participant can type any ID into their link, and one with a separator would be read as several people.
_ONE_ID = re.compile(r"[^\s,;]+")


def payment_table(store: Store, study: Study) -> pd.DataFrame:
    """A row for each participant, newest first.

    `Verdict` is Pay for those who finished. It is Check first if they failed an attention check or have an
    excluded recording. For everyone else it is their status.
    """
    people = participants_table(store, study)
    of_recordings = recordings_table(store, study).groupby("participant")[[*FLAGS, "excluded"]].any()
    raised = of_recordings.reindex(people.participant, fill_value=False)
    doubtful = raised.pop("excluded").to_numpy(bool) | (people.failed_checks > 0)
    verdict = pd.Series(PAY, people.index, dtype="str").mask(doubtful, CHECK_FIRST)
    table = pd.DataFrame(
        {
            "Platform ID": people.external_id,
            "Verdict": people.status.map(STATUSES).mask(people.status == "finished", verdict),
            "Failed checks": people.failed_checks.astype(int),
            "Flags": ["; ".join(compress(FLAGS.values(), flags)) for flags in raised.to_numpy()],
            "Minutes": ((people.finished_at - people.started_at) / 60).round(1),
            "Started (UTC)": pd.to_datetime(people.started_at.round(), unit="s"),
            "Participant": people.participant,
            "Condition": people.condition,
            "Reason": people.reason,
        }
    )
    parameters = pd.DataFrame(people.parameters.tolist(), dtype="str")
    return table.join(parameters.add_suffix(" (link)"))[::-1].reset_index(drop=True)


def find_people(table: pd.DataFrame, part: str) -> pd.DataFrame:
    """The rows of a payment table with this in an ID, a name or another text, in any letter case."""
    found = np.zeros(len(table), bool)
    for name in (name for name in table.columns if is_string_dtype(table[name].dtype)):
        found |= table[name].str.contains(part.strip(), case=False, regex=False, na=False).to_numpy()
    return table[found]


def ids_to_approve(table: pd.DataFrame, with_doubtful: bool = False) -> list[str]:
    """The platform IDs of those to pay, for a platform's bulk approval."""
    verdicts = [PAY, CHECK_FIRST] if with_doubtful else [PAY]
    ids = table["Platform ID"][table.Verdict.isin(verdicts)].dropna()
    return [one for one in ids if _ONE_ID.fullmatch(one) and not is_placeholder(one)]
