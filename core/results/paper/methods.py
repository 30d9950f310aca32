"""A paper's methods, written from a study's design and data. It says only what the store knows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from core.base.plurals import counted
from core.base.statistics import ALPHA
from core.recordings.basis import EXPOSURE
from core.recordings.labels import SOURCES
from core.recordings.reading_times import DEFAULT_THRESHOLDS, Thresholds
from core.results.comparisons import HEADINGS
from core.results.completion import STATUSES
from core.results.correction import correcting_labels
from core.results.data import Data
from core.results.effects import analyse
from core.results.estimates import is_corrected, model_cautions
from core.results.groups import count_compared
from core.results.measures import ESTIMATE, focus
from core.results.paper.headline import Headline
from core.results.paper.references import ANOVA_TYPE, HOLM, MOTR, PPI, TWO_WAY_JACKKNIFE, WILSON, cited_in
from core.results.traits import DEVICES, trait_title
from core.results.words import listed
from core.studies import spotlight
from core.studies.design import Design, Task
from core.studies.factors import CONDITION, Factor
from core.studies.quality import FLAGS, describe, mark_bots

MOST_NAMED = 12  # levels or conditions in one sentence
SIMULATED = "The data are simulated: a program made these participants, and no person took part."
LEFT_TO_THE_AUTHOR = "[Add how participants were recruited and paid, and the study's ethical approval.]"


@dataclass(frozen=True)
class Background:
    """What the methods need beside the results' own rows."""

    designs: Sequence[Design] = ()  # those under which the analysed recordings were made, oldest first
    model_data: str = ""  # what the model was fitted on, and its credit, as sentences
    has_texts: bool = False
    thresholds: Thresholds = DEFAULT_THRESHOLDS  # of reading times


def methods(data: Data, headline: Headline | None, background: Background) -> str:
    """Plain text for the whole study: a paragraph for each part of the methods, and then the references."""
    parts = {"Participants": _participants(data, background), "Exclusions": _exclusions(data)}
    if len(data.recordings):
        parts["Design"] = _design(data, background.designs)
        parts["Measures"] = _measures(data, headline, background)
        parts["Analysis"] = _analysis(headline)
    written = {title: " ".join(" ".join(sentences).split()) for title, sentences in parts.items()}
    text = "\n\n".join(f"{title}. {words}" for title, words in written.items() if words)
    references = cited_in(text)
    return "\n\n".join([text, *(["References", *references] if references else [])]) + "\n"


def _participants(data: Data, background: Background) -> Iterator[str]:
    study, scored = data.study, data.scored
    people = mark_bots(data.participants, scored)
    if study.simulated:
        yield SIMULATED
    if study.design_id is None:
        yield f"Recordings of {counted(len(people), 'participant')} were imported."
    elif _is_on_site(background.designs):
        yield f"A script on the website recorded {counted(len(people), 'visitor')}."
        yield "A page view that could not be linked to a visitor counts as a visitor of its own."
    else:
        sizes = people.status.value_counts()
        outcomes = [f"{title.lower()}: {sizes[name]:,}" for name, title in STATUSES.items() if name in sizes]
        yield f"The study had {counted(len(people), 'participant')} ({'; '.join(outcomes) or 'none yet'})."
    if study.withdrawn:
        yield f"Another {study.withdrawn:,} withdrew or were erased, and none of their data was kept."
    if study.credit:
        yield f"Source of the data: {study.credit.rstrip('.')}."
    recordings = counted(len(data.recordings), "recording")
    yield f"The analysis covers {recordings} of {counted(data.people, 'participant')}."
    for name, groups in data.traits.loc[data.recordings.participant.unique()].items():
        counts = [f"{group} ({size:,})" for group, size in groups.value_counts(sort=False).items() if size]
        if counts:
            yield f"{trait_title(str(name))}: {', '.join(counts)}."
    if not study.simulated:
        yield LEFT_TO_THE_AUTHOR


def _is_on_site(designs: Sequence[Design]) -> bool:
    return bool(designs) and not any(design.tasks for design in designs)


def _exclusions(data: Data) -> Iterator[str]:
    scored, rules = data.scored, data.study.rules
    if scored.empty:
        return
    excluded, rule_of = scored[scored.excluded], describe(rules)
    by_rule = excluded[excluded.decision != "exclude"]
    reasons = [
        f"{FLAGS[flag].lower()} ({rule_of[flag].lower()}), {by_rule[flag].sum():,}"
        for flag in rules.exclude
        if by_rule[flag].any()
    ]
    if len(by_rule) < len(excluded):
        reasons.append(f"by the researcher's decision, {len(excluded) - len(by_rule):,}")
    recordings = counted(len(scored), "recording")
    if excluded.empty:
        yield f"Of {recordings}, none was excluded."
    else:
        verb = "was" if len(excluded) == 1 else "were"
        yield f"Of {recordings}, {len(excluded):,} {verb} excluded: {'; '.join(reasons)}."
    if (by_rule[list(rules.exclude)].sum(axis=1) > 1).any():
        yield "Some met several rules."
    if kept := int((scored[list(rules.exclude)].any(axis=1) & ~scored.excluded).sum()):
        yield f"The researcher kept {counted(kept, 'recording')} that a rule would have excluded."


def _design(data: Data, designs: Sequence[Design]) -> Iterator[str]:
    recordings = data.recordings
    if designs and not _is_on_site(designs):
        design = designs[-1]
        if len(designs) > 1:
            yield f"The design changed while the study ran. This is the last of its {len(designs)} versions."
        yield from (_factor(factor) for factor in design.all_factors)
        # The simulator deals its own participants out, so the rules of assignment say nothing of them.
        if not data.study.simulated:
            yield from _assignment(design)
        yield from (sentence for task in design.tasks for sentence in _task(task))
    elif len(data.conditions) > 1:
        yield f"The recordings came in {_counted_names(data.conditions, 'condition')}."
        yield "Heedlab did not assign them."
    else:
        yield "No conditions were compared."
    if designs and (imported := int(recordings.design_id.isna().sum())):
        yield f"Of the recordings, {imported:,} came from outside that design."
    if pages := recordings.stimulus[recordings.stimulus != ""].nunique():
        yield f"The recordings are of {counted(pages, 'page')}."
    each = recordings.participant.value_counts()
    if each.min() < each.max():
        yield f"A participant gave {each.min():,} to {each.max():,} recordings (median {each.median():g})."


def _factor(factor: Factor) -> str:
    how = "within" if factor.within else "between"
    names = [level.name for level in factor.levels]
    if factor.name == CONDITION:
        return f"The study had {_counted_names(names, 'condition')}, {how} participants."
    return f"The factor “{factor.name}” had {_counted_names(names, 'level')}, {how} participants."


def _counted_names(names: Sequence[str], noun: str) -> str:
    named = f" ({listed([f'“{name}”' for name in names])})" if len(names) <= MOST_NAMED else ""
    return f"{counted(len(names), noun)}{named}"


def _assignment(design: Design) -> Iterator[str]:
    if len(design.groups) > 1:
        yield "Each newcomer joined the group with the fewest participants, with ties broken at random."
    if design.is_counterbalanced:
        yield "Conditions within participants were counterbalanced by a Williams Latin square."


def _task(task: Task) -> Iterator[str]:
    pages = counted(task.count, "page")
    if task.practice:
        yield f"Participants practised on {pages}, which the analysis leaves out."
        return
    chosen = " of their own choice" if task.choose else ""
    limit = f", for at most {task.time_limit_s} s each" if task.time_limit_s else ""
    yield f"In one task, each participant saw {pages}{chosen}{limit}."
    if task.spotlight:
        yield spotlight.describe(task.spotlight)


def _measures(data: Data, headline: Headline | None, background: Background) -> Iterator[str]:
    used = data.recordings.pointer.map(DEVICES).value_counts()
    devices = "; ".join(f"{str(device).lower()}: {size:,}" for device, size in used.items())
    yield f"The data were analysed with Heedlab {version('heedlab')}."
    if len(used) > 1:
        yield f"The recordings were made with several devices ({devices})."
    if background.has_texts:
        yield f"Reading times are the pointer's stays on words, after MoTR ({MOTR}). {background.thresholds}"
    if headline is None:
        return
    data, rows = headline.data, headline.rows
    everything, noun = focus(data)
    yield from headline.about_viewing
    if headline.measure is ESTIMATE:
        yield from _estimate(headline, background, noun)
    else:
        yield f"The outcome was the share of {noun}s that were noticed."
        yield f"One counted as noticed if {SOURCES[headline.measure.column].rule}."
    yield f"The outcome was known for {len(rows):,} of the {counted(len(everything), noun)} served."
    if everything.viewable.notna().any():
        yield "A slot counted as viewable if half of it was on screen for one unbroken second."
    if not data.recognition.empty:
        yield "Recognition was scored as d′, from hits and from false alarms to foils."


def _estimate(headline: Headline, background: Background, noun: str) -> Iterator[str]:
    estimator = headline.data.estimator
    by_whom = estimator.mention if estimator else "a model"
    yield f"The outcome was the chance that each {noun} was noticed, as estimated by {by_whom}."
    yield "It never sees what a slot shows."
    if estimator and estimator.label in SOURCES:
        yield f"It predicts whether {SOURCES[estimator.label].rule}."
    yield background.model_data
    if still := int((headline.rows.basis == EXPOSURE).sum()):
        yield f"With no moving cursor, {still:,} of the estimates came from exposure alone."
    yield from model_cautions(headline.data)


def _analysis(headline: Headline | None) -> Iterator[str]:
    if headline is None:
        return
    data, measure = headline.data, headline.measure
    yield (
        "Variances came from a cluster jackknife over participants, and 95% intervals of rates are score "
        f"intervals ({WILSON}) at the effective sample size."
    )
    if is_corrected(headline.bars) and data.estimator:
        rows = headline.rows
        labelled = rows.participant[correcting_labels(data, rows).notna()].nunique()
        yield (
            f"The estimates were corrected with the {SOURCES[data.estimator.label].adjective} labels of "
            f"{labelled:,} participants, by prediction-powered inference with power tuning ({PPI})."
        )
    elif measure is ESTIMATE and data.estimator:
        measured = data.estimator.error_is_measured
        error = (
            "the model's error, as measured out of fold" if measured else "an allowance for the model's error"
        )
        yield f"Intervals and tests also include {error}."
    if len(headline.bars) > 1:
        yield (
            f"Each pair of {HEADINGS[headline.by].lower()}s was compared by a two-sided t-test. Its p was "
            f"corrected for the number of pairs ({HOLM}), and its interval was not."
        )
    analysis = analyse(data, measure)
    if analysis and analysis.is_tested:
        what = "Main effects and interactions were" if len(analysis.effects) > 1 else "The overall effect was"
        yield f"{what} tested on unweighted cell means with the ANOVA-type statistic ({ANOVA_TYPE})."
        if analysis.missing:
            yield f"With {counted(analysis.missing, 'empty cell')}, only estimable contrasts were tested."
        if not np.isnan([effect.over_both.p for effect in analysis.effects]).all():
            yield (
                "To generalise over stimuli, each test was repeated with a two-way jackknife over "
                f"participants and the {analysis.pages:,} pages ({TWO_WAY_JACKKNIFE})."
            )
    if len(data.traits.columns) and headline.rows.condition.nunique() > 1:
        yield "Gaps between groups of participants were adjusted for condition by linear regression."
    if (traits := count_compared(data.traits, headline.rows)) > 1:
        yield (
            f"The p of a gap between groups was corrected for the number of pairs in its trait ({HOLM}), and "
            f"then for the {traits} traits by Bonferroni's method."
        )
    yield f"The significance level was {ALPHA}."
