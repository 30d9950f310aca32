"""The designs that a new study can start from."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.base.names import free_name
from core.base.paths import ASSETS
from core.base.prose import looks_like_html
from core.studies.design import Design, Questions, Task
from core.studies.design_file import Package, kept_name, parse_design
from core.studies.factors import Level
from core.studies.origins import origin_of
from core.studies.questions import Question
from core.studies.samples import READING, SEARCH, sample_design
from core.studies.stimuli import possible_ads
from core.studies.stimuli.pictures import check_picture
from core.studies.stimuli.results import TOP
from core.studies.stimuli.text import TextPage
from core.studies.stimuli.variant import Creative
from core.studies.texts import prepare_text
from core.workflows.new_pages import image_stimuli, saved_stimuli, text_stimulus, uploaded_text

PICTURES_CONSENT = """\
This study is about how people look at pictures. It takes a minute or two.

While a picture is shown, we record how your pointer moves, where you click and scroll, and the size of your \
window. We do not record keystrokes or your IP address, and nothing is recorded until you agree.

Taking part is voluntary. You can stop at any time, and withdraw to have your data erased."""
PICTURES_TASK = "Look at the picture as you normally would, and press Finish when you are done."
# The sample reading study speaks of abstracts. These hold for any text.
READING_PURPOSE = (
    "This study is about how people read on a screen. You will read, and then list the words that you found "
    "important. It takes a few minutes for each text."
)
READING_TASK = (
    "Please read “{title}”. When you finish, you will write down ten or more words that you think are "
    "important."
)
READING_QUESTIONS = {
    "understood": "Did you understand the text?",
    "keywords": "Write down ten or more words from the text that you found important.",
}
RECOGNITION_TEXT = "Did you see this ad on any of the pages?"
SITE_CONSENT = "This study records page views on a site, whose own banner asks for consent."
TITLE_WORDS = 6  # of a pasted text, which make its title


def search_template() -> Design:
    """The sample search study, with questions about the participant at its end."""
    sample = sample_design(SEARCH)
    return replace(sample, steps=(*sample.steps, demographics()), consent=_asking_more(sample.consent))


def creatives_template(uploads: Sequence[tuple[str, bytes]]) -> Package:
    """The search task with one of these ads above the results. Afterwards, people say which they saw."""
    creatives: list[Creative] = []
    files: dict[str, bytes] = {}
    for name, body in uploads:
        check_picture(name, body)
        if body not in files.values():
            own_name = free_name(PurePosixPath(name).stem, [creative.name for creative in creatives])
            creatives.append(Creative(name=own_name, file=kept_name(name, body)))
            files[creatives[-1].file] = body
    if len(creatives) < 2:
        raise HeedlabError("Choose two or more different ads to compare.")
    template = search_template()
    recognition = Questions(questions=(Question(id="seen", text=RECOGNITION_TEXT, type="recognition"),))
    levels = tuple(Level(name=one.name, show=TOP, creatives={TOP: one.name}) for one in creatives)
    steps = (*template.tasks, recognition, demographics())
    return Package(replace(template, steps=steps, conditions=levels, creatives=tuple(creatives)), files)


def reading_template() -> Design:
    """The sample reading study, in words that stay true when its texts are replaced."""
    sample = sample_design(READING)
    (task,) = sample.tasks
    questions = tuple(replace(question, text=READING_QUESTIONS[question.id]) for question in task.questions)
    own_task = replace(task, text=_beginning_with(READING_TASK, task.text), questions=questions)
    return replace(
        sample,
        title="A short study",
        consent=_beginning_with(READING_PURPOSE, sample.consent),
        steps=tuple(own_task if step is task else step for step in sample.steps),
    )


def texts_template(uploads: Sequence[tuple[str, bytes]], pasted: str = "") -> Package:
    """The reading task on these texts, with no time limit. Each is read equally often."""
    pages: list[TextPage] = []
    if pasted.strip():
        is_html = looks_like_html(pasted)
        first_line = prepare_text(pasted, is_html).plain.strip().partition("\n")[0].split()
        title = " ".join(first_line[:TITLE_WORDS]) + ("…" if len(first_line) > TITLE_WORDS else "")
        pages.append(text_stimulus(title, pasted, is_html, ()))
    for name, body in uploads:
        pages.append(uploaded_text(name, body, [page.name for page in pages]))
    if not pages:
        raise HeedlabError("Paste a text or choose a file first.")
    template = reading_template()
    (task,) = template.tasks
    own_task = replace(task, count=min(task.count, len(pages)), choose=False, time_limit_s=None)
    steps = tuple(own_task if step is task else step for step in template.steps)
    return Package(replace(template, steps=steps, stimuli=tuple(pages)))


def site_template(address: str) -> Design:
    """A study that records page views on the site at this address, with and without its `www.`."""
    origin = origin_of(address)
    scheme, _, host = origin.partition("://")
    bare = host.removeprefix("www.")
    has_twin = bare != host or host.count(".") == 1  # a subdomain such as news.example.org has none
    twins = [f"{scheme}://{bare}", f"{scheme}://www.{bare}"] if has_twin else []
    return Design(title=host, consent=SITE_CONSENT, origins=tuple(dict.fromkeys([origin, *twins])))


def demographics() -> Questions:
    """A step that asks what Arapakis, Penta, Joho and Leiva (2020, section 4.5) report of participants."""
    step = parse_design((ASSETS / "stimuli" / "demographics.yaml").read_text("utf-8")).steps[0]
    assert isinstance(step, Questions)
    return step


def saved_pages_template(uploads: Sequence[tuple[str, bytes]]) -> Package:
    """The search task on these pages, with each of the papers' conditions that every page has the ad for."""
    pages = saved_stimuli(uploads, ())
    files = {page.file: body for page, (_, body) in zip(pages, uploads, strict=True)}
    template = search_template()
    conditions = tuple(
        level for level in template.conditions if all(level.show in possible_ads(page) for page in pages)
    )
    fallback = (Level(name="one-ad", show="ad:0"),)
    return Package(replace(template, stimuli=tuple(pages), conditions=conditions or fallback), files)


def pictures_template(uploads: Sequence[tuple[str, bytes]]) -> Package:
    """A study in which everyone looks at each of these pictures."""
    pages = image_stimuli(uploads, ())
    task = Task(text=PICTURES_TASK, count=len(pages))
    design = Design(title="A short study", consent=PICTURES_CONSENT, steps=(task,), stimuli=tuple(pages))
    return Package(design, {page.file: body for page, (_, body) in zip(pages, uploads, strict=True)})


def _beginning_with(paragraph: str, text: str) -> str:
    """The text with this in place of its first paragraph."""
    return "\n\n".join([paragraph, *text.split("\n\n")[1:]])


def _asking_more(consent: str) -> str:
    return consent.replace("one question. It takes about a minute", "a few questions. It takes two minutes")
