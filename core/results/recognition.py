"""The results of a recognition question: hits, false alarms and d-prime, in all and for each creative."""

import math
from dataclasses import replace

import pandas as pd

from core.base.intervals import rates
from core.results.cautions import few_people
from core.results.data import Data
from core.results.gaps import allowing_for
from core.results.privacy import MIN_PEOPLE
from core.results.recognition_answers import analysed_answers
from core.results.section import MOST_BARS, Chart, Section, with_people
from core.results.sensitivity import Sensitivity, sensitivity, sensitivity_gap
from core.results.words import percent

NAME, TITLE = "recognition", "Which creatives were recognised"
ALL_FOILS = "All foils"
BY_CREATIVE, UNDER_SPOTLIGHT = "By creative", "By creative, under a spotlight"
HELP = (
    "A hit is a yes to a creative that the person was shown, and a false alarm is a yes to a foil. d′ sets "
    "one against the other: 0 is guessing, and 1 is about 69% right with as many foils as shown creatives."
)


def recognition(data: Data) -> Section | None:
    if data.recognition.empty:
        return None
    answers = analysed_answers(data)
    if not answers.was_shown.any():
        return None
    is_under = answers.under_spotlight
    if not is_under.any() or is_under.equals(answers.was_shown):
        return _section(answers)
    # People go about a blurred page differently, so its hits get a d′ of their own, against the same foils.
    plain, spotlit = _section(answers[~is_under]), answers[is_under | ~answers.was_shown]
    d_prime = sensitivity(spotlit).d_prime
    apart = "Creatives that were shown under a spotlight are counted apart"
    sentence = f"{apart}." if math.isnan(d_prime) else f"{apart}: their d′ is {_number(d_prime)}."
    tables = {**plain.tables, UNDER_SPOTLIGHT: _section(spotlit).tables[BY_CREATIVE]}
    return replace(plain, sentences=[*plain.sentences, sentence], tables=tables)


def _section(answers: pd.DataFrame) -> Section:
    shown, foils = answers[answers.was_shown], answers[~answers.was_shown]
    rows = [_row("All", shown, foils, ALL_FOILS)]
    with_foils, as_foils = {}, []
    for creative, its_own in shown.groupby("creative"):
        # Some pictures look familiar to anyone, so a creative is best set against itself as a foil.
        as_foil = foils[foils.creative == creative]
        its_foils, foil = foils, ALL_FOILS
        if len(as_foil) >= MIN_PEOPLE:
            its_foils, foil = as_foil, "Itself"
            as_foils.append(as_foil.assign(bar=f"{creative}, not shown"))
        rows.append(_row(str(creative), its_own, its_foils, foil))
        with_foils[str(creative)] = pd.concat([its_own, its_foils], ignore_index=True)
    named = [shown.assign(bar=shown.creative + ", shown"), *as_foils, foils.assign(bar=ALL_FOILS)]
    bars = rates(pd.concat(named, ignore_index=True), "bar", "said_seen")
    bars = bars.sort_values("group", ascending=False, key=lambda names: names.replace(ALL_FOILS, ""))
    chart = Chart("Said to have been seen", "Answered yes (%)", with_people(bars.head(MOST_BARS)))
    sentences = [*_best(with_foils), *_sentences(shown, foils, sensitivity(answers))]
    caution = few_people(answers.participant.nunique())
    return Section(NAME, TITLE, HELP, sentences, [chart], {BY_CREATIVE: pd.DataFrame(rows)}, caution)


def _row(creative: str, shown: pd.DataFrame, foils: pd.DataFrame, foil: str) -> dict[str, str | float]:
    found = sensitivity(pd.concat([shown, foils], ignore_index=True))
    return {
        "Creative": creative,
        "Hits": int(shown.said_seen.sum()),
        "Asked when shown": len(shown),
        "Hit rate (%)": round(100 * shown.said_seen.mean(), 1),
        "Foil": foil,
        "False alarms": int(foils.said_seen.sum()),
        "Asked as a foil": len(foils),
        "False-alarm rate (%)": round(100 * foils.said_seen.mean(), 1),
        "d′": round(found.d_prime, 2),
        "95% interval, low": round(found.low, 2),
        "95% interval, high": round(found.high, 2),
    }


def _best(with_foils: dict[str, pd.DataFrame]) -> list[str]:
    """Which creative has the highest d′, and how sure that is, from each one's answers and its foils'."""
    d_primes = pd.Series({name: sensitivity(answers).d_prime for name, answers in with_foils.items()})
    if d_primes.count() < 2:
        return []
    first, second = d_primes.sort_values(ascending=False, kind="stable").index[:2]
    best, next_best = _number(d_primes[first]), _number(d_primes[second])
    if best == next_best:
        return [f"“{first}” and “{second}” were recognised equally well: each has a d′ of {best}."]
    lead = f"“{first}” was recognised best, with a d′ of {best} against {next_best} for “{second}”."
    if min(with_foils[name].was_shown.sum() for name in (first, second)) < MIN_PEOPLE:
        return [f"It is too early to say, but {lead}"]
    comparisons = math.comb(len(d_primes), 2)
    gap = sensitivity_gap(with_foils[first], with_foils[second], comparisons)
    interval = f"its 95% interval is {_number(gap.low)} to {_number(gap.high)}{allowing_for(comparisons)}"
    if gap.low > 0:
        return [lead, f"That gap is unlikely to be chance: {interval}."]
    return [f"There is no clear winner, but {lead}", f"That gap could be chance: {interval}."]


def _number(d_prime: float) -> str:
    return f"{d_prime:z.2f}".replace("-", "−")


def _sentences(shown: pd.DataFrame, foils: pd.DataFrame, found: Sensitivity) -> list[str]:
    hits = f"People recognised {percent(shown.said_seen.mean())} of the creatives that they were shown"
    if foils.empty:
        return [f"{hits}.", "Nobody was asked about a foil, so this cannot be told from guessing."]
    finding = f"{hits} (hits), and said yes to {percent(foils.said_seen.mean())} of the foils (false alarms)."
    if math.isnan(found.low):
        return [finding, f"Over all creatives, d′ is {_number(found.d_prime)}."]
    if found.low > 0:
        verdict = "so they remembered more than guessing would give"
    elif found.high < 0:
        verdict = "so the foils seemed more familiar than what was shown"
    else:
        verdict = "which could be guessing"
    figures = f"{_number(found.d_prime)} (95% interval {_number(found.low)} to {_number(found.high)})"
    return [finding, f"Over all creatives, d′ is {figures}, {verdict}."]
