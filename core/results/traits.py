"""Participants' traits as a few ordered groups each. Free text is never a trait."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from core.base.columns import is_among
from core.studies.design import Design, Questions
from core.studies.questions import Question
from core.studies.recognition import OUTCOMES

NOT_STATED = "Not stated"
OTHERS = "All others"
MOST_GROUPS = 12
DEVICE = "device"
RECORDED_DEVICE = "recorded_device"  # its name in a study that has a question called "device"
DEVICES = {"mouse": "Mouse or keyboard", "touch": "Touch", "pen": "Pen"}
SEVERAL_DEVICES = "Several"
AGE_BANDS = {"Under 18": 18, "18–24": 25, "25–34": 35, "35–44": 45, "45–54": 55, "55–64": 65, "65+": np.inf}


def group_traits(answers: pd.DataFrame, people: pd.Series, designs: Sequence[Design]) -> pd.DataFrame:
    """A row for each of the people, and a categorical column for each trait that tells them apart.

    `answers` is `answers_table`. `designs` are all those that were answered, oldest first.
    """
    asked = [q for d in designs for step in d.steps if isinstance(step, Questions) for q in step.questions]
    questions = {question.id: question for question in asked}
    never = {question.id for question in asked if question.type in ("text", "check", "several")}
    about_people = answers[answers.recording.isna() & is_among(answers.participant, people)]
    index = pd.Index(people.unique(), name="participant")
    columns = {}
    for name, given in about_people.groupby("question", sort=False):
        values = given.drop_duplicates("participant", keep="last").set_index("participant").value.str.strip()
        values = values[~values.str.lower().isin(["", "na", "nan"])]
        if name in never or values.empty or values.isin(OUTCOMES.values()).all():
            continue
        groups = _groups(str(name), values, questions.get(str(name)))
        if groups is not None:
            order = list(dict.fromkeys([*groups.cat.categories, NOT_STATED]))
            column = groups.cat.set_categories(order).reindex(index).fillna(NOT_STATED)
            if column.nunique() > 1:
                columns[name] = column.cat.remove_unused_categories()
    return pd.DataFrame(columns, index=index)


def with_devices(traits: pd.DataFrame, recordings: pd.DataFrame) -> pd.DataFrame:
    """Add what each person pointed with as one more trait, if that tells them apart."""
    used = recordings[["participant", "pointer"]].drop_duplicates()
    titles = used.pointer.map(DEVICES).mask(used.participant.duplicated(keep=False), SEVERAL_DEVICES)
    devices = titles.groupby(used.participant).first().reindex(traits.index)
    if devices.nunique() < 2:
        return traits
    groups = devices.astype(pd.CategoricalDtype([*DEVICES.values(), SEVERAL_DEVICES]))
    name = RECORDED_DEVICE if DEVICE in [str(trait).lower() for trait in traits] else DEVICE
    return traits.assign(**{name: groups.cat.remove_unused_categories()})


def trait_title(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


def _groups(name: str, values: pd.Series, question: Question | None) -> pd.Series | None:
    options = list(dict.fromkeys(question.options)) if question else []
    if question and question.type == "likert":
        values = values.replace({str(n): option for n, option in enumerate(question.options, 1)})
    codes, distinct = pd.factorize(values)
    numbers = pd.Series(pd.to_numeric(distinct.to_numpy(), errors="coerce")[codes], values.index)
    numbers = numbers.replace([np.inf, -np.inf], np.nan)
    if not options and numbers.notna().mean() > 0.9:
        if name.lower() == "age" and numbers.median() > 12:
            return pd.cut(numbers, [-np.inf, *AGE_BANDS.values()], right=False, labels=list(AGE_BANDS))
        if numbers.nunique() > MOST_GROUPS:
            edges = np.unique(numbers.quantile([0.25, 0.5, 0.75], interpolation="lower"))
            between = [f"Over {low:g}, up to {high:g}" for low, high in pairwise(edges)]
            labels = [f"Up to {edges[0]:g}", *between, f"Over {edges[-1]:g}"]
            return pd.cut(numbers, [-np.inf, *edges, np.inf], labels=labels, ordered=False)
        options = list(values[numbers.sort_values().index].unique())
    sizes = values.value_counts()
    if not options and len(sizes) > max(MOST_GROUPS, len(values) / 2):
        return None  # names, codes or comments
    if len(sizes) > MOST_GROUPS:
        values = values.where(values.isin(sizes.index[: MOST_GROUPS - 1]), OTHERS)
    order = dict.fromkeys([*options, *sorted(set(values.unique()) - {OTHERS}), OTHERS])
    return values.astype(pd.CategoricalDtype(list(order)))
