"""The questions of a step."""

from functools import partial

import streamlit as st

from core.studies.design_data import data_of
from core.studies.questions import THE_AD, Question
from core.workflows.templates import free_name
from dashboard.views.builder.draft import Data, Draft, identity, redraw
from dashboard.views.builder.fields import Fields
from dashboard.widgets import plain

TYPES = {
    "likert": "Likert scale",
    "choice": "Choice",
    "number": "Number",
    "text": "Text",
    "check": "Attention check",
}
AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")


def show(draft: Draft, step: Data) -> None:
    for question in step["questions"]:
        title = plain(question["text"][:90]) or "New question"
        with st.expander(title, question.get("_new", False), key=f"question-{identity(question)}"):
            _question(Fields(draft, question), step)

    def add() -> None:
        taken = [q["id"] for other in draft.data["steps"] for q in other.get("questions", ())]
        question = Question(id=free_name("question", taken), text="", type="likert", options=AGREEMENT)
        step["questions"].append(data_of(question, defaults=True) | {"_new": True})

    Fields(draft, step).button("Add a question", "add", add)


def _question(fields: Fields, step: Data) -> None:
    question = fields.part
    fit = partial(_fit, question)
    fields.paragraphs("text", "Question", 68)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.choice("type", "Kind of answer", TYPES, width=200, then=fit)
        fields.text("id", "Name in the data", width=200)
        fields.tick("required", "Must be answered")
    if question["type"] in ("number", "text"):
        least, most = ("Least", "Most") if question["type"] == "number" else ("Fewest words", "Most words")
        with st.container(horizontal=True):
            fields.number("minimum", least, placeholder="No limit", width=200)
            fields.number("maximum", most, placeholder="No limit", width=200)
    else:
        fields.lines("options", "Options, one a line")
    if question["type"] == "check":
        fields.choice("correct", "The right option", {option: option for option in question["options"]})
    if question["type"] == "likert" and step["type"] == "task":
        slots = dict.fromkeys(slot for page in fields.draft.design.stimuli for slot in page.slots_to_fill())
        fields.choice(
            "about",
            "The answer says whether they noticed",
            {"": "Nothing in particular", THE_AD: "The ad that was shown"} | {slot: slot for slot in slots},
            help="On a five-point scale, 4 and 5 label the slot as noticed, and 1 and 2 as not noticed.",
        )
    fields.arrange(step["questions"], "question")


def _fit(question: Data, before: str) -> None:
    """Drop the settings that a question's new kind does not have."""
    has_options = question["type"] not in ("number", "text")
    options = (question["options"] or list(AGREEMENT)) if has_options else []
    question.update(options=options, about="", correct="", minimum=None, maximum=None)
    redraw(question)
