"""The answers to a recognition question, each with its creative and whether that was shown."""

from collections.abc import Sequence

import pandas as pd

from core.base.columns import is_among
from core.results.data import Data
from core.studies.design import Design, Questions
from core.studies.questions import part_id
from core.studies.recognition import OUTCOMES


def recognition_answers(answers: pd.DataFrame, designs: Sequence[Design]) -> pd.DataFrame:
    """Those rows of `answers_table` that are about a creative, with `creative`, `was_shown` and `said_seen`.

    `designs` are oldest first. A picture that was renamed goes by its newest name.
    """
    newest_name = {creative.file: creative.name for design in designs for creative in design.creatives}
    creatives = {}
    for design in designs:
        questions = (q for step in design.steps if isinstance(step, Questions) for q in step.questions)
        for question in (question for question in questions if question.type == "recognition"):
            for creative in design.creatives:
                creatives[part_id(question, creative.name)] = newest_name[creative.file]
    rows = answers[answers.question.isin(creatives)]
    return rows[["participant", "recording"]].assign(
        creative=rows.question.map(creatives),
        was_shown=rows.value.isin([OUTCOMES[True, True], OUTCOMES[True, False]]),
        said_seen=rows.value.isin([OUTCOMES[True, True], OUTCOMES[False, True]]),
    )


def analysed_answers(data: Data) -> pd.DataFrame:
    """One row for each answer of the people in the results. A hit or a miss needs its trial to be in them.

    `under_spotlight` marks a creative that the person was shown only under a spotlight.
    """
    answers, recordings = data.recognition, data.recordings
    is_their_foil = ~answers.was_shown & is_among(answers.participant, recordings.participant)
    kept = answers[is_their_foil | is_among(answers.recording, recordings.recording)]
    spotlit = recordings.recording[recordings.under_spotlight == 1]
    kept = kept.assign(under_spotlight=kept.was_shown & is_among(kept.recording, spotlit))
    plain_first = kept.sort_values("under_spotlight", kind="stable")
    return plain_first.drop_duplicates(["participant", "creative"])
