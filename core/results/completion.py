"""Who finished, and which recordings are left out."""

import pandas as pd

from core.base.plurals import counted
from core.results.data import Data
from core.results.rate_tables import in_percent
from core.results.section import MOST_BARS, Section
from core.results.words import listed, percent
from core.studies.quality import FLAGS, mark_bots

STATUSES = {
    "finished": "Finished",
    "active": "Still taking part",
    "abandoned": "Left before the end",
    "screened_out": "Screened out",
    "bot": "Flagged as a bot",
}


def completion(data: Data, by_condition: bool = True) -> Section:
    """Counts for the whole study, whatever the filters."""
    people, scored = mark_bots(data.participants, data.scored), data.scored
    sizes = people.status.value_counts().reindex(list(STATUSES), fill_value=0)
    if data.study.design_id is None:
        sentences = [f"{counted(len(people), 'participant')} came with the imported data."]
    elif len(people):
        share = percent(sizes["finished"] / len(people))
        sentences = [f"{sizes['finished']:,} of {counted(len(people), 'participant')} finished ({share})."]
        if rest := [f"{n:,} {STATUSES[str(status)].lower()}" for status, n in sizes.iloc[1:].items() if n]:
            sentences.append(f"The rest: {listed(rest)}.")
    else:
        sentences = ["Nobody has taken part yet."]
    if data.study.withdrawn:
        sentences.append(
            f"{data.study.withdrawn:,} more withdrew or were erased, and nothing of theirs is kept."
        )
    if len(scored):
        excluded = int(scored.excluded.sum())
        verb = "is" if excluded < 2 else "are"
        sentences.append(f"Of {counted(len(scored), 'recording')}, {excluded or 'none'} {verb} excluded.")

    outcomes = pd.DataFrame({"Outcome": STATUSES.values(), "Participants": sizes.to_numpy()})
    outcomes["Share (%)"] = in_percent(outcomes.Participants / max(len(people), 1))
    tables = {"Completion": outcomes}
    assigned = people[people.condition != ""]
    if by_condition and 1 < assigned.condition.nunique() <= MOST_BARS:
        counts = assigned.value_counts(["condition", "status"]).unstack(fill_value=0).sort_index()
        counts = counts.reindex(columns=list(STATUSES), fill_value=0).rename(columns=STATUSES)
        tables["Completion by condition"] = counts.rename_axis(index="Condition", columns=None).reset_index()
    flagged = {title: scored[flag] for flag, title in FLAGS.items()}
    flagged["Excluded by the researcher"] = scored.decision == "exclude"
    exclusions = pd.DataFrame(
        [(title, flags.sum(), (flags & scored.excluded).sum()) for title, flags in flagged.items()],
        columns=["Quality flag", "Recordings flagged", "Of which excluded"],
    )
    causes = [f"{row[0].lower()} ({row[2]:,})" for row in exclusions.itertuples(index=False) if row[2]]
    if causes:
        sentences.append(f"Their flags: {listed(causes)}.")
    if kept := int((scored[list(FLAGS)].any(axis=1) & ~scored.excluded).sum()):
        sentences.append(f"The results include {counted(kept, 'recording')} with a quality flag.")
    return Section(
        "completion",
        "Completion and exclusions",
        "These counts are for the whole study, whatever the filters. A quality flag marks a "
        "doubtful recording; "
        "the study's rules say which flags exclude it from the results. A recording can have several.",
        sentences,
        [],
        tables | {"Exclusions": exclusions},
    )
