"""What a model's card says, in words for people."""

import numpy as np

from core.attention.inference.cards import Calibration, Card, Figure
from core.recordings.labels import SOURCES
from core.recordings.model_error import SENSITIVITY

NO_CURSOR_NO_ESTIMATE = (
    "A visit by touch, by keyboard or with a still cursor gets no estimate. The shipped model gives it one"
)
NO_CURSOR_EXPOSURE = (
    "A visit by touch, by keyboard or with a still cursor is estimated from exposure alone, which is "
    "unchecked on phones"
)
SIMULATED_WARNING = "It learned from simulated data, so its figures say nothing about people."


def spell_figure(figure: Figure | None, signed: bool = False) -> str:
    """A figure as text, such as "0.860 (0.838 to 0.881)", or "" for none."""
    if figure is None:
        return ""
    value = f"{figure.value:+z.3f}" if signed else f"{figure.value:z.3f}"
    return f"{value} ({figure.low:.3f} to {figure.high:.3f})"


def measured_on(card: Card) -> str:
    """The name of the data that gave the card's `results`: the last that it was fitted or calibrated on."""
    data = card.calibration.data.split("; ")[-1] if card.calibration else card.data
    return data.rpartition(":")[0] or data


def _seconds_in_words(scaling: Calibration | None) -> str:
    if not (scaling and scaling.seconds_by_kind):
        return ""
    factors = ", ".join(f"{factor:.2f} for {kind}" for kind, factor in scaling.seconds_by_kind.items())
    return f"Multiplied by {factors}, and {scaling.seconds:.2f} for any other kind of slot"


def _error_in_words(card: Card) -> str:
    if card.simulated or "p_noticed" not in card.errors:
        return ""
    error, points = card.errors["p_noticed"], 100 * SENSITIVITY["p_noticed"](np.array(0.5))
    return (
        f"Near a chance of 50%, a standard deviation of {points * error.overall:.1f} points that all slots "
        f"share, and another of {points * error.group:.1f} for each group of people. Intervals include both"
    )


def describe(card: Card) -> dict[str, str]:
    """The card in words, by heading."""
    lines = {
        "Model": card.title or card.family,
        "Predicts": f"The chance that a slot was noticed, {SOURCES[card.label].meaning}",
        "Reads": card.inputs,
        "No cursor": NO_CURSOR_NO_ESTIMATE if card.needs_cursor else NO_CURSOR_EXPOSURE,
        "Fitted on": card.data,
        "Credit": card.credit,
        "Calibrated on": card.calibration.data if card.calibration else "",
        "Seconds": _seconds_in_words(card.calibration),
        "Error": _error_in_words(card),
        "Warning": SIMULATED_WARNING if card.simulated else "",
        "Figures": card.method and f"Out of fold: {card.method}; 95% bootstrap intervals over participants",
        "Command": card.command,
    }
    return {heading: words for heading, words in lines.items() if words}
