"""A study with every kind of screen, page and question, whose own texts are all in one language."""

from msgspec.structs import replace

from core.studies.design import Design, Instructions, Questions, Task
from core.studies.factors import Level
from core.studies.questions import Question
from core.studies.stimuli.article import ArticlePage
from core.studies.stimuli.image import Box, ImagePage
from core.studies.stimuli.results import Listing, Product, ResultPage
from core.studies.stimuli.text import TextPage
from core.studies.stimuli.variant import Creative
from core.workflows import new_pages, templates
from core.workflows.translating import in_language
from harness.designs import build_and_open
from harness.pictures import picture

FILES = {f"{colour}.png": picture(300, 90, colour) for colour in ("teal", "gold")}
OWN_WORDS = {"ja": "麦わら帽子", "ar": "قبعات القش"}


def every_screen(language, **settings):
    own = OWN_WORDS.get(language, "Panama")
    prose = " ".join([own] * 14)
    listing, product = Listing(title=own, snippet=prose), Product(title=own, price="25", shop=own)
    stimuli = (
        ResultPage(
            name="results",
            query=own,
            results=(listing,) * 4,
            ads=(listing,),
            products=(product,) * 5,
            carousel=(product,) * 9,
            answer=f"{prose}\n\n{prose}",
        ),
        ArticlePage(name="article", title=own, body="\n\n".join([prose] * 4), ads=new_pages.ADVERTS),
        ImagePage(
            name="image",
            title=own,
            file="gold.png",
            slots={"native_ad:0": Box(left=9, top=9, width=90, height=30)},
        ),
        TextPage(name="text", title=own, body=prose, word_rule=1),
    )
    options = (f"{own} 1", f"{own} 2", f"{own} 3", f"{own} 4")
    questions = (
        Question(id="number", text=own, type="number", minimum=1.5, maximum=50),
        Question(id="text", text=own, type="text", minimum=2, maximum=12),
        Question(id="several", text=own, type="several", options=options, minimum=2, maximum=3),
        Question(id="any", text=own, type="several", options=options[:2], required=False),
        Question(id="seen", text=own, type="recognition"),
    )
    template = templates.search_template()
    rating = replace(template.tasks[0].questions[0], about="native_ad:0")
    steps = (
        Instructions(text=prose),
        Task(text=own, stimuli=("article",), practice=True, time_limit_s=90),
        Task(text=own, stimuli=("results",), time_limit_s=120, questions=(rating,)),
        Task(text=own, stimuli=("image",)),
        Task(text=own, stimuli=("text",), choose=True, time_limit_s=300),
        Questions(questions=questions),
        templates.demographics(),
    )
    design = Design(
        title=template.title,
        consent=template.consent,
        steps=steps,
        stimuli=stimuli,
        creatives=tuple(Creative(name=name.removesuffix(".png"), file=name) for name in FILES),
        conditions=(Level(name="only", creatives={"native_ad:0": "teal"}),),
        **settings,
    )
    return in_language(design, language)


def open_with_pictures(store, design):
    """Open a design from `every_screen` as a new study."""
    return build_and_open(store, design, FILES)
