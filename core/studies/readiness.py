"""What keeps a design from running."""

from collections.abc import Iterator

from core.base.errors import HeedlabError
from core.recordings.recording import RESULT_KIND, is_ad
from core.studies.design import Design, Questions
from core.studies.questions import THE_AD, Question
from core.studies.stimuli import ReadFile, Stimulus, ad_slots, possible_ads, render
from core.studies.stimuli.built_in import DRAWINGS, is_picture_file
from core.studies.stimuli.results import ResultPage
from core.studies.stimuli.saved import SavedPage, locate, open_page
from core.studies.stimuli.text import TextPage


def problems(design: Design, read_file: ReadFile) -> list[str]:
    """A sentence for each thing to put right before participants come."""
    found = []
    if not design.tasks and not design.origins:
        found.append("The study has no task, so nobody would see a page. Add a task to its steps.")
    for number, step in enumerate(design.steps, 1):
        if isinstance(step, Questions) and not step.questions:
            found.append(f"Step {number} has no questions. Add one, or remove the step.")
    used = {name for task in design.tasks for name in design.pool(task)}
    for stimulus in (stimulus for stimulus in design.stimuli if stimulus.name in used):
        try:
            found += _of_stimulus(design, stimulus, read_file)
        except HeedlabError as error:
            found.append(f"'{stimulus.name}': {error}")
    for task in design.tasks:
        for question in (question for question in task.questions if question.about):
            for name in design.pool(task):
                found += _of_label(design, question, design.stimulus(name))
    return list(dict.fromkeys(found))


def _of_stimulus(design: Design, stimulus: Stimulus, read_file: ReadFile) -> Iterator[str]:
    if isinstance(stimulus, TextPage):
        render(stimulus, None, read_file)
        return
    levels = [level for factor in design.all_factors for level in factor.levels]
    for condition in levels:
        if condition.show and condition.show not in possible_ads(stimulus):
            yield (
                f"The condition '{condition.name}' shows {condition.show}, but '{stimulus.name}' has no such "
                f"ad. It has: {', '.join(possible_ads(stimulus)) or 'none'}."
            )
    if isinstance(stimulus, SavedPage):
        page = open_page(stimulus, read_file)
        ads = {slot: page.spans[n] for slot, n in locate(page, stimulus.slots).items() if is_ad(slot)}
        for shown in (condition.show for condition in levels if condition.show in ads):
            for other in (other for other in ads if other != shown and ads[other].holds(ads[shown])):
                yield f"On '{stimulus.name}', {shown} is inside the ad {other}, and would be removed with it."
        return
    if not stimulus.results:
        yield f"'{stimulus.name}' has no results."
    for picture in (product.picture for product in stimulus.products):
        if picture and picture not in DRAWINGS and not (is_picture_file(picture) and read_file(picture)):
            yield (
                f"'{stimulus.name}' names the picture '{picture}', which is neither a file of the study "
                f"nor one of the drawings: {', '.join(DRAWINGS)}."
            )


def _of_label(design: Design, question: Question, stimulus: Stimulus) -> Iterator[str]:
    if question.about != THE_AD:
        if question.about not in slot_names(stimulus):
            yield f"The question '{question.id}' is about {question.about}, which '{stimulus.name}' lacks."
    elif not all(variant.show for variant in design.all_variants()):
        count = len(ad_slots(stimulus, None))
        if count != 1:
            yield (
                f"The question '{question.id}' is about the one ad shown, but '{stimulus.name}' would show "
                f"{count}. Give each condition an ad to show, or change what the question is about."
            )


def slot_names(stimulus: Stimulus) -> list[str]:
    if isinstance(stimulus, ResultPage):
        return possible_ads(stimulus) + [f"{RESULT_KIND}:{index}" for index in range(len(stimulus.results))]
    return list(stimulus.slots) if isinstance(stimulus, SavedPage) else []
