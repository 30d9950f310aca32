"""A study's design: what participants are shown and asked. Every text in it is plain text."""

from collections import Counter
from functools import cached_property

from msgspec import field

from core.base.names import Name
from core.base.plurals import counted
from core.recordings.recording import Spotlight
from core.studies.factors import CONDITION, Cell, Factor, Level, cross
from core.studies.languages import SOURCE, Language
from core.studies.parts import Count, Link, Origin, Part, Wording, require_distinct
from core.studies.questions import Question
from core.studies.spotlight import SpotlightSetting
from core.studies.stimuli import Stimulus
from core.studies.stimuli.variant import Creative, Variant
from core.studies.wording import Words

# The ways of leaving a study. Each is a field of Design.
ENDINGS = ("finished", "declined", "screened_out", "withdrawn", "full", "paused", "closed")


class Instructions(Part, frozen=True, kw_only=True, tag="instructions"):
    """A step that shows a text."""

    title: str = ""
    text: Wording


class Questions(Part, frozen=True, kw_only=True, tag="questions"):
    """A step whose questions each participant answers once."""

    title: str = ""
    questions: tuple[Question, ...]


class Task(Part, frozen=True, kw_only=True, tag="task"):
    """For each of `count` stimuli: a briefing, the stimulus, then the questions once it is gone."""

    text: Wording  # the briefing; `{query}` and `{title}` stand for the stimulus's own
    stimuli: tuple[Name, ...] = ()  # those to draw from; all, if empty
    count: Count = 1
    choose: bool = False  # the participant picks the stimulus
    practice: bool = False  # nothing of it is analysed or exported
    time_limit_s: Count | None = None
    spotlight: SpotlightSetting | None = None  # blurs the page except where the participant points
    questions: tuple[Question, ...] = ()


Step = Instructions | Questions | Task


class Screening(Part, frozen=True, kw_only=True):
    """What a participant's device must have."""

    mouse: bool = True  # a mouse or a touchpad
    min_width: int = 1000  # of the window, in CSS pixels
    min_height: int = 500
    ads_visible: bool = True  # no ad blocker
    phones: bool = False  # admit phones and tablets, whatever `mouse` and the least sizes say


class Recruitment(Part, frozen=True, kw_only=True):
    """The link's parameters. The defaults are Prolific's."""

    participant: Name = "PROLIFIC_PID"
    others: tuple[Name, ...] = ("STUDY_ID", "SESSION_ID")
    required: bool = False  # refuse a link that names no participant
    replaces: bool = True  # the platform keeps count, and sends a replacement for someone who gives up


class Ending(Part, frozen=True, kw_only=True):
    """The last screen of those who leave in one way, with a completion code or a link back to a platform."""

    text: str = ""
    code: str = ""
    redirect: Link = ""


class Design(Part, frozen=True, kw_only=True, dict=True):
    """A whole study. `conditions` is short for one factor between participants, called `condition`."""

    title: Wording
    consent: Wording
    language: Language = SOURCE
    wording: dict[str, Wording] = field(default_factory=dict)  # in place of Heedlab's own words, by name
    steps: tuple[Step, ...] = ()
    conditions: tuple[Level, ...] = ()
    factors: tuple[Factor, ...] = ()
    stimuli: tuple[Stimulus, ...] = ()
    creatives: tuple[Creative, ...] = ()
    quota: Count | None = None
    abandon_after_s: Count = 1800  # of silence, after which a participant's place is free again
    screening: Screening = Screening()
    recruitment: Recruitment = Recruitment()
    finished: Ending = Ending()
    declined: Ending = Ending()
    screened_out: Ending = Ending()
    withdrawn: Ending = Ending()
    full: Ending = Ending()
    paused: Ending = Ending()
    closed: Ending = Ending()
    origins: tuple[Origin, ...] = ()  # the researcher's own sites that may record into the study

    def __post_init__(self) -> None:
        require_distinct("pages", (stimulus.name for stimulus in self.stimuli))
        require_distinct("creatives", (creative.name for creative in self.creatives))
        cross(self.all_factors, self.creatives)
        self._check_questions()
        self._check_pages()

    @property
    def words(self) -> Words:
        """What Heedlab itself says to this study's participants."""
        return Words(self.language, self.wording)

    @property
    def tasks(self) -> list[Task]:
        return [step for step in self.steps if isinstance(step, Task)]

    @property
    def trials(self) -> int:
        """How many pages each participant sees, apart from practice."""
        return sum(task.count for task in self.tasks if not task.practice)

    @property
    def questions_asked_once(self) -> list[Question]:
        """The questions that belong to no task."""
        return [question for step in self.steps if isinstance(step, Questions) for question in step.questions]

    @property
    def all_factors(self) -> tuple[Factor, ...]:
        """The factors, with the one that `conditions` stands for."""
        plain = (Factor(name=CONDITION, levels=self.conditions),) if self.conditions else ()
        return (*plain, *self.factors)

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """Every combination of the factors' levels, by name."""
        return {cell.name: cell for cell in cross(self.all_factors, self.creatives)}

    @cached_property
    def groups(self) -> dict[str, list[Cell]]:
        """The cells that the participants of each group meet, by the group's name."""
        groups: dict[str, list[Cell]] = {}
        for cell in self.cells.values():
            groups.setdefault(cell.group, []).append(cell)
        return groups

    @property
    def is_counterbalanced(self) -> bool:
        """Whether each participant meets more than one cell."""
        return len(self.cells) > len(self.groups)

    def pool(self, task: Task, cell: Cell | None = None) -> tuple[str, ...]:
        """The pages that a task draws from: all of them, or those that this cell's levels allow.

        A factor narrows only tasks of which it names a page, and never practice.
        """
        pages = task.stimuli
        if not pages:
            for_practice = {name for other in self.tasks if other.practice for name in other.stimuli}
            pages = tuple(stimulus.name for stimulus in self.stimuli if stimulus.name not in for_practice)
        if cell is None or task.practice:
            return pages
        of_task = set(pages)
        for factor in self.all_factors:
            chosen = cell.levels[factor.name].stimuli
            if chosen and any(of_task.intersection(level.stimuli) for level in factor.levels):
                allowed = set(pages)
                pages = tuple(name for name in chosen if name in allowed)
        return pages

    def spotlight_in(self, trial: int) -> Spotlight | None:
        """The spotlight of a participant's trial, if it has one. Trials count from 1, without practice."""
        for task in self.tasks:
            trial -= 0 if task.practice else task.count
            if trial <= 0:
                return task.spotlight.resolved() if task.spotlight else None
        return None

    def step_number(self, task: Task) -> int:
        """Which of the steps a task is, counting from 1 as Build does."""
        return next(number for number, step in enumerate(self.steps, 1) if step is task)

    def stimulus(self, name: str) -> Stimulus:
        return next(stimulus for stimulus in self.stimuli if stimulus.name == name)

    def variant(self, condition: str) -> Variant | None:
        """What the cell of this name does to a page, if the design has such a cell."""
        return self.cells[condition].variant if condition in self.cells else None

    def all_variants(self) -> list[Variant]:
        return [cell.variant for cell in self.cells.values()]

    def _check_questions(self) -> None:
        asked_once = self.questions_asked_once
        for questions in (asked_once, *(task.questions for task in self.tasks)):
            require_distinct("questions", (question.id for question in questions))
        for task in self.tasks:
            about = Counter(question.about for question in task.questions if question.about)
            if twice := [slot for slot, times in about.items() if times > 1]:
                raise ValueError(f"Two questions of a task ask whether '{twice[0]}' was noticed. Keep one")
        in_tasks = [question for task in self.tasks for question in task.questions]
        if misplaced := [question.id for question in in_tasks if question.type == "recognition"]:
            raise ValueError(
                f"Question '{misplaced[0]}' tests recognition, so it needs a step after the task"
            )
        if sum(question.type == "recognition" for question in asked_once) > 1:
            raise ValueError("A study tests recognition once, because asking shows people the foils")
        if labelling := [question.id for question in asked_once if question.about]:
            raise ValueError(
                f"Question '{labelling[0]}' asks whether a slot was noticed, so it must belong to a task"
            )

    def _check_pages(self) -> None:
        names = {stimulus.name for stimulus in self.stimuli}
        for level in (level for factor in self.all_factors for level in factor.levels):
            require_distinct(f"pages of '{level.name}'", level.stimuli)
            if unknown := sorted(set(level.stimuli) - names):
                raise ValueError(
                    f"The level '{level.name}' names the page '{unknown[0]}', which the study does not have"
                )
        for task in self.tasks:
            if task.practice and not task.stimuli:
                raise ValueError(
                    f"Step {self.step_number(task)} is practice, so it must name the pages to draw from"
                )
        for number, task in enumerate(self.tasks):
            pool = set(self.pool(task))
            if unknown := sorted(pool - names):
                raise ValueError(
                    f"Step {self.step_number(task)} draws from the page '{unknown[0]}', which the study lacks"
                )
            rivals = self.tasks[:number]
            if task.choose:  # later tasks' pages are assigned on arrival, so they cannot be chosen either
                rivals += [later for later in self.tasks[number + 1 :] if not later.choose]
            taken = sum(min(rival.count, len(pool.intersection(self.pool(rival)))) for rival in rivals)
            needed = task.count + taken
            if needed > len(pool):
                shared = ", with the other tasks that draw from them," if taken else ""
                raise ValueError(
                    f"Step {self.step_number(task)} needs {counted(needed, 'page')} to draw from{shared} and "
                    f"has {len(pool)}. Nobody sees a page twice, so add pages or show each participant fewer"
                )
