"""Works out the headline figures of Heedlab's Results from the tables beside this file, as CSV.

Run it with `python reproduce.py`. It needs pandas and SciPy, and not Heedlab.
analysis.csv says which slots count, what is compared, and how large the model's error is.

It prints three tables: the size of the study, each group's rate, and the gap between each two groups.
Arrays have a row for each group. In those with a column for each participant, `n` counts their slots, and
`pull` is how far leaving them out moves the group's mean. The sum of the pulls' squares is its variance.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import t

NO_VARIANCE = 1e-14  # anything less is rounding
UPPER_TAIL = 0.975  # of a 95% interval


def read(name):
    return pd.read_csv(Path(__file__).with_name(name), dtype=str, keep_default_na=False)


def show(table):
    sys.stdout.buffer.write(table.to_csv(index=False, float_format="%.6g").encode() + b"\n")


def setting(kind):
    return settings[settings.setting == kind].set_index("name").value


def total(values, by):
    """Sums with a row for each group, and a column for each value of `by`."""
    return pd.Series(values, dtype=float).groupby([group, by]).sum().unstack(fill_value=0).to_numpy()


def jackknife(values):
    """Each group's mean, how far leaving out each participant moves it, and how many values they have."""
    n, sums = total(values.notna(), slots.participant), total(values, slots.participant)
    size, people = n.sum(1, keepdims=True), (n > 0).sum(1, keepdims=True)
    mean = sums.sum(1, keepdims=True) / size
    return mean, (sums - n * mean) / np.maximum(size - n, 1) * np.sqrt(1 - 1 / people), n


np.seterr(divide="ignore", invalid="ignore")
settings, recordings = read("analysis.csv"), read("recordings.csv").query("excluded == 'FALSE'")
counts = {"participants": recordings.participant.nunique(), "recordings": len(recordings)}
show(pd.DataFrame([counts | {"mean_seconds": pd.to_numeric(recordings.duration_s).mean()}]))
if settings.empty:
    sys.exit()

# The slots that count, each with its group and its outcome `y`.
slots = read("slots.csv").merge(recordings[["recording", "under_spotlight"]])
slots = slots[slots[setting("outcome").item()] != ""]
for column, value in setting("keep").items():
    slots = slots[slots[column] == value]
for column, value in setting("drop").items():
    slots = slots[slots[column] != value]
group, names = pd.factorize(slots[setting("compare").item()].map(setting("group")))
# A name that a spreadsheet would run was written with an apostrophe first.
names = np.array([re.sub(r"^'('*(\s*[-=+@]|[\t\r]))", r"\1", name) for name in names])
y = slots[setting("outcome").item()].astype(float)

rate, pull, n = jackknife(y)
size, people, bias = n.sum(1, keepdims=True), (n > 0).sum(1), np.zeros((len(names), 1))
if len(setting("correct_with")):  # prediction-powered inference, with power tuning
    label = pd.to_numeric(slots[setting("correct_with").item()])
    label = label.mask(slots.participant.isin(setting("known_to_model")))
    of_labels, pull_on_labels, labels = jackknife(label)
    of_labelled, pull_on_labelled, _ = jackknife(y.where(label.notna()))
    shift, pull_on_shift = rate - of_labelled, pull - pull_on_labelled
    most = size / np.maximum(size - labels.sum(1, keepdims=True), 1)
    products, squares = -pull_on_labels * pull_on_shift, pull_on_shift**2
    both, alone = products.sum(1, keepdims=True), squares.sum(1, keepdims=True)
    # The weight of the estimates that gives the least variance, and the same without each participant.
    weight = np.clip(np.where(alone > NO_VARIANCE, both / alone, 0), 0, most)
    without = np.clip(
        np.where(alone - squares > NO_VARIANCE, (both - products) / (alone - squares), 0), 0, most
    )
    pull = pull_on_labels + without * pull_on_shift + (weight - without) * shift * (n > 0)
    rate, people = np.clip(of_labels + weight * shift, 0, 1), (labels > 0).sum(1)
elif len(setting("error")):  # the model's error: a column for each independent source of it
    error, everyone = setting("error").astype(float), np.zeros(len(y))
    sources = [
        (error["overall"], everyone),
        (error["exposure"] * (slots.basis == "exposure"), everyone),
        (slots.kind.map(setting("kind_error")).astype(float), slots.kind),
        (error["group"], group),
        (error["place"], pd.factorize(slots.slot)[0] * len(names) + group),
    ]
    bias = np.hstack([total(deviation * y * (1 - y), by) for deviation, by in sources]) / size
rate, variance = rate[:, 0], (pull**2).sum(1)

# Wilson's interval at the effective sample size.
unit = rate * (1 - rate)
sampling = np.where(variance < NO_VARIANCE, unit / people, variance)
whole = sampling + (bias**2).sum(1)
freedom = (people - 1) * np.where(sampling > 0, whole / sampling, 1) ** 2
k = t.ppf(UPPER_TAIL, freedom) ** 2 / np.where(unit > 0, unit / whole, people)
centre, half = (rate + k / 2) / (1 + k), np.sqrt(k * unit + k**2 / 4) / (1 + k)
low, high = 100 * np.clip(centre - half, 0, rate), 100 * np.clip(centre + half, rate, 1)
rates = pd.DataFrame({"group": names, "percent": 100 * rate, "low": low, "high": high})
ranked = np.argsort(-rate, kind="stable")
show(rates.assign(participants=(n > 0).sum(1), slots=size[:, 0]).iloc[ranked])
if len(names) < 2:
    sys.exit()

# Each pair: Welch's test between different people, and the paired test within the same people.
ranked = ranked[: int(setting("most_compared").item())]
a, b = (ranked[side] for side in np.triu_indices(len(ranked), 1))
shrunk = (rate * people + 1) / (people + 2)  # for answers that all agree
variance = np.where(variance < NO_VARIANCE, shrunk * (1 - shrunk) / (people + 2), variance)
sampling = np.maximum(variance[a] + variance[b] - 2 * (pull @ pull.T)[a, b], 1e-12)
whole = sampling + ((bias[a] - bias[b]) ** 2).sum(1)
doubt = variance**2 / (people - 1)
welch, paired = (variance[a] + variance[b]) ** 2 / (doubt[a] + doubt[b]), np.minimum(people[a], people[b]) - 1
freedom = np.where((n @ n.T)[a, b] > 0, paired, welch) * (whole / sampling) ** 2
gap, half = rate[a] - rate[b], t.ppf(UPPER_TAIL, freedom) * np.sqrt(whole)
p = pd.Series(2 * t.sf(gap / np.sqrt(whole), freedom)).dropna().sort_values()
# Holm's correction for the number of pairs.
holm = (p * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
low, high = 100 * np.maximum(gap - half, -1), 100 * np.minimum(gap + half, 1)
gaps = pd.DataFrame({"higher": names[a], "lower": names[b], "points": 100 * gap, "low": low, "high": high})
show(gaps.assign(p_holm=holm))
