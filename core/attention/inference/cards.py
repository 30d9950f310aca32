"""A model's card: what it reads, what it learned from, what it predicts and how well."""

import hashlib
from typing import Any

import msgspec
import numpy as np

from core.base.errors import HeedlabError
from core.recordings.labels import label_source
from core.recordings.model_error import ModelError
from core.recordings.recording import Kind, Recording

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
