"""An outcome in one plain sentence."""

from collections.abc import Sequence

from core.auctions.outcome import TIE, Outcome
from core.auctions.schemes import SCHEMES
from core.base.money import money


def who_earns_what(outcome: Outcome) -> str:
    revenue = {name: interval.value for name, interval in outcome.measures["revenue"].items()}
    ranked = sorted(revenue, key=lambda name: -float(f"{revenue[name]:.9g}"))
    best = ranked[0]
    if revenue[best] == 0:
        return "No scheme earns the publisher anything: no ad is noticed, or no bid reaches the reserve."
    earned = money(revenue[best])
    surplus = {name: float(f"{found.value:.9g}") for name, found in outcome.measures["surplus"].items()}
    behind: dict[str, list[str]] = {}
    for name in ranked:
        if name not in outcome.leaders:
            gap = 1 - revenue[name] / revenue[best]
            behind.setdefault(f"{gap:.0%}" if gap >= 0.02 else f"{gap:.1%}", []).append(name)
    if not behind:
        verdict = f"Every scheme earns the publisher about the same, {earned} an impression"
        least, most = min(surplus, key=surplus.__getitem__), max(surplus, key=surplus.__getitem__)
        if 0 <= surplus[least] < (1 - TIE) * surplus[most]:
            verdict += (
                f", but advertisers keep {money(surplus[most])} when charged {SCHEMES[most].title} and only "
                f"{money(surplus[least])} when charged {SCHEMES[least].title}"
            )
        return f"{verdict}."
    verdict = f"Charging {_titles(outcome.leaders)} earns the publisher most, {earned} an impression"
    if len(outcome.leaders) == 1:
        kept = surplus[best]
        verdict += f", and {'leaves' if kept >= 0 else 'loses'} advertisers {money(abs(kept))}"
    gaps = [
        f"{_titles(names)} {'' if place else 'earns '}{gap} less"
        for place, (gap, names) in enumerate(behind.items())
    ]
    return f"{verdict}; charging {', '.join(gaps)}."


def _titles(names: Sequence[str]) -> str:
    return " or ".join(SCHEMES[name].title for name in names)
