"""Which of several predictors did best."""

from collections.abc import Iterable, Sequence

from core.attention.inference.cards import Result

CHANCE_AUC = 0.5


def best(results: Iterable[Result]) -> Result | None:
    """The result with the highest AUC, or None if none has one."""
    measured = [result for result in results if "auc" in result.figures]
    return max(measured, key=lambda result: result.figures["auc"].value, default=None)


def winner(results: Iterable[Result]) -> Result | None:
    """The best result if it beats chance, and so is worth training. ZeroR never does."""
    found = best(results)
    return found if found and found.figures["auc"].value > CHANCE_AUC else None


def about_the_winner(results: Sequence[Result]) -> str:
    """Which of one group's results leads, and how far to trust that, in words. It is "" if none wins."""
    leader = winner(results)
    if leader is None:
        return ""
    auc = leader.figures["auc"]
    level = sum("auc" in one.figures and one.figures["auc"].value == auc.value for one in results)
    who = f"{leader.predictor} has" if level == 1 else f"{level} models, {leader.predictor} first, share"
    among = " of those that could be fitted" if failed(results) else ""
    caution = "The best of several is a little flattered by luck, so see whether the intervals overlap."
    if auc.low <= CHANCE_AUC:
        caution = "Its interval takes in 0.5, so it may be no better than chance."
    return f"{who} the highest AUC{among}, {auc.value:.3f}. {caution}"


def failed(results: Iterable[Result]) -> list[Result]:
    """The results of models that could not be fitted. Each one's note says why."""
    return [result for result in results if result.note and not result.slots and not result.skipped]
