"""All of a study's results, in the order in which they are read."""

from dataclasses import dataclass, replace

import pandas as pd

from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.recordings.basis import CURSOR, EXPOSURE
from core.recordings.labels.recognised import RECOGNISED
from core.results.beside_labels import beside_labels
from core.results.cautions import about_basis, few_people
from core.results.comparisons import (
    BLIND_TO_CREATIVES,
    HITS_INCLUDE_GUESSES,
    TAKEN_TOGETHER,
    answer,
    compared_by,
    conditions,
)
from core.results.completion import completion
from core.results.data import Data
from core.results.estimates import SMALL_GAP_PROVES_LITTLE, model_cautions
from core.results.funnel import ALL, funnel, noticed_title, stages
from core.results.groups import breakdowns
from core.results.levels import design_sections
from core.results.measures import ESTIMATE, MEASURES, Measure, focus, known_measures
from core.results.prices import NO_PRICES, Prices
from core.results.privacy import WITHHELD
from core.results.recognition import recognition
from core.results.scope import why_no_snapshot
from core.results.seconds import attentive_seconds
from core.results.section import Section
from core.results.spotlight import of_one_viewing, spotlight_looks
from core.results.traits import DEVICE, RECORDED_DEVICE, trait_title
from core.results.withholding import may_show, with_shareable_traits, withheld, withhold
from core.results.words import percent
from core.studies.factors import FACTOR_PREFIX

NO_ESTIMATES = ("recognition", "completion")  # sections that are the same whatever the measure
# These hold for the whole page, so only the first section that needs one has it.
REMINDERS = {SMALL_GAP_PROVES_LITTLE, BLIND_TO_CREATIVES, TAKEN_TOGETHER, HITS_INCLUDE_GUESSES}
DEVICES_DIFFER_IN_BASIS = (
    "A visit by touch is estimated from exposure alone, which is unchecked on phones, so a gap between "
    "devices may be the model's and not the people's."
)


@dataclass(frozen=True)
class KeyNumber:
    title: str
    value: str
    help: str


@dataclass(frozen=True, eq=False)
class Summary:
    figures: list[KeyNumber]
    sections: list[Section]  # the first is the answer, or says why there is none


def summarise(data: Data, measure_name: str = "", prices: Prices = NO_PRICES) -> Summary:
    """`measure_name` is one of MEASURES. Without it, or if the study lacks it, the study's first is used."""
    if measure_name and measure_name not in MEASURES:
        raise HeedlabError(f"'{measure_name}' is not a measure. Choose from {', '.join(MEASURES)}.")
    known = known_measures(data)
    measure = MEASURES[measure_name if measure_name in known else known[0]] if known else None
    whole = data
    data, about_spotlight = of_one_viewing(whole, measure)
    recognised = recognition(whole)
    # A hit rate rewards a creative that merely looks familiar, so recognition answers by d′.
    by_d_prime = recognised and data.only_creatives_vary and measure is MEASURES[RECOGNISED.name]
    first = recognised if recognised and by_d_prime else _answer(data, measure)
    design = list(design_sections(data, measure)) if measure else []
    by_stage = stages(data, measure) if len(data.slots) else None
    sections = [
        first,
        *design,
        None if by_stage is None else funnel(data, measure, by_stage),
        _conditions(data, measure, first) if measure and not _levels_are_conditions(data, design) else None,
        None if by_d_prime else recognised,
        spotlight_looks(whole),
        attentive_seconds(data, measure_name, prices),
        beside_labels(data),
        _breakdowns(data, measure) if measure else None,
        completion(whole),
    ]
    shown = _said_once([withhold(section, data, measure) for section in sections if section])
    shown = [_with_model(section, data, measure) for section in shown]
    shown[0] = replace(shown[0], name="answer", sentences=[*shown[0].sentences, *about_spotlight])
    return Summary(_figures(data, measure, by_stage), shown if data.may_filter() else shown[:1])


def _answer(data: Data, measure: Measure | None) -> Section:
    if measure is None:
        return _no_answer(data)
    section = answer(data, measure)
    if measure is not ESTIMATE:
        return section
    return replace(section, sentences=[*section.sentences, *about_basis(data, focus(data)[0])])


def _levels_are_conditions(data: Data, design: list[Section]) -> bool:
    """Whether filters leave one factor that varies, and its levels are compared in these sections."""
    varied = [f"{FACTOR_PREFIX}{factor}" for factor, levels in data.factors.items() if len(levels) > 1]
    return len(varied) == 1 and any(section.name in varied for section in design)


def _conditions(data: Data, measure: Measure, first: Section) -> Section | None:
    """If the answer compares the conditions, only what it has not said of their pairs."""
    section = conditions(data, measure)
    if section is None or first.name != "answer" or compared_by(data, measure) != "condition":
        return section
    if len(first.charts[0].bars) < 3:
        return None
    unsaid = [sentence for sentence in section.sentences if sentence not in first.sentences]
    return replace(section, sentences=unsaid, charts=[], tables={}, caution="")


def _said_once(sections: list[Section]) -> list[Section]:
    """The sections without the reminders and cautions that an earlier one has given."""
    said: set[str] = set()
    kept = []
    for section in sections:
        lead, rest = section.sentences[:1], section.sentences[1:]
        sentences = [*lead, *(sentence for sentence in rest if sentence not in said)]
        kept.append(
            replace(section, sentences=sentences, caution="" if section.caution in said else section.caution)
        )
        said |= {*REMINDERS.intersection(section.sentences), section.caution}
    return kept


def _with_model(section: Section, data: Data, measure: Measure | None) -> Section:
    """Add what must be known of the model to a section of estimates. A table can be downloaded by itself."""
    of_estimates = section.name == "labels" or (measure is ESTIMATE and section.name not in NO_ESTIMATES)
    if not of_estimates or section.withheld or data.estimator is None:
        return section
    if section.name in ("answer", "labels"):
        section = replace(section, caution=" ".join([*model_cautions(data), section.caution]).strip())
    if not data.estimator.simulated:
        return section
    marked = {title: table.assign(Model=data.estimator.title) for title, table in section.tables.items()}
    return replace(section, tables=marked)


def _breakdowns(data: Data, measure: Measure) -> Section | None:
    """Each trait is shown whole or not at all."""
    shareable = with_shareable_traits(data, measure)
    left_out = [trait_title(str(name)).lower() for name in data.traits if name not in shareable.traits]
    section = breakdowns(data, measure)
    by_device = DEVICE in shareable.traits or RECORDED_DEVICE in shareable.traits
    mixed_bases = {CURSOR, EXPOSURE} <= set(data.slots.basis.unique())
    if section and by_device and mixed_bases and measure is ESTIMATE:
        section = replace(section, sentences=[*section.sentences, DEVICES_DIFFER_IN_BASIS])
    if not left_out:
        return section
    if section is None:
        return Section("breakdowns", f"Who noticed the {focus(data)[1]}s", "", [], [], {})
    return replace(section, sentences=[*section.sentences, withheld(left_out)])


def _figures(data: Data, measure: Measure | None, by_stage: pd.DataFrame | None) -> list[KeyNumber]:
    """`by_stage` is what `stages` gives, if there are any slots."""
    if data.recordings.empty:
        return []
    figures = [KeyNumber("Participants", f"{data.people:,}", "People with a recording in these results.")]
    if by_stage is None:
        seconds = f"{data.recordings.duration_s.mean():,.0f} s"
        return [
            *figures,
            KeyNumber("Recordings", f"{len(data.recordings):,}", "One participant on one page."),
            KeyNumber("Time on a page", seconds, "The mean length of a recording."),
        ]
    noun = focus(data)[1]
    overall = by_stage[by_stage.series == ALL]
    rate = overall.set_index("group").rate
    served = f"Share of {noun}s served that"
    evidence = noticed_title(overall, measure) if measure else ""
    about = {
        "Viewable": ("Viewable", f"{served} had half of their area on screen for one unbroken second."),
        "Noticed": (evidence, f"{served} were noticed. {measure.meaning}") if measure else ("", ""),
        "Clicked": ("Clicked", f"{served} were clicked."),
    }
    columns = {"Viewable": "viewable", "Noticed": measure.column if measure else "", "Clicked": "clicked"}
    return figures + [
        KeyNumber(title, percent(rate[stage]), help)
        for stage, (title, help) in about.items()
        if stage in rate and may_show(data, [columns[stage]])
    ]


def _no_answer(data: Data) -> Section:
    caution = ""
    if data.clearance and data.clearance.taken_at is None:
        sentences = why_no_snapshot(data)
    elif not data.may_filter():
        sentences = ["These filters cannot be shared.", WITHHELD]
    elif data.recordings.empty and data.filters:
        sentences = ["No recording passes these filters.", "Clear one of them to see results."]
    elif data.recordings.empty and len(data.scored):
        sentences = ["Every recording is excluded so far.", "The quality flags below say why."]
    elif data.recordings.empty:
        sentences = ["There are no results yet.", "They appear here as soon as a participant finishes."]
    elif data.slots.empty:
        sentences = [
            f"{counted(data.people, 'participant')} spent {data.recordings.duration_s.mean():,.0f} "
            "seconds on a page, on average.",
            "These pages have no ads or other slots to compare. The maps show where attention went and, for "
            "a reading study, Keywords shows which words held it.",
        ]
        caution = few_people(data.people)
    else:
        sentences = [
            "No slot has an estimate or a label.",
            "An estimate needs the slot's box and a recording of at least a second.",
        ]
    return Section("answer", "What was noticed most", "", sentences, [], {}, caution)
