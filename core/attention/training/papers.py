"""The experiments of the two attention papers, and the part of them that a grid runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import msgspec

from core.attention.models.families import get_family, settings_for
from core.attention.representations.images import ENCODINGS
from core.attention.training.recipes import Recipe, spell
from core.base.errors import HeedlabError


@dataclass(frozen=True)
class Paper:
    title: str
    families: tuple[str, ...]
    split: str


# By the name of the families' presets.
PAPERS = {
    "representations": Paper(
        "Learning Efficient Representations of Mouse Movements to Predict User Attention",
        ("simplernn", "lstm", "gru", "blstm", "alexnet", "squeezenet", "resnet50", "vgg19"),
        "60-10-30",
    ),
    "pay-per-attention": Paper(
        "A Price-Per-Attention Auction Scheme Using Mouse Cursor Information",
        ("zeror", "forest", "ffnn", "blstm"),
        "10x70-30",
    ),
}
# The settings that the first paper varies. A grid tries all their values unless its plan names some.
AXES: dict[str, list[Any]] = {"encoding": list(ENCODINGS), "placeholder": [False, True]}


class GridPlan(msgspec.Struct, frozen=True, kw_only=True):
    """What a grid tries. Its fields are the options of `heedlab grid`; empty ones follow the papers."""

    papers: list[str] = []
    families: list[str] = []
    # The values to try for a setting, named `epochs` for every family that has it, or `lstm.epochs`.
    changes: dict[str, list[Any]] = {}
    label: str = "auto"
    slots: str = "all"
    conditions: list[str] = []
    pooled: bool = False
    split: str = ""
    seed: int = 0

    def changed_settings(self) -> str:
        """The changes as they are typed, such as `epochs=5 box=false,true`."""
        return " ".join(f"{name}={','.join(map(spell, values))}" for name, values in self.changes.items())


@dataclass(frozen=True, eq=False)
class GridEntry:
    """One model of a grid."""

    name: str
    recipe: Recipe  # with no condition yet
    varied: dict[str, str]  # the settings in which it differs from its family's other entries


def entries(plan: GridPlan) -> list[GridEntry]:
    """The models that a plan stands for."""
    for paper in plan.papers:
        if paper not in PAPERS:
            raise HeedlabError(f"'{paper}' is not a paper. Choose from {', '.join(PAPERS)}.")
    papers = list(dict.fromkeys(plan.papers or PAPERS))
    families = dict.fromkeys(plan.families or [name for paper in papers for name in PAPERS[paper].families])
    found: list[GridEntry] = []
    for family in families:
        homes = [paper for paper in papers if family in PAPERS[paper].families]
        # A family that is in none of these papers joins each, for its split. With one split, once is enough.
        guest_of = papers[:1] if plan.split else papers
        for paper in homes or guest_of:
            found += _entries_of(plan, family, paper, name_paper=bool(plan.split) and len(homes) > 1)
    used = {key for entry in found for key in _asked(plan, entry.recipe.family, entry.recipe.changes)}
    if unused := set(plan.changes) - used:
        raise HeedlabError(f"No family in this grid has the setting '{min(unused)}'.")
    return found


def _entries_of(plan: GridPlan, family: str, paper: str, name_paper: bool) -> Iterator[GridEntry]:
    """A family's model for each combination of settings. Without the paper's preset, it uses its first."""
    title = get_family(family).title
    preset = paper if paper in get_family(family).presets else ""
    settings = settings_for(family, preset)
    axes = {name: values for name, values in AXES.items() if name in settings}
    axes |= {name: plan.changes[key] for key, name in _asked(plan, family, settings).items()}
    for values in product(*axes.values()):
        changes = dict(zip(axes, values, strict=True))
        settings_for(family, preset, changes)  # refuses a wrong value before anything is fitted
        varied = {name: spell(changes[name]) for name in axes if name in AXES or len(axes[name]) > 1}
        words = [paper] if name_paper else []
        words += [f"{name}={value}" for name, value in varied.items()]
        recipe = Recipe(
            family=family,
            preset=preset,
            changes=changes,
            label=plan.label,
            slots=plan.slots,
            split=plan.split or PAPERS[paper].split,
            seed=plan.seed,
        )
        yield GridEntry(f"{title} ({', '.join(words)})" if words else title, recipe, varied)


def _asked(plan: GridPlan, family: str, settings: Iterable[str]) -> dict[str, str]:
    """For each key of `plan.changes` that means one of the family's settings, that setting's name."""
    return {key: name for name in settings for key in (name, f"{family}.{name}") if key in plan.changes}
