"""The steps that a participant goes through: consent, instructions, tasks and questions."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.studies.design import Instructions, Questions, Step, Task
from core.studies.design_data import data_of
from core.studies.references import known_names
from core.workflows.templates import demographics
from core.workflows.translating import has_machine_made_consent, step_in_language
from dashboard.views.builder import questions, spotlight
from dashboard.views.builder.draft import Data, Draft
from dashboard.views.builder.fields import Fields, choose, pick

NEW_STEPS: dict[str, Callable[[], Step]] = {
    "Instructions": lambda: Instructions(text=""),
    "A task": lambda: Task(text=""),
    "A practice task": lambda: Task(text="", practice=True),
    "Questions": lambda: Questions(questions=()),
    "The papers' demographics": demographics,
}


def show(draft: Draft) -> None:
    steps = draft.data["steps"]

    def add(make: Callable[[], Step]) -> None:
        """A step goes last, but practice goes before the first task."""
        step = data_of(step_in_language(make(), draft.design.language), defaults=True)
        tasks = [number for number, other in enumerate(steps) if other["type"] == "task"]
        place = tasks[0] if tasks and step.get("practice") else len(steps)
        steps.insert(place, step)
        choose("Step", place + 1)

    listing, editor = st.columns([1, 3], gap="large")
    with listing:
        titles = [f"{n}. {_title(step)}" for n, step in enumerate(steps, 1)]
        step = pick("Step", [draft.data, *steps], ["Consent", *titles], first=0)
        st.caption("Add a step")
        with st.container(gap=None):
            for label, make in NEW_STEPS.items():
                Fields(draft, draft.data).button(label, "add", partial(add, make), type="tertiary")
    fields = Fields(draft, step)
    with editor:
        if step is draft.data:
            fields.text("title", "The study's title", help="Participants see it on every screen.")
            fields.paragraphs("consent", "Consent", 320, help="Nothing is recorded until they agree to this.")
            if has_machine_made_consent(draft.design):
                st.info(
                    "This consent is a machine-made translation. Have someone check it before you recruit."
                )
            return
        fields.arrange(steps, "step", on_move=partial(choose, "Step"))
        if step["type"] == "task":
            _task(fields)
        else:
            fields.text("title", "Heading")
        if step["type"] == "instructions":
            fields.paragraphs("text", "Text", 240)
        else:
            questions.show(draft, step)


def _title(step: Data) -> str:
    return "Practice" if step.get("practice") else step.get("title") or step["type"].capitalize()


def _task(fields: Fields) -> None:
    fields.paragraphs(
        "text",
        "Briefing",
        help="Shown before each page. `{query}` stands for its query, and `{title}` for a text's title.",
    )
    names = known_names(fields.draft.data["stimuli"])
    fields.several("stimuli", "Pages to draw from", names, placeholder="All pages that are not for practice")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.whole("count", "Pages for each participant", width=200)
        fields.whole("time_limit_s", "Time limit (seconds)", placeholder="None", width=200)
        fields.tick("choose", "Participants choose", help="Otherwise pages are assigned, each equally often.")
        fields.tick("practice", "Practice", help="Nothing of a practice task is analysed or exported.")
    spotlight.show(fields)
    st.markdown("**Questions after each page**")
