"""The screens that a participant passes through, and the checks on the way."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from core.studies.design import Design, Instructions, Questions, Screening, Task
from core.studies.questions import Question

MAX_ANSWER_LENGTH = 10_000


@dataclass(frozen=True)
class Screen:
    kind: Literal["instructions", "questions", "choice", "briefing", "stimulus", "saving"]
    title: str = ""
    text: str = ""
    questions: tuple[Question, ...] = ()
    task: Task | None = None
    turn: int | None = None  # which of the participant's stimuli it is about


def screens(design: Design) -> list[Screen]:
    """Everything between consent and the ending. The last screen waits for the tracker's batches."""
    found: list[Screen] = []
    turn = 0
    for step in design.steps:
        if isinstance(step, Instructions):
            found.append(Screen("instructions", step.title, step.text))
        elif isinstance(step, Questions):
            found.append(Screen("questions", step.title, questions=step.questions))
        else:
            for _ in range(step.count):
                if step.choose:
                    found.append(Screen("choice", task=step, turn=turn))
                found.append(Screen("briefing", text=step.text, task=step, turn=turn))
                found.append(Screen("stimulus", task=step, turn=turn))
                if step.questions:
                    found.append(Screen("questions", questions=step.questions, task=step, turn=turn))
                turn += 1
    return [*found, Screen("saving")]


def screen_out(rules: Screening, pointer: str, width: int, height: int, ads_hidden: bool) -> str:
    """Why this device cannot take part (`pointer`, `window` or `ad_blocker`), or "" if it can."""
    if rules.mouse and pointer != "mouse":
        return "pointer"
    if width < rules.min_width or height < rules.min_height:
        return "window"
    return "ad_blocker" if rules.ads_visible and ads_hidden else ""


def check_answers(
    questions: Sequence[Question], given: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The answers to keep, and what is wrong with any, both by question."""
    answers, problems = {}, {}
    for question in questions:
        value = given.get(question.id, "").replace("\r\n", "\n").replace("\0", "").strip()
        if problem := _problem(question, value):
            problems[question.id] = problem
        elif value:
            answers[question.id] = value
    return answers, problems


def failed_checks(questions: Sequence[Question], answers: Mapping[str, str]) -> int:
    return sum(q.type == "check" and answers.get(q.id) != q.correct.strip() for q in questions)


def _problem(question: Question, value: str) -> str:
    if not value:
        return "Please answer this question." if question.required else ""
    if question.type == "number":
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        return _out_of_range(question, number, "") if math.isfinite(number) else "Please enter a number."
    if question.type == "text":
        if len(value) > MAX_ANSWER_LENGTH:
            return f"Please use at most {MAX_ANSWER_LENGTH:,} characters."
        return _out_of_range(question, len(re.findall(r"[^\s,;]+", value)), " words")
    allowed = [str(n + 1) if question.type == "likert" else o.strip() for n, o in enumerate(question.options)]
    return "" if value in allowed else "Please pick one of the options."


def _out_of_range(question: Question, amount: float, unit: str) -> str:
    if question.minimum is not None and amount < question.minimum:
        return f"Please enter at least {question.minimum:.15g}{unit}."
    if question.maximum is not None and amount > question.maximum:
        return f"Please enter at most {question.maximum:.15g}{unit}."
    return ""
