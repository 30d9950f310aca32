"""A model's checks against baselines, a placebo and fixated seconds, as pages and commands show them."""

from collections.abc import Sequence

import pandas as pd

from core.attention.evaluation.metrics import GAIN
from core.attention.evaluation.side_by_side import HOVER_TIME
from core.attention.inference.cards import Figure, Placebo, Result

PLACEBO_TITLE = "The placebo test"


def beside_baselines(results: Sequence[Result]) -> str:
    """Whether the first of one group's results beats hover time, in a sentence; "" if that is not known."""
    own, aucs = results[0], {r.predictor: r.figures["auc"].value for r in results if "auc" in r.figures}
    if GAIN not in own.figures or HOVER_TIME not in aucs:
        return ""
    gain = own.figures[GAIN]
    verdict = "These labels cannot tell which is better."
    if gain.low > 0:
        verdict = "The model is clearly better here."
    elif gain.high < 0:
        verdict = "Hover time is clearly better here."
    return f"The model's AUC is {aucs[own.predictor]:.2f}, and hover time's {aucs[HOVER_TIME]:.2f}. {verdict}"


def placebo_method(recalibrated: bool = False) -> str:
    """How the test was made, in words. A recalibrated model keeps the test that it had before."""
    method = (
        "Each page with no right-hand ad was given a slot over its blank margin, where such an ad would be. "
        "Every estimate is for a person whom the model had not seen."
    )
    earlier = " It was made before recalibration, on the data that the model was fitted on."
    return method + earlier if recalibrated else method


def placebo_table(placebo: Sequence[Placebo]) -> pd.DataFrame:
    """The shares noticed, with a row for the blank slots and one for the real ads."""
    return pd.DataFrame(
        {
            "Slot over": row.over,
            "Slots": row.slots,
            "Eye tracker": _share(row.eye),
            "Model": _share(row.estimate),
        }
        | ({"Exposure alone": _share(row.exposure)} if row.exposure else {})
        for row in placebo
    )


def seconds_table(results: Sequence[Result]) -> pd.DataFrame:
    """Estimated over fixated seconds, with a row for each kind of slot. It is empty if none was measured."""
    columns = {
        result.predictor: {kind: _ratio(figure) for kind, figure in result.seconds.items()}
        for result in results
        if result.seconds
    }
    return pd.DataFrame(columns).fillna("").rename_axis("Kind of slot").reset_index()


def _share(figure: Figure) -> str:
    return f"{figure.value:.0%} ({figure.low:.0%} to {figure.high:.0%})"


def _ratio(figure: Figure) -> str:
    return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f})"
