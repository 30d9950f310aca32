"""A study's design: what participants are shown and asked. Every text in it is plain text."""

from collections import Counter
from collections.abc import Iterable

from core.base.names import Name
from core.studies.parts import Count, Link, Origin, Part, Wording
from core.studies.questions import Question
from core.studies.stimuli import Stimulus
from core.studies.stimuli.variant import Creative, Variant


class Instructions(Part, frozen=True, kw_only=True, tag="instructions"):
    title: str = ""
    text: Wording


class Questions(Part, frozen=True, kw_only=True, tag="questions"):
    title: str = ""
    questions: tuple[Question, ...]


class Task(Part, frozen=True, kw_only=True, tag="task"):
    """For each of `count` stimuli: a briefing, the stimulus, then the questions once it is gone."""

    text: Wording  # the briefing; `{query}` and `{title}` stand for the stimulus's own
    stimuli: tuple[Name, ...] = ()  # those to draw from; all, if empty
    count: Count = 1
    choose: bool = False  # the participant picks the stimulus
    time_limit_s: Count | None = None
    questions: tuple[Question, ...] = ()


Step = Instructions | Questions | Task


class Condition(Variant, frozen=True, kw_only=True):
    name: Wording


class Screening(Part, frozen=True, kw_only=True):
    mouse: bool = True  # a mouse or a touchpad
    min_width: int = 1000
    min_height: int = 500
    ads_visible: bool = True


class Recruitment(Part, frozen=True, kw_only=True):
    """The link's parameters. The defaults are Prolific's."""

    participant: Name = "PROLIFIC_PID"
    others: tuple[Name, ...] = ("STUDY_ID", "SESSION_ID")
    required: bool = False  # refuse a link that names no participant


class Ending(Part, frozen=True, kw_only=True):
    text: str = ""
    code: str = ""
    redirect: Link = ""


class Design(Part, frozen=True, kw_only=True):
    title: Wording
    consent: Wording
    steps: tuple[Step, ...] = ()
    conditions: tuple[Condition, ...] = ()
    stimuli: tuple[Stimulus, ...] = ()
    creatives: tuple[Creative, ...] = ()
    quota: Count | None = None
    abandon_after_s: Count = 1800  # of silence, after which a participant's place is free again
    screening: Screening = Screening()
    recruitment: Recruitment = Recruitment()
    finished: Ending = Ending()
    declined: Ending = Ending()
    screened_out: Ending = Ending()
    origins: tuple[Origin, ...] = ()  # the researcher's own sites that may record into the study

    def __post_init__(self) -> None:
        _distinct("stimuli", (stimulus.name for stimulus in self.stimuli))
        _distinct("creatives", (creative.name for creative in self.creatives))
        _distinct("conditions", (condition.name for condition in self.conditions))
        asked_once = [q for step in self.steps if isinstance(step, Questions) for q in step.questions]
        for questions in (asked_once, *(task.questions for task in self.tasks)):
            _distinct("questions", (question.id for question in questions))
        for task in self.tasks:
            about = Counter(question.about for question in task.questions if question.about)
            if twice := [slot for slot, times in about.items() if times > 1]:
                raise ValueError(f"Two questions of a task are about '{twice[0]}', which takes one label")
        if labelling := [question.id for question in asked_once if question.about]:
            raise ValueError(f"Question '{labelling[0]}' labels a slot, so it must belong to a task")
        names = {stimulus.name for stimulus in self.stimuli}
        for number, task in enumerate(self.tasks):
            pool = set(self.pool(task))
            if unknown := sorted(pool - names):
                raise ValueError(f"A task names the stimulus '{unknown[0]}', which the study does not have")
            # Later tasks' stimuli are assigned on arrival, so they too are gone from what can be chosen.
            rivals = self.tasks[:number] + [
                t for t in self.tasks[number + 1 :] if task.choose and not t.choose
            ]
            needed = task.count + sum(min(t.count, len(pool.intersection(self.pool(t)))) for t in rivals)
            if needed > len(pool):
                raise ValueError(
                    f"Task {number + 1} needs {needed} stimuli to draw from and has {len(pool)}: "
                    "nobody sees a stimulus twice"
                )

    @property
    def tasks(self) -> list[Task]:
        return [step for step in self.steps if isinstance(step, Task)]

    def pool(self, task: Task) -> tuple[str, ...]:
        return task.stimuli or tuple(stimulus.name for stimulus in self.stimuli)

    def stimulus(self, name: str) -> Stimulus:
        return next(stimulus for stimulus in self.stimuli if stimulus.name == name)

    def condition(self, name: str) -> Condition | None:
        return next((condition for condition in self.conditions if condition.name == name), None)


def _distinct(what: str, names: Iterable[str]) -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"Two {what} are called '{repeated[0]}'")
