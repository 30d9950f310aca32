"""The settings of a simulation, their limits, and what they mean."""

from dataclasses import dataclass
from itertools import pairwise

from core.auctions.attention import UNIFORM, Attention
from core.base.errors import HeedlabError

MAX_BIDDERS = 200
MAX_SLOTS = 10
TOP_VALUE = 100  # of a sale; every sum of money is on this scale
FALL_OFF = 0.7  # a position's attention as a share of the one above, unless a study or the user says


@dataclass(frozen=True)
class Setting:
    label: str
    meaning: str
    low: float
    high: float
    grid: tuple[float, ...]  # the values that a map tries


def _steps(first: float, last: float, count: int) -> tuple[float, ...]:
    return tuple(round(first + (last - first) * step / (count - 1), 6) for step in range(count))


SETTINGS = {
    "bidders": Setting(
        "Bidders",
        "How many advertisers compete for each impression. The paper does not say how many it used.",
        2,
        MAX_BIDDERS,
        (2, 3, 4, 5, 6, 8, 10, 15),
    ),
    "ctr": Setting(
        "Click rate once noticed",
        "Of the people who notice an ad, the share who click it: the paper's x, for which it gives no value.",
        1e-6,
        1,
        (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1),
    ),
    "rho": Setting(
        "Link between value and attention (rho)",
        "At 0, how much a sale is worth to an advertiser says nothing of how eye-catching its ad is. At 1, "
        "the advertisers with most to gain always have the most noticed ads; at -1, the least noticed.",
        -1,
        1,
        _steps(-1, 1, 9),
    ),
    "alpha": Setting(
        "Share of framed bidders (alpha)",
        "A framed bidder counts only what it is billed for. Paying per click, it forgets the sales that come "
        "from people who notice the ad without clicking, and bids too low. The others are sophisticated: "
        "they count every sale.",
        0,
        1,
        _steps(0, 1, 6),
    ),
    "reserve": Setting(
        "Reserve price per impression",
        "The least that the publisher accepts, where the best sale is worth 100. Each scheme turns it into "
        "its own unit at average attention. Bids below it do not win.",
        0,
        1e6,
        _steps(0, 35, 8),
    ),
    "noise": Setting(
        "Predictor noise",
        "How far attention estimates scatter while staying right on average. At 1, an ad with a 30% chance "
        "of being noticed is scored anywhere from 0 to 60%.",
        0,
        1,
        _steps(0, 1, 6),
    ),
    "bias": Setting(
        "Predictor bias",
        "How far attention estimates are off on average: 0.2 makes them 20% too high (but never above 1), "
        "-0.2 makes them 20% too low. Advertisers bid as if they were right.",
        -1,
        1,
        _steps(-0.3, 0.3, 7),
    ),
}

# How several slots are priced, and the bidding that is assumed.
RULES = {
    "gsp": "Under GSP (generalised second price) each winner's price is set by the next bid down. Bidders "
    "are assumed to bid what they would for one slot. They could gain by bidding less, so this is the most "
    "that GSP earns; in its lowest envy-free equilibrium it earns what VCG does.",
    "vcg": "Under VCG (Vickrey–Clarke–Groves) each winner pays for the attention that it takes from those "
    "below it. Bidders are assumed to bid what they would for one slot, which is their best strategy.",
}


@dataclass(frozen=True)
class Scenario:
    """The settings of one simulation. With the defaults it is sections 3 and 6 of the pay-per-attention
    paper.
    """

    bidders: int = 5
    ctr: float = 0.5
    rho: float = 0.0
    alpha: float = 0.0
    attention: Attention = UNIFORM
    reserve: float = 0.0
    positions: tuple[float, ...] = (1.0,)  # the share of its attention that an ad keeps in each slot
    rule: str = "gsp"
    noise: float = 0.0
    bias: float = 0.0

    def __post_init__(self) -> None:
        if self.ctr == 0:
            raise HeedlabError(
                "ctr, the click rate once noticed, must be above 0: where nobody clicks, a click has no "
                "price and the best bid per click is infinite. Try 0.001."
            )
        for name, setting in SETTINGS.items():
            check_range(name, getattr(self, name), setting.low, setting.high)
        if self.bidders != int(self.bidders):
            raise HeedlabError(f"bidders must be a whole number, not {self.bidders:g}.")
        if self.rule not in RULES:
            raise HeedlabError(f"rule must be {' or '.join(RULES)}, not '{self.rule[:60]}'.")
        check_range("slots", len(self.positions), 1, MAX_SLOTS)
        if not all(above >= below > 0 for above, below in pairwise((1, *self.positions))):
            raise HeedlabError(
                "positions must each be above 0 and at most 1, from the best down, such as 1,0.7,0.4; "
                f"not {','.join(f'{share:g}' for share in self.positions)}."
            )


def falling_positions(slots: int, fall_off: float = FALL_OFF) -> tuple[float, ...]:
    check_range("slots", slots, 1, MAX_SLOTS)
    return tuple(float(f"{fall_off**place:.6g}") for place in range(slots))


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a value outside the range, or one that is not a number."""
    if not low <= value <= high:
        least, most = (f"{limit:,.6f}".rstrip("0").rstrip(".") for limit in (low, high))
        raise HeedlabError(f"{name} must be between {least} and {most}, not {value}.")
