"""Quality flags, and which recordings they leave out of the analysis."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    import pandas as pd

FLAGS = {
    "unfinished": "Did not finish the study",
    "failed_check": "Failed an attention check",
    "few_positions": "Hardly moved the cursor",
    "too_fast": "Too fast",
    "out_of_focus": "Mostly out of focus",
    "missing_batch": "Events are missing",
    "automated": "Automated browser",
    "impossible_input": "Impossible input",
}
# The flags of a recording that no person made, which core.recordings.invalid raises.
INVALID = ("automated", "impossible_input")


class Rules(Struct, frozen=True):
    """A study's thresholds for its quality flags, which the researcher can change."""

    min_positions: int = 5
    min_duration_s: float = 2.0
    min_focus_share: float = 0.5
    exclude: tuple[str, ...] = ("unfinished", "failed_check", *INVALID)  # the flags that exclude a recording


def describe(rules: Rules) -> dict[str, str]:
    """Each flag's rule, in words."""
    return {
        "unfinished": "The participant has not reached the last screen",
        "failed_check": "A wrong answer to any check",
        "few_positions": f"Under {rules.min_positions} cursor positions 150 ms apart, unless made by touch",
        "too_fast": f"Under {rules.min_duration_s:g} seconds on the page",
        "out_of_focus": f"In focus for under {rules.min_focus_share:.0%} of the time",
        "missing_batch": "A batch of events never arrived",
        "automated": "The browser says that a program controls it",
        "impossible_input": "The cursor moves, or the clicks come, faster than a hand can",
    }


def flag(recordings: "pd.DataFrame", rules: Rules) -> "pd.DataFrame":
    """Add a column for each flag, and `excluded`."""
    return recordings.assign(**verdicts(recordings, rules))


def verdicts(recording: Any, rules: Rules) -> dict[str, Any]:
    """Each flag, and `excluded`, for one recording's row or for a table of them.

    The researcher's `decision` outranks the rules.
    """
    raised = {
        "unfinished": recording.status != "finished",
        "failed_check": recording.failed_checks > 0,
        "few_positions": (recording.positions < rules.min_positions) & (recording.pointer != "touch"),
        "too_fast": recording.duration_s < rules.min_duration_s,
        "out_of_focus": recording.focus_share < rules.min_focus_share,
        "missing_batch": recording.missing_batches > 0,
        **{name: recording.invalid == name for name in INVALID},
    }
    excluded = recording.decision == "exclude"
    for name in rules.exclude:
        excluded = excluded | (raised[name] & (recording.decision != "keep"))
    return raised | {"excluded": excluded}


def mark_bots(people: "pd.DataFrame", recordings: "pd.DataFrame") -> "pd.DataFrame":
    """Give the status `bot` to those whose recordings are all excluded as made by no person."""
    by_no_person = recordings[list(INVALID)].any(axis=1) & recordings.excluded
    if not by_no_person.any():
        return people
    is_bot = by_no_person.groupby(recordings.participant).all()
    return people.assign(status=people.status.mask(people.participant.isin(is_bot.index[is_bot]), "bot"))
