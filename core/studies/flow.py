"""The screens that a participant passes through."""

from dataclasses import dataclass
from typing import Literal

from core.studies.design import Design, Instructions, Questions, Task
from core.studies.questions import Question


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
