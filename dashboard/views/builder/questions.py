"""The questions of a step."""

from functools import partial

import streamlit as st

from core.base.names import free_name
from core.studies.design_data import data_of
from core.studies.questions import THE_AD, WITH_OPTIONS, Question
from core.studies.wording import template_texts
from core.workflows.templates import RECOGNITION_TEXT
from dashboard.views.builder.draft import Data, Draft, identity, redraw
from dashboard.views.builder.fields import Fields
from dashboard.views.builder.uploads import Pictures, picture_form, thumbnail
from dashboard.widgets import plain

TITLE_CHARACTERS = 90  # of a question, in the heading that folds it away
TYPES = {
    "likert": "Likert scale",
    "choice": "Choice",
    "several": "Several choices",
    "number": "Number",
    "text": "Text",
    "check": "Attention check",
    "recognition": "Recognition of creatives",
}
LIMITS = {
    "number": ("Least", "Most"),
    "text": ("Fewest words", "Most words"),
    "several": ("Fewest options", "Most options"),
}
AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")


def show(draft: Draft, step: Data) -> None:
    for question in step["questions"]:
        title = plain(question["text"][:TITLE_CHARACTERS]) or "New question"
        with st.expander(title, question.get("_new", False), key=f"question-{identity(question)}"):
            _question(Fields(draft, question), step)

    def add() -> None:
        taken = [q["id"] for other in draft.data["steps"] for q in other.get("questions", ())]
        options = _agreement(draft.design.language)
        question = Question(id=free_name("question", taken), text="", type="likert", options=options)
        step["questions"].append(data_of(question, defaults=True) | {"_new": True})

    Fields(draft, step).button("Add a question", "add", add)


def _question(fields: Fields, step: Data) -> None:
    question = fields.part
    in_task = step["type"] == "task"
    fit = partial(_fit, question, fields.draft.design.language)
    fields.paragraphs("text", "Question", 68)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = {name: title for name, title in TYPES.items() if name != "recognition" or not in_task}
        fields.choice("type", "Kind of answer", kinds, width=240, then=fit)
        fields.text("id", "Name in the data", width=200)
        fields.tick("required", "Must be answered")
    if question["type"] in WITH_OPTIONS:
        fields.lines("options", "Options, one a line")
        _pictures(fields)
    if question["type"] in LIMITS:
        least, most = LIMITS[question["type"]]
        with st.container(horizontal=True):
            fields.number("minimum", least, placeholder="No limit", width=200)
            fields.number("maximum", most, placeholder="No limit", width=200)
    if question["type"] == "recognition":
        st.caption(
            "Each person answers yes or no for every creative that they were shown, mixed with foils: the "
            "study's other creatives."
        )
        fields.whole("foils", "Most foils", placeholder="All", width=200)
    if question["type"] == "check":
        fields.choice("correct", "The right option", {option: option for option in question["options"]})
    if question["type"] == "likert" and in_task:
        slots = dict.fromkeys(slot for page in fields.draft.design.stimuli for slot in page.slots_to_fill())
        fields.choice(
            "about",
            "The answer says whether they noticed",
            {"": "Nothing in particular", THE_AD: "The ad that was shown"} | {slot: slot for slot in slots},
            help="On a five-point scale, 4 and 5 label the slot as noticed, and 1 and 2 as not noticed.",
        )
    fields.arrange(step["questions"], "question")


def _pictures(fields: Fields) -> None:
    question = fields.part

    def use(pictures: Pictures) -> None:
        question.update(options=[name for name, _ in pictures], pictures=[file for _, file in pictures])

    if question["pictures"]:
        with st.container(horizontal=True):
            for file in question["pictures"]:
                thumbnail(fields.draft, file)
        st.caption("Participants see only the pictures. The option on the same line names each in the data.")
        fields.button("Use words instead", "text_fields", partial(question.update, pictures=[]))
    elif st.toggle("Pictures as options", key=f"pictured-{identity(question)}"):
        picture_form(fields, "options", "A picture for each option", "Use the pictures", use)


def _agreement(language: str) -> tuple[str, ...]:
    return tuple(template_texts(language)[option] for option in AGREEMENT)


def _fit(question: Data, language: str, before: str) -> None:
    """Drop the settings that a question's new kind does not have."""
    if question["type"] in WITH_OPTIONS:
        question["options"] = question["options"] or list(_agreement(language))
    else:
        question.update(options=[], pictures=[])
    if question["type"] == "recognition":
        question["text"] = question["text"] or template_texts(language)[RECOGNITION_TEXT]
    question.update(about="", correct="", minimum=None, maximum=None, foils=None)
    redraw(question)
