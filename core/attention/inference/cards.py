"""A model's card: what it reads, what it learned from, what it predicts and how well."""

import hashlib
from typing import Any

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.recordings.labels import SOURCES, label_source
from core.recordings.model_error import SENSITIVITY, ModelError
from core.recordings.recording import Kind, Recording

NO_CURSOR_NO_ESTIMATE = (
    "A visit by touch, by keyboard or with a still cursor gets no estimate. The shipped model gives it one"
)
NO_CURSOR_EXPOSURE = (
    "A visit by touch, by keyboard or with a still cursor is estimated from exposure alone, which is "
    "unchecked on phones"
)
SIMULATED_WARNING = "It learned from simulated data, so its figures say nothing about people."
# The version of the rules by which a recording becomes a graph's inputs. Heedlab 0.1.0 had the first.
FIRST_INPUT_RULES, INPUT_RULES = 1, 2


class Figure(msgspec.Struct, frozen=True, array_like=True):
    """A measured value, and its 95% bootstrap interval over participants."""

    value: float
    low: float
    high: float


class Result(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How one predictor did on one group of slots that it had not seen."""

    predictor: str
    group: str
    slots: int = 0
    noticed: int = 0
    participants: int = 0
    unscored: int = 0  # slots with no estimate, counted at the base rate
    skipped: int = 0  # recordings left out for want of a box or a scroll offset
    figures: dict[str, Figure] = {}  # by the names in core.attention.evaluation.metrics.METRICS
    roc: list[tuple[float, float]] = []  # rates of false and true positives
    reliability: list[tuple[float, float, int]] = []  # each bin's mean estimate, noticed share and slots
    note: str = ""  # why there are no figures
    seconds: dict[str, Figure] = {}  # estimated over fixated seconds, by the kind of slot


class Placebo(msgspec.Struct, frozen=True, kw_only=True):
    """The shares noticed of one sort of slot in the placebo test, out of fold."""

    over: str  # what lay under the slots: blank margin, or a real ad
    slots: int
    participants: int
    eye: Figure
    estimate: Figure
    exposure: Figure | None = None  # from exposure alone, if the model can do that


class Calibration(msgspec.Struct, frozen=True):
    """A rescaling of a graph's outputs.

    The log-odds of `p_noticed` are `slope` times the graph's, plus `intercept` (Platt scaling).
    `attention_s` is the graph's, times a factor for the kind of slot.
    """

    slope: float
    intercept: float
    data: str = ""  # what it was fitted on
    seconds: float = 1.0  # the factor for a kind that is not in `seconds_by_kind`
    seconds_by_kind: dict[str, float] = {}  # empty if no eye tracker has corrected the seconds


class Card(msgspec.Struct, frozen=True, kw_only=True):
    """What is known about a model besides its graph. It is saved as card.json."""

    family: str
    title: str = ""
    inputs: str = ""
    needs_cursor: bool = True  # false if it can also estimate from exposure alone
    label: str = "eye"  # the source of the label that `p_noticed` is the probability of
    data: str = ""
    credit: str = ""
    simulated: bool = False
    command: str = ""
    settings: dict[str, Any] = {}
    input_rules: int = INPUT_RULES  # those under which its graph was fitted
    calibration: Calibration | None = None
    method: str = ""  # how `results` were measured
    results: list[Result] = []  # out of fold; this model first, then the baselines
    errors: dict[str, ModelError] = {}  # out of fold, by the column of estimates; older cards have none
    placebo: list[Placebo] = []  # of the graph, on the data that it was fitted on; empty if those had no gaze
    seen: str = ""  # `fingerprints` of the recordings it was fitted or calibrated on, space-separated


def spell_figure(figure: Figure | None, signed: bool = False) -> str:
    """A figure as text, such as "0.860 (0.838 to 0.881)", or "" for none."""
    if figure is None:
        return ""
    value = f"{figure.value:+.3f}" if signed else f"{figure.value:.3f}"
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


def encode_card(card: Card) -> bytes:
    return msgspec.json.format(msgspec.json.encode(card, enc_hook=lambda value: value.tolist())) + b"\n"


def decode_card(text: bytes | str) -> Card:
    """Read a card's JSON, and refuse one that this release cannot use."""
    try:
        card = msgspec.json.decode(text, type=Card)
        given = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    except msgspec.DecodeError as error:
        raise HeedlabError(f"This is not a model's card: {error}.") from error
    label_source(card.label)
    if card.input_rules > INPUT_RULES:
        raise HeedlabError("This model was fitted by a newer Heedlab. Upgrade to use it.")
    if given.keys().isdisjoint({"input_rules", "needs_cursor"}):  # only the cards of 0.1.0 have neither
        return msgspec.structs.replace(card, input_rules=FIRST_INPUT_RULES)
    return card


def fingerprints(recording: Recording) -> tuple[str, str]:
    """Two digests that know a recording again: one if it is renamed, one if it is logged a pixel apart."""
    events = recording.events
    moves = events.kind == Kind.MOVE.value
    path = np.rint([events.x[moves], events.y[moves]]).astype("<f4").tobytes()
    names = f"{recording.name}\n{recording.participant}\n{recording.page[1]:.0f}".encode()
    by_path, by_name = (hashlib.blake2b(body, digest_size=5).hexdigest() for body in (path or names, names))
    return by_path, by_name
