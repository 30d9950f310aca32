"""Checking a participant's answers, and what they say was noticed."""

from collections.abc import Collection, Mapping, Sequence

from core.recordings.labels.reported import label_of_rating
from core.recordings.recording import is_ad
from core.studies.questions import BETWEEN_OPTIONS, THE_AD, Question, part_id
from core.studies.typed import count_words, read_number
from core.studies.wording import Words

MAX_ANSWER_LENGTH = 10_000  # characters
# The messages for an answer under its minimum and over its maximum, by the question's type.
OUT_OF_RANGE = {
    "number": ("too_low", "too_high"),
    "text": ("too_few_words", "too_many_words"),
    "several": ("too_few_options", "too_many_options"),
}


def check_answers(
    questions: Sequence[Question], given: Mapping[str, str], words: Words
) -> tuple[dict[str, str], dict[str, str]]:
    """The answers to keep, and what is wrong with any, both by question.

    Recognition is left to core.studies.recognition, because each participant is asked about other creatives.
    """
    answers, problems = {}, {}
    for question in (question for question in questions if question.type != "recognition"):
        value = _value(question, given)
        if problem := _problem(question, value, words):
            problems[question.id] = problem
        elif question.type == "number" and value:
            answers[question.id] = str(read_number(value, words.language))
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


def _problem(question: Question, value: str, words: Words) -> str:
    if not value:
        return words("answer_needed") if question.required else ""
    if question.type in ("number", "text") and len(value) > MAX_ANSWER_LENGTH:
        return words("too_long", limit=MAX_ANSWER_LENGTH)
    if question.type == "number":
        number = read_number(value, words.language)
        return words("number_needed") if number is None else _out_of_range(question, float(number), words)
    if question.type == "text":
        return _out_of_range(question, count_words(value), words)
    if question.type == "several":
        return _out_of_range(question, len(value.split(BETWEEN_OPTIONS)), words)
    return "" if value in question.values else words("option_needed")


def _out_of_range(question: Question, amount: float, words: Words) -> str:
    under, over = OUT_OF_RANGE[question.type]
    if question.minimum is not None and amount < question.minimum:
        return words(under, limit=question.minimum, count=question.minimum)
    if question.maximum is not None and amount > question.maximum:
        return words(over, limit=question.maximum, count=question.maximum)
    return ""
