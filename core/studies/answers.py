"""Checking a participant's answers, and what they say was noticed."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

from core.recordings.labels.reported import label_of_rating
from core.recordings.recording import is_ad
from core.studies import wording
from core.studies.questions import BETWEEN_OPTIONS, THE_AD, Question, part_id

MAX_ANSWER_LENGTH = 10_000  # characters


def check_answers(
    questions: Sequence[Question], given: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The answers to keep, and what is wrong with any, both by question.

    Recognition is left to core.studies.recognition, because each participant is asked about other creatives.
    """
    answers, problems = {}, {}
    for question in (question for question in questions if question.type != "recognition"):
        value = _value(question, given)
        if problem := _problem(question, value):
            problems[question.id] = problem
        elif value:
            answers[question.id] = value
    return answers, problems


def failed_checks(questions: Sequence[Question], answers: Mapping[str, str]) -> int:
    """How many attention checks got a wrong answer. An optional one that was left blank did not."""
    checks = (question for question in questions if question.type == "check" and question.id in answers)
    return sum(answers[check.id] != check.correct.strip() for check in checks)


def reported_labels(
    questions: Sequence[Question], answers: Mapping[str, str], shown: Collection[str]
) -> dict[str, bool]:
    """Whether the participant says that they noticed each slot, for the slots that were `shown` to them.

    An answer about "the ad" counts only where exactly one ad was shown.
    """
    labels = {}
    for question in questions:
        if question.about and question.id in answers:
            if question.about == THE_AD:
                slots = [slot for slot in shown if is_ad(slot)]
            else:
                slots = [slot for slot in shown if slot == question.about]
            label = label_of_rating(int(answers[question.id]))
            if len(slots) == 1 and label is not None:
                labels[slots[0]] = label
    return labels


def _value(question: Question, given: Mapping[str, str]) -> str:
    if question.type == "several":
        options = enumerate(question.values, 1)
        return BETWEEN_OPTIONS.join(value for number, value in options if part_id(question, number) in given)
    return given.get(question.id, "").replace("\r\n", "\n").replace("\0", "").strip()


def _problem(question: Question, value: str) -> str:
    if not value:
        return wording.ANSWER_NEEDED if question.required else ""
    if question.type == "number":
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        return _out_of_range(question, number) if math.isfinite(number) else wording.NUMBER_NEEDED
    if question.type == "text":
        if len(value) > MAX_ANSWER_LENGTH:
            return wording.TOO_LONG.format(limit=f"{MAX_ANSWER_LENGTH:,}")
        return _out_of_range(question, len(re.findall(r"[^\s,;]+", value)))
    if question.type == "several":
        return _out_of_range(question, len(value.split(BETWEEN_OPTIONS)))
    return "" if value in question.values else wording.OPTION_NEEDED


def _out_of_range(question: Question, amount: float) -> str:
    if question.minimum is not None and amount < question.minimum:
        return wording.TOO_FEW[question.type].format(limit=f"{question.minimum:.15g}")
    if question.maximum is not None and amount > question.maximum:
        return wording.TOO_MANY[question.type].format(limit=f"{question.maximum:.15g}")
    return ""
