"""Putting what a design took from a template into its language, and telling what is still in another."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from core.keywords.detection import detect_language
from core.studies.design import Design, Instructions, Questions, Step, Task
from core.studies.languages import SOURCE, is_machine_made, is_translated, language_name, locale_of
from core.studies.questions import Question
from core.studies.samples import SAMPLES, sample_design
from core.studies.stimuli import Stimulus
from core.studies.stimuli.article import ArticlePage
from core.studies.wording import template_texts

BETWEEN_PARAGRAPHS = "\n\n"
QUOTED_CHARACTERS = 60
WORDS_TO_TELL_LANGUAGE = 10  # a text with fewer distinct words may be detected as English by default

Translate = Callable[[str], str]
SomeStep = TypeVar("SomeStep", bound=Step)


def in_language(design: Design, language: str) -> Design:
    """The design in another language. Paragraphs and options that are still a template's are translated.

    Whatever the researcher wrote stays as it is.
    """
    return replace(_with_texts(design, _translator(design.language, language)), language=language)


def step_in_language(step: SomeStep, language: str) -> SomeStep:
    """An English step from a template, in the language."""
    return _step(step, _translator(SOURCE, language))


def page_in_language(page: Stimulus, language: str) -> Stimulus:
    """A new page, with the ads that it starts with in the language."""
    return _page(page, _translator(SOURCE, language))


def has_machine_made_consent(design: Design) -> bool:
    """Whether a paragraph of the consent is still a template's, in a translation that nobody has checked."""
    translated = template_texts(design.language).values()
    paragraphs = design.consent.split(BETWEEN_PARAGRAPHS)
    return is_machine_made(design.language) and any(paragraph in translated for paragraph in paragraphs)


def language_notices(design: Design) -> Iterator[str]:
    """A sentence for each kind of text that participants would see in a language other than the study's."""
    name = language_name(design.language)
    if locale_of(design.language).language == SOURCE:
        if (detected := detect_language(design.consent)) != "english":
            yield (
                f"The consent seems to be in {detected.capitalize()}, but the study's language is English, "
                "and so are its buttons and messages."
            )
        return
    if not is_translated(design.language):
        entries = [entry.name for entry in design.words.entries()]
        if left := [entry for entry in entries if entry not in design.wording]:
            yield (
                f"Heedlab has no words in {name}. {len(left)} of its {len(entries)} messages are not "
                "reworded yet, and would be in English."
            )
    if left := _english_from_templates(design):
        yield f"Texts from a template are still in English, such as “{left[0][:QUOTED_CHARACTERS]}”."
    elif (
        detect_language(design.consent) == "english"
        and len(set(design.consent.split())) >= WORDS_TO_TELL_LANGUAGE
    ):
        yield f"The consent seems to be in English, but the study's language is {name}."
    samples = {page.label for sample in SAMPLES for page in sample_design(sample).stimuli}
    if pages := [page.name for page in design.stimuli if page.label in samples]:
        yield f"The sample pages are in English: {', '.join(pages)}. Replace them with pages in {name}."


def _english_from_templates(design: Design) -> list[str]:
    """The paragraphs of the design that are still a template's, in English."""
    own = template_texts(design.language).values() if is_translated(design.language) else ()
    english = set(template_texts(SOURCE)) - set(own)
    found: list[str] = []

    def note(text: str) -> str:
        found.extend(paragraph for paragraph in text.split(BETWEEN_PARAGRAPHS) if paragraph in english)
        return text

    _with_texts(design, note)
    return found


def _translator(old: str, new: str) -> Translate:
    """A function that turns each paragraph that is a template's from the old language into the new."""
    wanted = template_texts(new)
    known = {text: english for english, text in template_texts(old).items()}

    def translate(text: str) -> str:
        paragraphs = text.split(BETWEEN_PARAGRAPHS)
        return BETWEEN_PARAGRAPHS.join(wanted.get(known.get(one, one), one) for one in paragraphs)

    return translate


def _with_texts(design: Design, translate: Translate) -> Design:
    return replace(
        design,
        title=translate(design.title),
        consent=translate(design.consent),
        finished=replace(design.finished, text=translate(design.finished.text)),
        steps=tuple(_step(step, translate) for step in design.steps),
        stimuli=tuple(_page(page, translate) for page in design.stimuli),
    )


def _step(step: SomeStep, translate: Translate) -> SomeStep:
    changes: dict[str, object] = {}
    if isinstance(step, Instructions | Questions):
        changes["title"] = translate(step.title)
    if isinstance(step, Instructions | Task):
        changes["text"] = translate(step.text)
    if isinstance(step, Questions | Task):
        changes["questions"] = tuple(_question(question, translate) for question in step.questions)
    return replace(step, **changes)


def _question(question: Question, translate: Translate) -> Question:
    if question.pictures:  # its options only name the pictures in the data, so they stay
        return replace(question, text=translate(question.text))
    options = tuple(map(translate, question.options))
    return replace(
        question, text=translate(question.text), options=options, correct=translate(question.correct)
    )


def _page(page: Stimulus, translate: Translate) -> Stimulus:
    if not isinstance(page, ArticlePage):
        return page
    ads = tuple(replace(ad, title=translate(ad.title), text=translate(ad.text)) for ad in page.ads)
    return replace(page, ads=ads)
